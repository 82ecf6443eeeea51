import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from zipfile import ZipFile

import pytest
from sqlalchemy import MetaData, Table
from sqlalchemy.schema import CreateTable

from domain.application.installation import open_installation
from domain.application.installation.backups import back_up, restore_backup
from domain.application.installation.moving import move_installation
from domain.audit.verification import verify_deeply, verify_log
from domain.errors import BadValue, DamagedLog, SabotError, StoreUnavailable
from domain.store.columns import BLOB, INTEGER, optional
from domain.store.postgres import postgres_at, session
from shoe_driver.feed import open_casino
from shoe_driver.receiver import Receiver
from tests.pit import DEALER
from tests.postgres import PASSWORD
from tests.waiting import eventually

EVENTS = "tables/stored_events.jsonl"


def quietly(_):
    pass


def contents(database):
    with closing(database.connect()) as sql:
        return {t: sorted(map(repr, sql.execute(f"SELECT * FROM {t}"))) for t in sql.tables()}


def saved(pit):
    path = pit.folder.with_suffix(".backup")
    back_up(pit.casino.installation, path, pit.clock())
    return path


def restored(path, url=""):
    restore_backup(path, path.with_name("restored"), url, quietly)
    return open_installation(path.with_name("restored"))


def rewritten(path, change):
    """A sound ZIP whose members `change` has edited."""
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def test_a_backup_taken_under_load_restores_and_verifies(make_pit, database_url):
    pit = make_pit(database_url=database_url)

    def play_on():
        for suit in "SHDC" * 7:  # as many of these hands as a shoe holds
            pit.play(f"K{suit} 8{suit} 9{suit} T{suit}", (1, "player", 100), (2, "banker", 50))

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play_on)
        copies = [pit.folder.with_name(f"{number}") / "backup" for number in range(4)]
        for number, path in enumerate(copies):
            eventually(lambda played=number: len(pit.records) > played)
            path.parent.mkdir()
            back_up(pit.casino.installation, path, pit.clock())
    playing.result()
    findings = [verify_deeply(i, verify_log(i), quietly) for i in map(restored, copies)]
    assert [list(finding.faults) for finding in findings] == [[]] * 4
    assert findings[-1].rounds >= 3


def test_every_table_and_key_comes_back_on_either_engine(pit, database_url):
    pit.play("K 8 9 T", (1, "player", 100))
    with pit.casino.store.write() as tx:
        columns = optional("n", INTEGER), optional("a word (50%)"), optional("raw", BLOB)
        added = Table("added_later", MetaData(), *columns)
        tx.sql.execute(CreateTable(added))
        tx.sql.execute(added.insert(), {"n": 2**60, "a word (50%)": "百家樂\n", "raw": b"\0"})
    path = saved(pit)
    again = restored(path, database_url)
    assert contents(again.database) == contents(pit.casino.installation.database)
    assert again.cookie_key == pit.casino.installation.cookie_key
    for file in (path, again.folder / "sabot.toml", again.folder / "keys" / "cookies.key"):
        assert file.stat().st_mode & 0o077 == 0


def test_cards_that_were_only_in_the_journal_are_stored_after_a_restore(pit):
    pit.deal("K 8 9 T", store=False)
    with open_casino(restored(saved(pit)), pit.clock) as casino:
        with closing(Receiver(casino, pit.table, pit.reader)) as receiver:
            receiver.catch_up()
        with casino.store.query() as sql:
            assert sql.execute("SELECT status, winner FROM rounds") == [("settled", "player")]


def test_a_backup_has_the_signing_key_and_not_the_databases_password(make_pit, postgres):
    pit = make_pit(database_url=postgres.new_database())
    with ZipFile(saved(pit)) as archive:
        assert archive.read("keys/signing.pem") == (pit.folder / "keys/signing.pem").read_bytes()
        assert all(PASSWORD.encode() not in archive.read(name) for name in archive.namelist())


def test_neither_a_backup_nor_a_restore_overwrites(pit):
    path = saved(pit)
    before = path.read_bytes()
    with pytest.raises(BadValue, match="never overwrites"):
        saved(pit)
    with pytest.raises(BadValue, match="never overwrites"):
        restore_backup(path, pit.folder, "", quietly)
    assert path.read_bytes() == before


def test_a_file_cut_or_changed_anywhere_is_refused_or_restores_the_same(pit, tmp_path):
    path, original = saved(pit), contents(pit.casino.installation.database)
    whole, refused = path.read_bytes(), 0
    for at in range(0, len(whole), len(whole) // 25):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            folder = tmp_path / f"restored-{at}"
            try:
                restore_backup(path, folder / "casino", "", quietly)
            except (SabotError, OSError):
                refused += 1
                assert not folder.exists()
            else:
                assert contents(open_installation(folder / "casino").database) == original
    assert refused > 25


def _replace(member, old, new):
    return lambda members: members.update({member: members[member].replace(old, new)})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (_replace(EVENTS, b"Table.Added", b"Table.Addled"), "does not verify"),
        (_replace("manifest.json", b'\n  "hash": "', b'"hash": "0'), "should end with"),
        (_replace("manifest.json", b"keys/cookies.key", b"../cookies.key"), "no file of"),
        (_replace("tables/facts.jsonl", b'"format","2"', b'"format","3"'), "format 3"),
        (lambda members: members.update({"tables/names.jsonl": b""}), "names has 0 rows"),
        (lambda members: members.pop("keys/cookies.key"), "damaged"),
    ],
)
def test_an_edited_backup_leaves_nothing_behind(pit, postgres, change, cause):
    path, url = saved(pit), postgres.new_database()
    rewritten(path, change)
    with pytest.raises(SabotError, match=cause):
        restored(path, url)
    assert not path.with_name("restored").exists()
    assert contents(postgres_at(url)) == {}


def test_a_broken_log_is_saved_with_a_warning_and_never_moved(pit, postgres, sabot, tmp_path):
    with pit.casino.store.write() as tx:
        tx.sql.execute("UPDATE stored_events SET topic = 'Edited' WHERE rowid = 2")
    done = sabot("backup", "--data", pit.folder, "-o", tmp_path / "backup", status=1)
    assert "Event 2" in done.stderr
    with pytest.raises(DamagedLog, match="Event 2"):
        move_installation(pit.casino.installation, postgres.new_database(), quietly)
    with pit.casino.store.write() as tx:
        assert tx.sql.execute("DELETE FROM pulses RETURNING table_name") == [("T1",)]


def test_a_move_outlasts_the_limit_on_an_idle_transaction(pit, postgres, monkeypatch):
    """Reading a long log takes minutes, during which the new database hears nothing."""
    begin, lock = session.BEGIN_WRITING
    impatient = lock._replace(text=lock.text.replace(b"'30s'", b"'300ms'"))
    assert impatient != lock
    monkeypatch.setattr(session, "BEGIN_WRITING", (begin, impatient))

    def slowly(table):
        if table == "stored_events":
            time.sleep(0.7)

    assert move_installation(pit.casino.installation, postgres.new_database(), slowly).position


def test_a_move_changes_no_row_and_a_writer_left_behind_can_store_nothing(pit, postgres):
    pit.play("K 8 9 T", (1, "player", 100))
    before = contents(pit.casino.installation.database)
    move_installation(pit.casino.installation, postgres.new_database(), quietly)
    moved = open_installation(pit.folder)
    assert contents(moved.database) == before
    with pytest.raises(StoreUnavailable, match="moved to PostgreSQL"):
        pit.next_round(DEALER)
    with pytest.raises(BadValue, match="on PostgreSQL already"):
        move_installation(moved, postgres.new_database(), quietly)
