"""Tables where bets are not keyed: their books, their console and their ratings."""

import csv
import io
import json
import re
from collections import Counter
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from domain.application import tables
from domain.application.access import Actor
from domain.application.installation import create_installation
from domain.application.patrons import ratings, remarks
from domain.application.reports import days, queries
from domain.application.rounds import dealing
from domain.model.visit import Rating
from shoe_driver.feed import open_casino
from shoe_driver.ports import port_identity
from shoe_driver.simulator import simulation
from tests.desk import BANKER_WINS, PLAYER_WINS, TIE, Desk
from tests.pit import ADMIN, AUDITOR, DEALER, SUPERVISOR
from tests.postgres import running_server
from tests.webadmin.visitor import text_of

DAY = date(2026, 3, 1)
ON_BOTH_ENGINES = pytest.mark.parametrize("pit", ["sqlite", "postgres"], indirect=True)
OF_BETS = ("turnover", "theo", "commission", "waived", "variance")


def set_keyed(pit, keyed):
    settings = replace(pit.view.settings, keyed=keyed)
    tables.change_table(pit.casino, ADMIN, "T1", settings, port_identity)


@pytest.fixture
def pit(make_pit, request):
    on_postgres = getattr(request, "param", None) == "postgres"
    return make_pit(database_url=running_server().new_database() if on_postgres else "")


@pytest.fixture
def desk(pit):
    set_keyed(pit, False)
    return Desk(pit).open(10_000)


def got(visitor, path):
    reply = visitor.get(f"/api/v1{path}")
    assert reply.status_code == 200, reply.text
    return reply.json


def picked(record, *names):
    return [record[name] for name in names]


def sheet(reply):
    return list(csv.DictReader(io.StringIO(reply.data.decode("utf-8-sig"))))


def seated(pit):
    return ratings.at_table(pit.casino, SUPERVISOR, "T1").seated


def test_win_and_hold_wait_for_a_count_and_what_needs_bets_stays_blank(pit, desk, site):
    auditor = site(AUDITOR)
    assert got(auditor, "/reports")["total"]["win"] is None
    desk.buy_in(1, 4_000)
    pit.play(BANKER_WINS)
    assert picked(got(auditor, "/reports")["total"], "win", "hold", "drop") == [
        None,
        None,
        "4000.00",
    ]
    assert "only a count can tell" in auditor.read("/tables/T1/tray")
    assert "Counted win today –" in auditor.read("/")
    desk.move("fill", 2_000)
    desk.count("shift", 9_000)  # 9,000 - 10,000 + 4,000 - 2,000
    desk.buy_in(2, 5_000)  # which no count covers yet
    (line,) = got(auditor, "/reports")["lines"]
    assert picked(line, "rounds", "win", "hold", "drop") == [1, "1000.00", "0.2500", "9000.00"]
    assert set(picked(line, *OF_BETS)) == {None}
    (row,) = sheet(auditor.get("/reports/export"))
    assert picked(row, "turnover", "win", "win_by_counts") == ["", "1000.00", "1000.00"]
    assert picked(sheet(auditor.get("/api/v1/export?format=csv"))[0], "stake", "net") == ["", ""]
    count = got(auditor, "/tables/T1/counts")["counts"][0]
    assert picked(count, "win", "variance", "hold") == [None, None, "0.2500"]
    assert picked(got(auditor, "/totals")["tables"]["T1"], "turnover", "win") == [None, "1000.00"]
    assert "+1,000.00, hold 25.0%" in auditor.read("/tables/T1")
    assert "Counted win +1,000.00 Hold 25.0%" in auditor.read("/tables/T1/tray/2")
    assert "Win includes +1,000.00" in auditor.read("/reports")
    assert "9,000.00 2,000.00 0.00 4,000.00 1,000.00 – – – –" in auditor.read("/reports/trays")


