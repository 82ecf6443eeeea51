import io
import re
from dataclasses import replace
from datetime import UTC, datetime
from html import unescape

import pytest
from openpyxl import load_workbook

from domain.application import tables
from domain.application.money import slips
from domain.errors import LateBet
from domain.model.readings import Drawn
from domain.model.table import Settings
from shoe_driver.ports import port_identity
from tests.desk import BANKER_WINS, Desk
from tests.pit import ADMIN, AUDITOR, DEALER, SUPERVISOR, hand
from tests.webadmin.test_working_alerts import ask, hold_a_round, rows_of, two_pits
from tests.webadmin.visitor import text_of
from webadmin.pages import rounds

API = "/api/v1/reports"


def link(page, label):
    return unescape(re.search(rf'href="([^"]+)"[^>]*>{label}<', page.text)[1])


def numbers(page):
    return [int(n) for n in re.findall(r'data-label="Round">(\d+)</td>', page.text)]


def wait_until(pit, *moment):
    pit.wait((datetime(*moment, tzinfo=UTC) - pit.clock()).total_seconds())


def test_rounds_sort_by_a_heading_page_and_export_in_that_order(pit, site, monkeypatch):
    monkeypatch.setattr(rounds, "_LIST", replace(rounds._LIST, per_page=2, most_sorted=4))
    for stake in (500, 30, 100, None, 20):
        pit.play(BANKER_WINS, *([(1, "player", stake)] if stake else []))
    auditor = site(AUDITOR)
    first = auditor.get(link(auditor.get("/rounds?table=T1"), "Staked"))
    assert (numbers(first), numbers(auditor.get(link(first, "Next page")))) == ([3, 2], [5, 4])
    assert "Only the first 4 of this list are sorted" in text_of(first)
    exported = rows_of(auditor.get(link(first, "CSV")))
    assert [row["win"] for row in exported] == ["100.00", "30.00", "20.00", ""]
    assert numbers(auditor.get(link(first, "Staked"))) == [5, 2]
    oldest = auditor.get("/rounds?sort=opened_at")
    assert numbers(oldest) + numbers(auditor.get(link(oldest, "Next page"))) == [1, 2, 3, 4]
    assert "Only the first" not in text_of(oldest)
    dealer = site(DEALER)
    assert dealer.get("/rounds?sort=win").status_code == 400
    assert dealer.get("/rounds?format=csv").status_code == 403


def test_slips_and_the_log_filter_by_gaming_day_and_typed_text_stays_text(pit, site):
    desk = Desk(pit).open()
    desk.move("fill", 500)
    wait_until(pit, 2026, 3, 2, 6)
    slips.void_slip(pit.casino, SUPERVISOR, desk.move("fill", 900), "=1+1", DEALER)
    auditor = site(AUDITOR)
    assert [r["fill"] for r in rows_of(auditor.get("/slips?to_day=2026-03-01&format=csv"))] == [
        "500.00"
    ]
    book = load_workbook(io.BytesIO(auditor.get("/slips?sort=-fill&format=xlsx").data))
    header, first, _second = book.active.rows
    cells = {
        name.value: (cell.value, cell.data_type) for name, cell in zip(header, first, strict=True)
    }
    assert (cells["fill"], cells["void_reason"]) == ((900, "n"), ("=1+1", "s"))
    logged = rows_of(auditor.get("/log?kind=slip&from_day=2026-03-02&sort=at&format=csv"))
    assert [row["by"] for row in logged][-1:] == ["supervisor"]
    assert [row["at"][:10] for row in logged] == ["2026-03-02"] * 3


@pytest.mark.parametrize(
    "path", ["rounds", "log", "slips", "alerts", "alerts/closed", "reports/dealers"]
)
def test_a_bad_order_format_or_range_is_refused_with_its_cause(site, path):
    auditor = site(AUDITOR)
    for query, cause in {
        "sort=height": "Sort by one of",
        "format=pdf": "one of csv, xlsx",
        "from_day=2026-03-02&to_day=2026-03-01&format=csv": "Nothing can match",
    }.items():
        page = auditor.get(f"/{path}?{query}")
        assert (page.status_code, cause in text_of(page)) == (400, True), query


def test_staff_and_tables_sort_as_people_count(pit, site):
    two_pits(pit)
    tables.add_table(pit.casino, ADMIN, "T10", Settings(pit.reader, "standard"), port_identity)
    auditor = site(AUDITOR)

    def names(address):
        return [row["name"] for row in rows_of(auditor.get(f"/admin/{address}&format=csv"))]

    assert names("tables?sort=-name") == ["T10", "T2", "T1"]
    assert names("tables?sort=-pit") == ["T2", "T1", "T10"]
    assert names("staff?sort=role") == [
        "admin",
        "auditor",
        "dealer",
        "relief",
        "manager",
        "supervisor",
    ]


def test_patrons_are_found_by_the_day_on_which_they_sat_down(pit, site):
    desk = Desk(pit).open()
    desk.seat(1, "00881", "Zoe Lam")
    wait_until(pit, 2026, 3, 2, 6)
    desk.seat(2, "00882", "Ada Wong")
    auditor = site(AUDITOR)
    for query, found in {
        "sort=number": ["00881", "00882"],
        "to_day=2026-03-01": ["00881"],
        "from_day=2026-03-02&search=0088": ["00882"],
    }.items():
        assert [r["number"] for r in rows_of(auditor.get(f"/patrons?format=csv&{query}"))] == found


