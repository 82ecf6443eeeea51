"""Each column of each read table is spoilt in turn, and everything that reads is tried."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from domain.application import alerts
from domain.application.audit.rebuild import rebuild_read_rows
from domain.application.installation import open_installation
from domain.application.rounds import dealing
from domain.views.rows.damage import find_damage
from tests.desk import BANKER_WINS, Desk
from tests.pit import ADMIN, DEALER, SUPERVISOR
from tests.webadmin.visitor import text_of

PAGES = {
    "rounds": "/rounds /export /reports /tables/T1 /api/v1/rounds /api/v1/reports",
    "bets": "/reports?by=kind /patrons/{patron}",
    "table_days": "/ /api/v1/totals",
    "alerts": "/alerts /api/v1/alerts",
    "significant": "/log",
    "names": "/ /api/v1/tables",
    "patrons": "/patrons /patrons/{patron}",
    "visits": "/patrons /patrons/{patron}",
    "entries": "/tables/T1/tray/1 /patrons/{patron} /reports",
    "slips": "/slips /api/v1/slips /reports",
    "counts": "/tables/T1/tray /api/v1/tables/T1/tray/counts /reports",
}
RECORDS = [
    "'{'",
    "'[]'",
    "'{}'",
    """REPLACE(record, '"100.00"', '"lots"')""",
    """REPLACE(record, '"100.00"', '100')""",
    """REPLACE(record, '"KS"', '"ZZ"')""",
    """REPLACE(record, '"settled"', '"paid"')""",
    """REPLACE(record, '"2026-', '"May ')""",
]


def work_a_shift(pit):
    desk = Desk(pit).open()
    patron = desk.seat(1, "88", "Ann")
    desk.buy_in(1, 500)
    desk.move("fill", 500)
    pit.play(BANKER_WINS, (1, "banker", 100))
    desk.count("shift", 9_000)
    dealing.call_supervisor(pit.casino, DEALER, pit.table)
    alerts.close(pit.casino, SUPERVISOR, pit.alerts[-1].id, "Seen")
    return patron


def spoil(pit, statement):
    with closing(pit.casino.installation.database.connect()) as sql:
        sql.execute(statement)


def rebuild(pit):
    rebuild_read_rows(pit.casino, ADMIN, lambda _: None)


def test_no_damaged_column_gives_an_internal_error(pit, site):
    patron, supervisor = work_a_shift(pit), site(SUPERVISOR)
    site.app.testing = False  # so that an error becomes its status
    with closing(pit.casino.installation.database.connect()) as sql:
        tables = sql.tables()
    failed, named = [], set()
    for table, urls in PAGES.items():
        for column, kind in tables[table].items():
            if column == "position" or (table, column) == ("slips", "number"):
                continue  # SQLite itself keeps these whole numbers
            junk = "'junk' || rowid" if kind == "BIGINT" else "CAST('junk' || rowid AS BLOB)"
            for value in {junk, "'junk' || rowid"}:
                spoil(pit, f'UPDATE {table} SET "{column}" = {value}')
                for url in urls.format(patron=patron).split():
                    with supervisor.get(url) as reply:
                        if reply.status_code == 503 and "Run `sabot rebuild`" in reply.text:
                            named.add(table)
                        elif reply.status_code >= 500:
                            failed.append((table, column, value, url, reply.status_code))
                rebuild(pit)
    assert not failed, "\n".join(map(str, failed))
    assert named >= {"rounds", "alerts", "significant", "visits", "entries", "counts"}


def test_a_damaged_record_is_named_until_the_rows_are_rebuilt(make_pit, site_of, database_url):
    pit = make_pit(database_url=database_url)
    work_a_shift(pit)
    supervisor, sound = site_of(pit)(SUPERVISOR), pit.records
    damage = [f"UPDATE rounds SET record = {record}" for record in RECORDS]
    for statement in *damage, "UPDATE rounds SET status = 'open'", "DROP TABLE rounds":
        spoil(pit, statement)
        for url in "/rounds", "/export?format=xlsx", "/api/v1/rounds", "/api/v1/export":
            reply = supervisor.get(url)
            assert (reply.status_code, reply.is_json) == (503, "api" in url), (statement, url)
            assert "Run `sabot rebuild`" in reply.text
        rebuild(pit)
        assert pit.records == sound


def test_commands_name_the_remedy_and_it_works(pit, sabot):
    work_a_shift(pit)
    sound = sabot("report", "--json", "--data", pit.folder).stdout
    spoil(pit, "UPDATE rounds SET record = '{'")
    spoil(pit, "UPDATE counts SET gaming_day = '2026-03-01x', variance = 'much'")
    spoil(pit, "UPDATE rounds SET turnover = 'much', rules = x'00'")
    for command in "export", "report":
        assert "`sabot rebuild`" in sabot(command, "--data", pit.folder, status=2).stderr
    sabot("rebuild", "--data", pit.folder)
    assert sabot("report", "--json", "--data", pit.folder).stdout == sound


def test_a_mistake_in_the_program_is_not_blamed_on_sound_rows(pit, site, monkeypatch):
    work_a_shift(pit)
    supervisor = site(SUPERVISOR)
    monkeypatch.setattr("domain.views.alerts.AlertView", None)
    for url in "/alerts", "/api/v1/alerts":
        with pytest.raises(TypeError, match="not callable"):
            supervisor.get(url)
    site.app.testing = False
    page = supervisor.get("/alerts")
    assert (page.status_code, "are damaged" in text_of(page)) == (500, False)


def test_no_row_made_from_any_type_of_event_looks_damaged(tmp_path):
    frozen = Path(__file__).parents[2] / "fixtures" / "format-1"
    (tmp_path / "sabot.toml").write_bytes((frozen / "sabot.toml").read_bytes())
    with closing(sqlite3.connect(tmp_path / "sabot.db")) as database:
        database.executescript((frozen / "sabot.sql").read_text(encoding="utf-8"))
    with closing(open_installation(tmp_path).database.connect()) as sql:
        assert find_damage(sql) is None