@ON_BOTH_ENGINES
def test_a_total_adds_the_win_by_bets_to_the_win_by_counts(pit, site):
    desk = Desk(pit).open(10_000)
    desk.buy_in(1, 1_000)
    pit.play(BANKER_WINS, (1, "player", 300))
    desk.count("close", 9_290)  # 10 short
    set_keyed(pit, False)
    desk.open(None).buy_in(1, 3_000)
    pit.play(BANKER_WINS)
    auditor = site(AUDITOR)
    assert picked(got(auditor, "/reports")["total"], "win", "hold") == ["300.00", "0.3000"]
    desk.count("close", 7_790)  # 7,790 - 9,290 + 3,000
    total = got(auditor, "/reports")["total"]
    assert picked(total, "win", "hold", "win_by_counts") == ["1800.00", "0.4500", "1500.00"]
    assert picked(total, "rounds", "unkeyed_rounds", "turnover") == [2, 1, "300.00"]
    assert total["variance"] == "-10.00"
    assert got(auditor, "/totals")["tables"]["T1"]["win"] == "1800.00"
    visits = got(auditor, "/reports/ratings")["visits"]
    assert [picked(visit, "basis", "rounds", "buy_ins", "win") for visit in visits] == [
        ["keyed", 1, "1000.00", "300.00"],
        ["unrated", 1, "3000.00", None],
    ]


def test_a_late_count_and_a_ruling_adjust_a_signed_day(pit, desk, site):
    desk.buy_in(1, 4_000)
    pit.play(BANKER_WINS)
    pit.wait(10 * 3600)
    days.sign_off(pit.casino, SUPERVISOR, DAY)
    desk.count("day_end", 7_000)
    pit.rule("void")
    auditor = site(AUDITOR)
    (line,) = got(auditor, f"/reports?day={DAY}")["lines"]
    steps = [line["signed"], *line["adjustments"], line]
    assert [picked(step, "rounds", "win") for step in steps] == [
        [1, None],
        [0, "1000.00"],
        [-1, None],
        [0, "1000.00"],
    ]
    assert {step[name] for step in steps for name in OF_BETS} == {None}
    assert "As signed" in auditor.read(f"/reports?day={DAY}")


def test_the_console_has_a_calculator_in_place_of_the_felt(pit, desk, site):
    dealer = site(DEALER)
    pit.next_round()
    page = dealer.get("/tables/T1/console").text
    assert 'data-do="calculator"' in page
    assert not re.search('data-do="(spot|chip|repeat-all)"', page)
    assert "Pay 10,200" in dealer.read("/tables/T1/console/payouts?stake=1,275")  # a tie, at 8
    pit.deal(BANKER_WINS)
    worked = got(dealer, "/tables/T1/payouts?stake=11.11")["payouts"]
    nets = {each["kind"]: picked(each, "net", "commission") for each in worked}
    assert (nets["banker"], nets["player"]) == (["10.56", "0.55"], ["-11.11", "0.00"])
    shown = dealer.read("/tables/T1/console/payouts?stake=1,275")
    assert re.findall("Pay [0-9,.]+", shown) == ["Pay 1,211.25", "Pay 1,275"]  # with and without 5%
    for stake, cause in ("0", "above 0"), ("1.234", "too precise"), ("1e3", "not an amount"):
        assert cause in dealer.get(f"/tables/T1/console/payouts?stake={stake}").text


def test_a_visit_is_rated_by_the_rounds_that_were_settled_during_it(pit, desk, site):
    supervisor = site(SUPERVISOR)
    pit.play(TIE)
    patron = desk.seat(3, "0088001", "Ada Wong")
    desk.buy_in(3, 2_000)
    for cards in BANKER_WINS, PLAYER_WINS, BANKER_WINS:
        pit.play(cards)
    pit.rule("void")
    address = f"/visits/{seated(pit)[0].id}"
    supervisor.submit(f"{address}/rating", quick="500")
    assert picked(got(supervisor, address), "basis", "rounds", "win") == ["rated", 2, None]
    form = {"average_bet": "50,000", "chips_in": "300", "chips_out": "1,500", "leave": "yes"}
    supervisor.submit(f"{address}/rating", **form)
    pit.play(PLAYER_WINS)
    (row,) = sheet(supervisor.get("/reports/export?of=ratings&patron=0088001"))
    # The published edges are 1.0579% on Banker and 1.2351% on Player.
    assert picked(row, "member_number", "rounds", "win") == ["0088001", "2", "800.00"]
    assert (row["edge"], round(Decimal(row["theo"]), 1)) == ("0.011465", Decimal("1146.5"))
    totals = got(supervisor, f"/patrons/{patron}")
    assert picked(totals, "turnover", "win", "theo") == ["100000.00", "800.00", row["theo"]]
    assert "Rated 0 min 2 50,000.00 +800.00" in supervisor.read(f"/patrons/{patron}")
    assert got(supervisor, "/reports/ratings?day=2026-03-02")["visits"] == []


def test_a_step_of_the_clock_takes_no_round_from_a_visit(pit, desk):
    desk.seat(1)
    pit.play(TIE)
    pit.clock.step(-3600)
    pit.play(BANKER_WINS)
    desk.leave(1)
    pit.play(PLAYER_WINS)
    assert [visit.rounds for visit in queries.ratings(pit.casino, AUDITOR, {})] == [2]


