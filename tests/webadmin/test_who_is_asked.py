"""Screens ask each patron for their own chips, once, and let go of a table that has closed."""

import re

import pytest

from domain.application import staff
from domain.application.rounds import betting, dealing
from domain.game.rules_file import load_rules
from domain.model.book import Spot
from tests.desk import BANKER_WINS, MARKED, PLAYER_WINS, Desk
from tests.pit import ADMIN, DEALER, SUPERVISOR
from tests.webadmin.visitor import text_of
from webadmin.drawing import felt

CONSOLE, SETTLE_UP, DEBTS = "/tables/T1/console", "/tables/T1/console/money", "/tables/T1/debts"
LEFT = "That patron has left"


def correct_stake(pit, stake):
    pit.rule("correct_bets", stakes={Spot("1", "player"): stake * 100})


@pytest.mark.parametrize(
    ("stake", "figures", "listed", "heading"),
    [
        (125, ["25"], "collect 25 in all", "Collect 25.00 at seat 1"),
        (60, ["40"], "pay 40 in all", "Pay 40.00 at seat 1"),
        (100, [], "no chips move", "No chips move at seat 1"),
    ],
)
def test_debts_both_ways_are_asked_for_once(pit, site, stake, figures, listed, heading):
    pit.play(BANKER_WINS, (1, "player", 100))
    correct_stake(pit, 200)
    correct_stake(pit, stake)
    dealer = site(DEALER)
    on_sheet = re.findall(r'<p class="pay-figure">(.*?)</p>', dealer.get(CONSOLE).text)
    assert list(map(text_of, on_sheet)) == figures
    for address, words in ((SETTLE_UP, listed), (DEBTS, heading)):
        page = dealer.read(address)
        assert (page.count(words), page.count("All done")) == (1, 1)
        assert "Included: collect 100" in page


def test_the_stakes_of_a_void_are_returned_and_not_paid(pit, site):
    held = pit.next_round()
    pit.bet(3, "player", 100)
    dealing.hold_round(pit.casino, DEALER, held, "A dispute")
    pit.deal(BANKER_WINS)
    pit.next_round()
    pit.rule("void", round_id=held)
    pit.wait(86_400)
    for address in (
        SETTLE_UP,
        DEBTS,
        "/tables/T1/tray",
        f"/rounds/{held}",
        "/reports?day=2026-03-01",
    ):
        page = site(SUPERVISOR).read(address).lower()
        assert ("return the stake of 100" in page, "pay 100" in page) == (True, False), address


def test_a_patron_whom_only_a_mark_seated_is_known_to_have_left(make_pit, site_of, sabot):
    pit = make_pit(rules=MARKED)
    desk, dealer = Desk(pit).open(), site_of(pit)(DEALER)
    pit.play(BANKER_WINS, (1, "banker", 100))
    pit.rule("void")
    assert LEFT not in dealer.read(SETTLE_UP)
    desk.collect(1, 5)
    desk.leave(1)
    desk.seat(1, "88001")
    assert [LEFT in dealer.read(each) for each in (CONSOLE, SETTLE_UP, DEBTS)] == [True] * 3
    sabot("verify", "--deep", "--data", pit.folder)


def test_a_mark_that_is_collected_is_not_said_to_stay(make_pit, site_of):
    pit = make_pit(rules=MARKED)
    pit.play(BANKER_WINS, (1, "banker", 100))
    Desk(pit).collect(1, 5)
    pit.rule("correct_cards", PLAYER_WINS)
    console = site_of(pit)(DEALER).read(CONSOLE)
    assert ("195" in console, "Mark of 5" in console) == (True, False)


def test_whoever_bet_without_a_seat_has_left_once_the_table_has_closed(pit, site):
    desk = Desk(pit).open()
    pit.play(BANKER_WINS, (1, "player", 100))
    pit.rule("void")
    desk.count("shift", 10_000)
    assert LEFT not in site(DEALER).read(SETTLE_UP)
    for purpose in ("close", "open", "shift"):
        desk.count(purpose, 10_000)
        assert LEFT in site(DEALER).read(SETTLE_UP)


def test_repeat_all_leaves_out_patrons_who_have_left(pit):
    desk = Desk(pit)
    for seat in (1, 2, 3):
        desk.seat(seat)
    pit.play(BANKER_WINS, *((seat, "player", 100) for seat in (1, 2, 3, 5)))
    desk.leave(1)
    desk.leave(2)
    desk.seat(2, "88001")
    pit.next_round()
    betting.repeat(pit.casino, pit.ticket())
    assert [bet.seat for bet in pit.view.round.bets] == ["3", "5"]


def test_a_table_that_closed_on_its_last_hand_opens_with_a_new_shoe(pit):
    desk = Desk(pit).open()
    pit.play(BANKER_WINS)
    dealing.cut_card(pit.casino, DEALER, pit.table)
    pit.play(PLAYER_WINS)
    desk.count("close", 10_000)
    desk.open()
    assert str(pit.view.prompt) == "Start a new shoe"


def test_the_display_drops_the_last_result_when_the_table_closes(pit, site):
    desk, display = Desk(pit).open(), f"/display/{staff.add_display_link(pit.casino, ADMIN, 'T1')}"

    def call():
        return text_of(re.search(r'id="call"[^>]*>(.*?)</p>', site().get(display).text, re.S)[1])

    pit.play(BANKER_WINS)
    desk.count("shift", 10_000)
    assert call() == "Banker wins 9 to 7"
    desk.count("close", 10_000)
    assert call() == "Table closed"
    assert "9 of hearts" not in site().get(display).text
    desk.open()
    assert call() == "Please wait"


def test_no_button_takes_the_key_of_a_bet(pit, site):
    pit.play(BANKER_WINS)  # from a shoe without a batch number
    pit.next_round()
    console = site(DEALER).get(CONSOLE).text
    assert "do-give-batch" in console
    keys = {box.key for box in felt.boxes(load_rules("all"))}
    assert not keys & set(re.findall(r'aria-keyshortcuts="([^"]+)"', console))


def test_a_preview_writes_a_loss_with_a_minus_sign(pit, site):
    lost = pit.play(BANKER_WINS, (1, "player", 100))
    preview = site(SUPERVISOR).call(f"/rounds/{lost.id}/ruling/preview", action="void")
    assert "−100 0 Pay 100" in text_of(preview)
