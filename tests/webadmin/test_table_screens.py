"""What the console, the display and the demo's pages allow. tests/browser works them."""

import re
from datetime import date
from random import Random

import pytest

from domain.application import staff
from domain.game.bets import KINDS
from domain.game.cards import Card
from domain.game.rules_file import BUILT_IN, load_rules
from domain.model.book import Spot
from domain.model.staff import Role
from domain.store.credentials import GrantKind, grants_of
from shoe_driver.simulator.faults import Fault, faults_of
from shoe_driver.simulator.shoe import EmulatedShoe
from tests.desk import Desk
from tests.pit import ADMIN, AUDITOR, DEALER, RELIEF, SUPERVISOR, faces
from tests.waiting import eventually
from webadmin.demo.controls import Tasks
from webadmin.drawing import felt
from webadmin.live import hub
from webadmin.live import streams as live

CONSOLE = "/tables/T1/console"
BANKER_NINE = "KS 9H 7D KC"


@pytest.fixture(autouse=True)
def quick_beats(monkeypatch):
    monkeypatch.setattr(hub, "BEAT_SECONDS", 0.02)


class PitDemo:
    """A demo whose emulated shoe is wired to the pit's table."""

    table = "T1"
    supervisor_password = "shown on the panel"
    watched_table, second_cashier = "T1", ("Typed", "Typed")
    tasks = Tasks("T1", "none", Card.parse("5C"), date(2026, 3, 1), "T1", [])

    def __init__(self, pit):
        self.pit, self.shoe = pit, EmulatedShoe("angel", load_rules("standard"), Random(1))
        self.users = {Role.DEALER: RELIEF.name, Role.SUPERVISOR: SUPERVISOR.name}
        self.inject = self.shoe.inject

    def count_boxes(self):
        """None waits."""

    def draw(self):
        self.pit.send(self.shoe.draw())

    def draw_chosen(self, card):
        self.shoe.put_next(card)
        self.draw()

    def faulty_hand(self):
        return self.shoe.layout

    def shuffle(self):
        self.shoe.shuffle()

    def faults(self):
        return faults_of("angel")

    def armed(self):
        return self.shoe.armed

    def display_secret(self, table):
        return staff.add_display_link(self.pit.casino, ADMIN, table)