def test_a_stale_page_neither_undoes_a_rating_nor_unseats_the_next_patron(pit, desk, site):
    supervisor = site(SUPERVISOR)
    for _tap in range(2):
        supervisor.submit("/tables/T1/ratings/seat", chair="1 3", confirmation="")
    (visit,) = seated(pit)
    seen = re.search('name="seen" value="(\\w+)"', supervisor.get("/tables/T1/ratings").text)[1]
    address, form = f"/visits/{visit.id}/rating", {"seen": seen, "quick": "100", "leave": "yes"}
    assert supervisor.submit(address, **form).status_code == 303
    desk.seat(3)
    assert supervisor.submit(address, **form).status_code == 303
    assert "Somebody changed" in text_of(supervisor.submit(address, seen=seen, quick="50"))
    assert (len(pit.events("Visit.Rated")), len(seated(pit))) == (1, 1)
    refused = supervisor.submit(address, average_bet="100", chips_out="lots")
    assert re.search('name="chips_out"[^>]*aria-invalid[^>]*value="lots"', refused.text)


def test_visits_that_left_unrated_are_listed_until_they_are_rated(pit, desk, site):
    supervisor = site(SUPERVISOR)
    desk.seat(1, "88001", "Ada Wong")
    pit.play(TIE)
    desk.leave(1)
    (visit,) = got(supervisor, "/reports/ratings?basis=unrated")["visits"]
    assert picked(visit, "rounds", "average_bet", "win", "theo") == [1, None, None, None]
    totals = got(supervisor, f"/patrons/{visit['patron']['id']}")
    assert picked(totals, "unrated_visits", "turnover", "win", "theo") == [1, None, None, None]
    assert "No play is counted for" in supervisor.read(f"/patrons/{visit['patron']['id']}")
    assert "Left without a rating" in supervisor.read("/tables/T1/ratings")
    assert "Ada Wong" in supervisor.read("/reports/ratings?basis=unrated")
    ratings.rate(pit.casino, SUPERVISOR, visit["id"], Rating(100))
    assert "No visit matches" in supervisor.read("/reports/ratings?basis=unrated")
    assert sheet(supervisor.get("/reports/export?of=ratings&basis=unrated")) == []
    assert "no one dealer" in supervisor.get("/reports/export?of=ratings&dealer=dealer").text


def test_two_keyed_visits_to_one_chair_each_have_their_own_bets_and_cash(pit, sabot):
    desk = Desk(pit).open()
    for cash, stakes in (500, (100, 50)), (700, (200,)):
        desk.seat(1, "88001")
        desk.buy_in(1, cash)
        for stake in stakes:
            pit.play(BANKER_WINS, (1, "player", stake), (2, "banker", 10))
        pit.wait()
        desk.leave(1)
    dealing.sign_out(pit.casino, DEALER, "T1")
    lines = sabot("report", "--of", "ratings", "--json", "--data", pit.folder).stdout.splitlines()
    names = "basis", "rounds", "average_bet", "buy_ins", "win", "theo"
    assert [picked(json.loads(line), *names) for line in lines] == [
        ["keyed", 2, "75.00", "500.00", "150.00", "1.85"],
        ["keyed", 1, "200.00", "700.00", "200.00", "2.47"],
    ]


def test_a_simulated_table_counts_the_win_that_keying_its_bets_would_give(tmp_path):
    wins, bases = [], Counter()
    for unkeyed in (), (1,):
        installation = create_installation(tmp_path / str(len(unkeyed)), simulated=True)
        simulation.simulate(installation, simulation.Plan(12, seed=3, unkeyed=unkeyed))
        with open_casino(installation) as casino:
            wins.append(days.report(casino, Actor.system(), {}).total.win)
            visits = queries.ratings(casino, Actor.system(), {})
            bases.update(visit.basis for visit in visits)
            if not unkeyed:
                assert sum(visit.win for visit in visits) == wins[0]
    assert wins[0] == wins[1] != 0
    assert bases["rated"] > 0


def test_the_ratings_page_describes_a_stranger(pit, desk, site):
    desk.buy_in(1, 500)
    remarks.describe(pit.casino, SUPERVISOR, seated(pit)[0].who.id, "Grey cap")
    assert "Grey cap" in text_of(site(SUPERVISOR).get("/tables/T1/ratings"))