def lines(visitor, query, *names):
    return [tuple(line[n] for n in names) for line in ask(visitor, f"{API}?{query}").json["lines"]]


def test_hours_are_the_casinos_across_a_clock_change_and_months_are_of_gaming_days(
    make_pit, site_of, database_url
):
    """Adelaide goes from UTC+10:30 to +9:30 at 16:30 UTC on 4 April 2026."""
    pit = make_pit(timezone="Australia/Adelaide", database_url=database_url)
    desk = Desk(pit).open()
    for moment in (3, 31, 19, 29), (4, 4, 16, 29), (4, 4, 16, 31), (4, 4, 17, 31):
        wait_until(pit, 2026, *moment)
        pit.play(BANKER_WINS, (1, "player", 100))
    desk.buy_in(2, 500)
    auditor = site_of(pit)(AUDITOR)
    assert lines(auditor, "by=hour", "hour", "rounds", "drop") == [
        ("02:00", 2, "0.00"),
        ("03:00", 1, "500.00"),
        ("05:00", 1, "0.00"),
    ]
    assert lines(auditor, "by=month&sort=-win", "month", "win") == [
        ("2026-04", "300.00"),
        ("2026-03", "100.00"),
    ]
    page = auditor.get("/reports?by=month")
    assert auditor.get(link(page, "100.00")).text.count('<tr id="round-') == 1
    assert "02:00 No pit" in auditor.read("/reports?by=hour,pit,kind")
    two_pits(pit)
    assert lines(auditor, "by=pit&pit=North", "pit", "rounds") == [("North", 4)]
    assert "dealer 4" in auditor.read("/reports/dealers?pit=North")
    assert "0 open" in auditor.read("/alerts?severity=review&from_day=2026-04-06")


def test_a_pits_report_follows_its_tables_and_cannot_sign_the_day(pit, site):
    pit.play(BANKER_WINS, (1, "player", 100))
    supervisor = site(SUPERVISOR)
    assert lines(supervisor, "by=pit", "pit", "win") == [(None, "100.00")]
    two_pits(pit)
    assert lines(supervisor, "by=pit", "pit", "win") == [("North", "100.00")]
    assert lines(supervisor, "pit=south", "win") == []
    assert ask(supervisor, f"{API}?pit=north&day=2026-03-01").json["fingerprint"] is None
    assert "Nothing to report" in supervisor.read("/reports?pit=South")
    assert "Pit: South" in supervisor.read("/reports")
    assert "No round matches" in supervisor.read("/rounds?pit=South")
    assert supervisor.get("/export?pit=West&format=xlsx").status_code == 400
    moved = replace(pit.view.settings, pit="South")
    tables.change_table(pit.casino, ADMIN, "T1", moved, port_identity)
    assert lines(supervisor, "pit=south", "win") == [("100.00",)]


def test_a_report_names_its_patrons_beside_their_ids(pit, site, sabot):
    desk = Desk(pit).open()
    zoe, ada = desk.seat(1, "00881", "Zoe Lam"), desk.seat(2, "00882", "=Ada")
    pit.play(BANKER_WINS, (1, "player", 100), (2, "player", 50))
    exported = rows_of(site(AUDITOR).get("/reports/export?by=patron&sort=patron"))
    assert [(r["patron"], r["member_number"], r["patron_name"]) for r in exported] == [
        (ada, "00882", "'=Ada"),
        (zoe, "00881", "Zoe Lam"),
    ]
    visits = site(AUDITOR).get("/reports/ratings?sort=-win&format=csv")
    assert [(r["patron"], r["win"]) for r in rows_of(visits)] == [
        ("Zoe Lam", "100.00"),
        ("'=Ada", "50.00"),
    ]
    two_pits(pit)
    assert "No visit matches" in site(AUDITOR).read("/reports/ratings?pit=South")
    printed = sabot("report", "--by", "patron", "--data", pit.folder).stdout
    assert ("Zoe Lam" in printed, zoe in printed) == (True, False)


def test_the_dealers_report_counts_rounds_that_met_trouble(pit, site, sabot):
    pit.play(BANKER_WINS, (1, "player", 100))
    pit.rule("void")
    pit.next_round()
    pit.draw(BANKER_WINS.split()[0])
    for _ in range(2):
        with pytest.raises(LateBet):
            pit.bet(1, "banker", 100)
    pit.say(*(Drawn(*card) for card in list(hand(BANKER_WINS).items())[1:]))
    pit.announce(BANKER_WINS)
    hold_a_round(pit)
    auditor = site(AUDITOR)
    (line,) = ask(auditor, f"{API}/dealers").json["dealers"]
    del line["rounds_per_hour"]
    counts = {"rounds": 1, "holds": 1, "corrections": 1, "voids": 1, "late_bets": 1}
    assert line == {"dealer": "dealer", **counts}
    page = auditor.get("/reports/dealers")
    assert rows_of(auditor.get(link(page, "CSV")))[0]["late_bets"] == "1"
    assert ask(auditor, f"{API}/dealers?from_day=2026-03-02").json["dealers"] == []
    printed = sabot("report", "--of", "dealers", "--data", pit.folder).stdout.splitlines()
    assert printed[0].split()[-3:] == ["voids", "late", "bets"]
    assert printed[1].split()[-4:] == ["1"] * 4


def test_rules_profiles_sort_and_export(pit, site):
    rows = rows_of(site(AUDITOR).get("/admin/rules?sort=-kinds_of_bet&format=csv"))
    assert (rows[0]["name"], rows[0]["kinds_of_bet"]) == ("all", "19")
