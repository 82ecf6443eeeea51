"""What the first release left behind, on either engine: it upgrades, or is left as it was."""

import json
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import psycopg
import pytest

from domain.application import trays
from domain.application.installation import open_installation
from domain.application.installation.opening import database_of
from domain.application.installation.settings_file import read_settings, write_settings
from domain.audit.verification import verify_deeply, verify_log
from domain.game import rules_file
from domain.game.stored_rules import stored_rules
from domain.model.reader import Reader
from domain.model.tray import Flow
from domain.store.archive import read_archive
from domain.store.copying import fill, fingerprint
from domain.store.sqlite import SqliteDatabase
from shoe_driver.feed import open_casino
from shoe_driver.receiver import Receiver
from tests.pit import DEALER
from webadmin.app import create_app

FROZEN = Path(__file__).parents[3] / "fixtures" / "format-1"
IN_PLAY = FROZEN / "in-play"  # its third round has a bet, and a hand that waits in the journal
KILLED_MIDWAY = """
import os, sys
from domain.application.installation import opening as installation
from domain.application.installation import upgrades
upgrades.save_facts = lambda *_: os.kill(os.getpid(), 9)
installation.open_installation(installation.Path(sys.argv[1]))
"""


def on_postgres(statement):
    """As the release translated its tables."""
    types = {"INTEGER": "BIGINT", "BLOB": "BYTEA", "TEXT": 'TEXT COLLATE "C"'}
    return re.sub("|".join(types), lambda word: types[word[0]], statement)


@pytest.fixture
def released(tmp_path, database_url):
    """The frozen backup, laid out as the release had it, by its own statements."""
    folder = tmp_path / "released"
    (folder / "journals").mkdir(parents=True)
    database = database_of(folder, database_url)
    if isinstance(database, SqliteDatabase):
        database.create()
    with closing(sqlite3.connect(":memory:")) as dump:
        dump.executescript((FROZEN / "sabot.sql").read_text(encoding="utf-8"))
        schema = dump.execute("SELECT sql FROM sqlite_master WHERE sql NOTNULL").fetchall()
    with read_archive(IN_PLAY / "backup.zip") as archive, closing(database.connect()) as sql:
        archive.extract_files(folder)
        sql.begin_writing()
        for (statement,) in schema:
            sql.execute(on_postgres(statement) if database_url else statement)
        for table, columns in archive.manifest.columns.items():
            fill(sql, table, columns, archive.pages(table))
        sql.commit()
    write_settings(folder, read_settings(folder) | {"database": database_url})
    return folder


def contents(folder):
    with closing(open_installation(folder, as_stored=True).database.connect()) as sql:
        sql.begin_reading()
        return {name: (columns, fingerprint(sql, name)) for name, columns in sql.tables().items()}


def verifies(sabot, folder):
    signed = "--checkpoint", IN_PLAY / "checkpoint.json", "--public-key", IN_PLAY / "public-key.pem"
    return json.loads(sabot("verify", "--deep", "--json", "--data", folder, *signed).stdout)["ok"]


def test_it_upgrades_gives_the_same_figures_and_plays_on(sabot, released):
    log = contents(released)["stored_events"]
    exported = sabot("export", "--format", "jsonl", "--data", released)
    assert exported.stdout == (IN_PLAY / "rounds.jsonl").read_text("utf-8")
    assert "Upgrading the store from format 1" in exported.stderr
    report = sabot("report", "--json", "--day", "2026-03-01", "--data", released)
    assert (report.stdout, report.stderr) == ((IN_PLAY / "report.jsonl").read_text("utf-8"), "")
    assert contents(released)["stored_events"] == log

    with open_casino(open_installation(released)) as casino:
        with closing(Receiver(casino, "T1", Reader("", "angel", "4800,8N1"))) as receiver:
            receiver.catch_up()
        token = (IN_PLAY / "token.txt").read_text().strip()
        client = create_app(casino).test_client()
        reply = client.get("/api/v1/rounds", headers={"Authorization": f"Bearer {token}"})
        assert [bet["net"] for bet in reply.json["rounds"][0]["bets"]] == ["190.00"]
        assert trays.request_slip(casino, DEALER, "T1", Flow.FILL, {10_000: 50}, "first-fill") == 1
    assert verifies(sabot, released)