@pytest.mark.parametrize("profile", BUILT_IN)
def test_every_bet_on_offer_has_a_spot_in_a_full_row_and_a_key_of_its_own(profile):
    rules = load_rules(profile)
    boxes = felt.boxes(rules)
    assert sorted(box.kind for box in boxes) == sorted(rules.bets)
    assert len({box.key for box in boxes}) == len(boxes)
    rows, part = divmod(sum(6 // box.per_row for box in boxes), 6)
    assert (rows <= 7, part) == (True, 0)


def test_the_display_gives_the_odds_of_every_kind():
    odds = {box.kind: box.odds for box in felt.boxes(load_rules("all"))}
    assert odds.keys() == KINDS.keys()
    assert odds["banker"] == "1:1 less 5%"
    assert odds["lucky_six"] == "12:1 or 20:1"
    assert odds["big"] == "0.54:1"


def test_a_console_that_deals_is_spared_the_idle_sign_out_and_an_abandoned_one_is_not(pit, site):
    limit = pit.casino.installation.idle_limit.total_seconds()

    def is_noted():
        with pit.casino.store.query() as sql:
            (session,) = grants_of(sql, GrantKind.SESSION, DEALER.name)
        return (pit.clock() - session.used_at).total_seconds() < 1

    pit.play(BANKER_NINE)
    with site(DEALER).watch(f"{CONSOLE}/stream") as stream:
        for card in "2345":
            # Two steps are within the limit, since a check may have read just before the last note.
            pit.wait(limit / 3)
            pit.play(f"KS 9H {card}D KC")
            stream.until("html", f"Banker wins 9 to {card}")
            eventually(is_noted)
        pit.wait(limit + 1)
        assert stream.until("ended") == live.SIGNED_OUT


def test_watching_somebody_else_deal_is_no_activity(pit, site):
    limit = pit.casino.installation.idle_limit.total_seconds()
    with site(RELIEF).watch(f"{CONSOLE}/stream") as stream:
        stream.until("html", "dealer is dealing here")
        pit.wait(limit * 0.6)
        pit.play(BANKER_NINE)
        stream.until("beat")
        pit.wait(limit * 0.6)
        assert stream.until("ended") == live.SIGNED_OUT


def test_a_hand_over_that_is_refused_leaves_the_dealer_at_the_table(pit, site):
    pit.give_password(AUDITOR)
    dealer = site(DEALER)
    for password, code in (("a wrong one", "wrong_password"), ("a test password", "forbidden")):
        reply = dealer.submit(f"{CONSOLE}/hand-over", name=AUDITOR.name, password=password)
        assert (reply.status_code, reply.json["error"]["code"]) == (403, code)
    assert pit.view.dealer == DEALER.name
    assert "Menu · dealer" in dealer.read(CONSOLE)


def test_a_display_link_shows_patrons_neither_bets_nor_staff(pit, site):
    pit.play(BANKER_NINE, (1, "banker", 777))
    secret = staff.add_display_link(pit.casino, ADMIN, "T1")
    shown = site().read(f"/display/{secret}")
    assert "Banker wins 9 to 7" in shown
    assert "777" not in shown
    assert "dealer" not in shown
    assert site().get(f"/display/{secret[::-1]}").status_code == 404


@pytest.mark.parametrize(
    ("draft", "problem"),
    [
        ({"action": "correct_cards", "cards": {"P1": "1X"}}, "is not a card"),
        (
            {"action": "correct_bets", "stakes": [{"seat": "4", "kind": "tie", "stake": "5"}]},
            "no seat",
        ),
        ({"action": "confirm"}, "does not fit"),
    ],
)
def test_a_draft_that_cannot_stand_is_explained_and_cannot_be_confirmed(pit, site, draft, problem):
    paid = pit.play(BANKER_NINE, (1, "banker", 100))
    preview = site(SUPERVISOR).call(f"/rounds/{paid.id}/ruling/preview", **draft).text
    assert problem in preview
    assert "data-ready" not in preview


def test_only_a_demo_lets_anybody_in_without_a_password(site):
    visitor = site()
    assert visitor.get("/demo/").status_code == 404
    assert visitor.submit("/demo/enter", role="supervisor").status_code == 404
    assert "Enter the demo" not in visitor.read("/login")


def test_a_visitor_enters_as_the_dealer_and_draws_from_the_shoe(pit, site_of):
    visitor = site_of(pit, PitDemo(pit))()
    assert visitor.submit("/demo/shoe/draw").status_code == 401
    assert visitor.submit("/demo/enter", role="admin").status_code == 400
    assert visitor.submit("/demo/enter", role="dealer").location == CONSOLE
    assert pit.view.dealer == RELIEF.name
    assert "shown on the panel" in visitor.read(CONSOLE)
    assert "In this demo:" in visitor.read(CONSOLE)  # a dialog covers the panel

    assert "fresh cards" in visitor.submit("/demo/shoe/draw").json["error"]["message"]
    visitor.submit("/demo/shoe/shuffle")
    assert visitor.submit("/demo/shoe/draw", rank="1", suit="S").status_code == 422
    visitor.submit("/demo/shoe/draw", rank="A", suit="H")  # which burns one more
    assert pit.view.shoe.burned == 1
    assert "New shoe" in visitor.read(visitor.get("/demo/display/T1").location)
    visitor.submit("/demo/shoe/draw")
    visitor.submit("/demo/shoe/draw", rank="T", suit="D")
    assert pit.records[-1]["player"] == ["TD"]
    assert visitor.submit("/demo/shoe/fault", fault="noise").json == {"armed": ["noise"]}
    assert visitor.submit("/demo/shoe/fault", fault="flood").status_code == 422


def test_a_visitor_who_rules_is_shown_the_card_that_the_shoe_could_not_read(pit, site_of):
    demo = PitDemo(pit)
    visitor = site_of(pit, demo)()
    visitor.submit("/demo/enter", role="dealer")
    demo.shuffle()
    for card in faces("AH 5C"):  # the burn
        demo.draw_chosen(card)
    demo.inject(Fault.UNREAD_CARD)
    for card in faces("9D 2S KS 3S"):
        demo.draw_chosen(card)
    page = visitor.get(f"/rounds/{pit.view.round.id}/ruling/dialog").text
    hint = page.partition('id="demo-hand"')[2].partition("</p>")[0]
    assert re.findall(r'title="(\w+) of', hint) == ["9", "King", "2", "3"]


def test_a_stray_card_does_not_take_the_pay_sheet_away(pit, site):
    dealer = site(DEALER)
    pit.play(BANKER_NINE, (1, "banker", 140))
    pit.deal("8 8 K K")
    assert "Less commission 7" in dealer.get(CONSOLE).text
    pit.next_round()
    assert "pay-sheet" not in dealer.get(CONSOLE).text


def test_a_pay_sheet_does_not_outlast_a_second_free_hand(pit, site):
    dealer = site(DEALER)
    pit.play(BANKER_NINE, (1, "banker", 140))
    pit.deal("8 8 K K")
    pit.deal("9 8 K K")
    assert "pay-sheet" not in dealer.get(CONSOLE).text


def test_a_table_that_opens_again_does_not_ask_for_its_last_hand_to_be_paid(pit, site):
    desk = Desk(pit).open(10_000)
    pit.play(BANKER_NINE, (1, "banker", 100))
    assert "move no chips" not in site(DEALER).read(CONSOLE)
    desk.count("close", 9_905)
    assert "Round 1 ended before the last count" in site(DEALER).read(CONSOLE)
    pit.wait(86_400)
    desk.count("open", None)
    console = site(DEALER).read(CONSOLE)
    assert "If it is paid, move no chips" in console
    assert "Take, then pay" not in console
    pit.play(BANKER_NINE, (1, "banker", 100))
    console = site(DEALER).read(CONSOLE)
    assert "Take, then pay" in console
    assert "move no chips" not in console


def test_the_figures_of_two_patrons_at_one_seat_are_kept_apart(pit, site):
    played = pit.play(BANKER_NINE, (1, "banker", 100), (1, "banker", 300, 2))
    pit.rule("correct_cards", "KS 6H 7D KC")
    pit.rule("correct_bets", stakes={Spot("1", "banker"): 150_00})
    assert "Corrected: collect 195 50 2 585" in site(DEALER).read(CONSOLE)
    story = site(SUPERVISOR).read(f"/rounds/{played.id}")
    assert "Seat 1 Banker 150 Seat 1, patron 2 Banker 300" in story


def test_an_amount_is_read_as_a_bet_would_read_it(site):
    def read(viewer, typed):
        return site(viewer).submit(f"{CONSOLE}/amount", amount=typed)

    assert read(DEALER, " $1250.5").json == {"stake": "1250.50", "shown": "1,250.50"}
    assert "too precise" in read(DEALER, "1.005").json["error"]["message"]
    assert read(AUDITOR, "5").status_code == 403


def test_a_corrected_pay_sheet_says_when_the_seat_has_changed_hands(pit, site):
    desk = Desk(pit)
    desk.seat(1)
    pit.play(BANKER_NINE, (1, "banker", 100))
    pit.rule("correct_cards", "KS 6H 7D KC")
    assert "That patron has left" not in site(DEALER).read(CONSOLE)
    desk.leave(1)
    desk.seat(1)
    assert "collect 195 That patron has left" in site(DEALER).read(CONSOLE)
