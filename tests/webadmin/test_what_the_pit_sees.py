"""Nothing that waits for the pit is hidden from it, and its pages do not contradict themselves."""

import re
from html import unescape

import pytest

from domain.application.alerts.raising import raise_alert
from domain.application.money import buy_ins
from domain.application.rounds import dealing, rulings
from domain.game.drawing import Place
from domain.model.alert import Alert, AlertKind
from domain.model.readings import Drawn
from domain.views.directory import get_by_id
from tests.desk import BANKER_WINS, PLAYER_WINS, Desk
from tests.pit import AUDITOR, DEALER, SUPERVISOR, faces
from tests.webadmin.filling import Form, has_tick
from tests.webadmin.visitor import text_of


def propose(pit, round_id):
    seen = pit.round(round_id)
    assert not rulings.submit(pit.casino, DEALER, seen.id, pit.ruling("void"), seen.revision)
    return pit.alerts[0]


def flood(pit, count):
    with pit.casino.unchecked() as context:
        for number in range(count):
            raise_alert(context, AlertKind.LARGE_PAYOUT, f"Payout {number}.", pit.table)


def open_kinds(pit):
    with pit.casino.store.query() as sql:
        return {kind for (kind,) in sql.execute("SELECT kind FROM alerts WHERE closed_by IS NULL")}


@pytest.fixture
def proposal(pit):
    return propose(pit, pit.play(BANKER_WINS, (1, "banker", 100)).id)


def test_a_waiting_proposals_alert_cannot_be_closed(pit, site, proposal):
    supervisor = site(SUPERVISOR)
    assert f"{proposal.id}/close" not in supervisor.get("/alerts").text
    assert supervisor.submit(f"/alerts/{proposal.id}/close", note="Seen").status_code == 409
    assert supervisor.call(f"/api/v1/alerts/{proposal.id}/close", note="Seen").status_code == 409
    assert "Ruling awaited" in supervisor.read("/")


def test_a_proposal_whose_alert_was_once_closed_comes_back(make_pit, site_of, database_url):
    pit = make_pit(database_url=database_url)
    proposal = propose(pit, pit.play(BANKER_WINS, (1, "banker", 100)).id)
    declined = pit.play(PLAYER_WINS, (1, "player", 100)).id
    propose(pit, declined)
    rulings.decline(pit.casino, SUPERVISOR, declined, pit.round(declined).revision, "It stands")
    with pit.casino.unchecked(SUPERVISOR.name) as context:
        get_by_id(context.tx, Alert, proposal.id).close("Seen", context.moment)
    site_of(pit)
    assert "Ruling awaited" in site_of(pit)(SUPERVISOR).read("/")
    assert [(a.round_id, a.text) for a in pit.alerts] == [(proposal.round_id, proposal.text)]


def test_a_lapsed_proposals_alert_says_so_and_can_be_closed(pit, site):
    round_id = pit.next_round()
    pit.bet(1, "banker", 100)
    pit.draw("KS")
    pit.reconnect()
    alert = propose(pit, round_id)
    pit.say(Drawn(Place.B1, *faces("9H")))
    assert pit.round(round_id).proposal is None
    supervisor = site(SUPERVISOR)
    page = supervisor.get("/alerts")
    assert "The proposal lapsed" in text_of(page)
    assert has_tick(Form(page, f"{alert.id}/close").send(supervisor, note="Ruled anew"))


def test_every_open_alert_can_be_reached_and_answered(pit, site):
    flood(pit, 250)
    supervisor, address, found = site(SUPERVISOR), "/alerts", []
    while address:
        page = supervisor.get(address)
        found += re.findall(r">Payout (\d+)", page.text)
        older = re.search(r'href="([^"]+)" rel="next"', page.text)
        address = older and unescape(older[1])
    assert found == [str(number) for number in reversed(range(250))]
    with supervisor.watch(unescape(re.search(r'data-stream="([^"]+)"', page.text)[1])) as stream:
        assert "Payout 0." in stream.until("html")
    assert "Payout 0." in Form(page, "/close").send(supervisor, note="Checked").text

    headers = {"X-CSRFToken": supervisor.csrf_token}
    first = supervisor.get("/api/v1/alerts", headers=headers).json["alerts"]
    rest = supervisor.get(f"/api/v1/alerts?before={first[-1]['position']}", headers=headers)
    assert len({alert["id"] for alert in first + rest.json["alerts"]}) == 249


def test_an_alert_under_hundreds_of_others_is_still_answered_and_not_repeated(pit):
    pit.next_round()
    pit.bet(1, "banker", 100)
    pit.draw("KS")
    pit.reconnect()
    dealing.call_supervisor(pit.casino, DEALER, pit.table)
    flood(pit, 210)
    pit.rule("void")
    assert open_kinds(pit) == {"large_payout", "link_down"}
    pit.reconnect()
    assert [event["kind"] for event in pit.events("Alert.Raised")].count("link_down") == 1


def test_a_tables_page_counts_a_held_rounds_stakes_and_knows_that_the_link_is_back(pit, site):
    pit.next_round()
    pit.bet(1, "banker", 250)
    pit.draw("KS 9H")
    pit.receiver.down("the cable was pulled")
    pit.send(b"")
    assert "The link to the shoe is down" in site(SUPERVISOR).read("/tables/T1")
    pit.receiver.up()
    pit.deal(PLAYER_WINS)
    assert pit.view.round.number == 2
    page = site(SUPERVISOR).read("/tables/T1")
    assert "At stake 250.00" in page
    assert "Shoe connected" in page
    assert "is down" not in page


def test_no_page_tells_a_dealer_the_houses_win(pit, site):
    desk = Desk(pit).open()
    pit.play(BANKER_WINS, (1, "player", 310), (2, "player", 427))
    desk.count("shift", 10_737)
    pit.play(BANKER_WINS, (1, "player", 310), (2, "player", 427))
    dealer, auditor, table = site(DEALER), site(AUDITOR), "/tables/T1"
    for page in "/", "/rounds", table, f"{table}/shoes/1", f"{table}/tray", f"{table}/tray/2":
        assert re.search(r"\+(737|1,474)", auditor.read(page)), page
        assert not re.search(r"\+(737|1,474)|\b[Ww]in\b", dealer.read(page)), page


def test_the_log_names_a_voided_buy_in_and_a_patron(pit, site):
    desk = Desk(pit).open()
    patron = desk.seat(2, "88001")
    buy_ins.void_buy_in(pit.casino, DEALER, desk.buy_in(2, 5000), "Wrong seat", SUPERVISOR)
    log = site(AUDITOR).get("/log")
    assert "voided the buy-in of 5,000.00 at seat 2, with dealer." in text_of(log)
    assert f'/patrons/{patron}">Patron {patron[:6]}</a>' in log.text