def test_verifying_and_backing_up_leave_it_as_it_is(sabot, released, tmp_path):
    before = contents(released)
    assert verifies(sabot, released)
    sabot("backup", "--data", released, "-o", tmp_path / "backup.zip")
    assert contents(released) == before
    assert not list(released.glob("sabot.db.*"))


def test_its_read_rows_are_still_compared_with_the_log(sabot, released):
    with closing(open_installation(released, as_stored=True).database.connect()) as sql:
        sql.execute("UPDATE rounds SET win = win + 1")
    assert "differs from the log" in sabot("verify", "--deep", "--data", released, status=1).stdout


def test_a_kill_during_the_upgrade_loses_nothing(sabot, released):
    before = contents(released)
    killed = subprocess.run([sys.executable, "-c", KILLED_MIDWAY, released], capture_output=True)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert contents(released) == before
    open_installation(released)
    assert contents(released) != before
    assert verifies(sabot, released)


def test_it_is_refused_while_an_older_release_has_it_open(sabot, released, database_url):
    before = contents(released)
    if database_url:
        older = psycopg.connect(database_url, application_name="sabot", autocommit=True)
    else:
        older = sqlite3.connect(released / "sabot.db")
    with closing(older):
        older.execute("SELECT * FROM facts").fetchall()
        assert "older release" in sabot("report", "--data", released, status=2).stderr
    assert contents(released) == before


def test_an_upgraded_store_has_the_tables_of_a_new_one(released, make_pit):
    open_installation(released)
    old, new = contents(released), contents(make_pit().folder)
    assert {name: old[name][0] for name in old} == {name: new[name][0] for name in new}


@pytest.mark.parametrize("database_url", [""])
def test_on_sqlite_a_private_copy_is_kept_first(released):
    before = contents(released)
    open_installation(released)
    copy = released / "sabot.db.format-1"
    assert copy.stat().st_mode & 0o077 == 0
    copy.replace(released / "sabot.db")
    assert contents(released) == before


def test_a_process_that_missed_the_upgrade_can_store_no_event(released, database_url):
    open_installation(released)
    older = (
        psycopg.connect(database_url) if database_url else sqlite3.connect(released / "sabot.db")
    )
    with closing(older), pytest.raises((psycopg.Error, sqlite3.Error), match=r"upgrade.[Ss]abot"):
        older.execute("INSERT INTO stored_events VALUES (999, 'a', 1, 'b', 'c', 'd')")


def test_its_backup_restores(sabot, tmp_path, database_url):
    folder, engine = tmp_path / "restored", ["--database", database_url] if database_url else []
    sabot("restore", IN_PLAY / "backup.zip", "--data", folder, *engine)
    exported = sabot("export", "--format", "jsonl", "--data", folder)
    assert (exported.stdout, exported.stderr) == ((IN_PLAY / "rounds.jsonl").read_text("utf-8"), "")
    assert verifies(sabot, folder)


def test_its_evidence_pack_verifies(sabot):
    sabot("verify", "--pack", IN_PLAY / "pack.html", "--public-key", IN_PLAY / "public-key.pem")


@pytest.mark.parametrize("database_url", [""])
def test_old_rounds_owe_nothing_to_todays_defaults_and_limits(released, monkeypatch):
    monkeypatch.setattr(rules_file, "parse_rules", lambda *_: pytest.fail("Today's were asked."))
    rules_file.spelt_out.cache_clear()
    stored_rules.cache_clear()
    installation = open_installation(released)
    finding = verify_deeply(installation, verify_log(installation), lambda _: None)
    assert (finding.faults, finding.rounds) == ([], 3)


@pytest.mark.parametrize("name", rules_file.BUILT_IN)
def test_stored_rules_read_back_as_they_were_written(name):
    plain = rules_file.load_rules(name)
    for rules in plain, replace(plain, payout_unit=Decimal("0.5"), max_gap=Decimal(9), burn=0):
        assert stored_rules(rules_file.rules_text(rules)) == rules
    assert stored_rules(rules_file.spelt_out(f'name = "{name}"\nextends = "{name}"')) == plain
