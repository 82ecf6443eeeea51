"""A dealer's slips of finger and of order move no wrong chips. The page's clock stands still."""

from contextlib import closing
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from domain.application import patrons
from domain.application.rounds import dealing
from domain.gaming_day import Calendar
from domain.model import readings
from domain.model.book import Chair
from tests.browser.dealer import Dealer
from tests.browser.held import HeldRequests
from tests.browser.served import Served
from tests.pit import DEALER, faces

BANKER_NINE = "KS 9H 7D KC"
PLAYER_EIGHT = "4S 3H 4D 2C"


@pytest.fixture
def dealer(served, new_page):
    return Dealer(served, new_page(has_touch=True), still=True).open_betting()


def tap_twice(dealer, target, between, gap):
    """Two taps on one point of the glass, `gap` ms apart. `between` awaits the first's effect."""
    target.wait_for()
    dealer.pause()
    box = target.bounding_box()
    point = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    dealer.page.touchscreen.tap(*point)
    between()
    dealer.pause(gap)
    dealer.page.touchscreen.tap(*point)


def assert_stakes(dealer, *stakes):
    """Requests go in order, so once one more bet shows, any that was sent before it would too."""
    dealer.press("8 p")
    expect(dealer.page.locator(".stakes")).to_have_text([*stakes, "5"])
    dealer.press("x p")
    expect(dealer.page.locator(".stakes")).to_have_text(list(stakes))


def test_a_second_tap_on_a_spot_only_ever_stacks_a_chip(dealer):
    spot, stake = dealer.spot("1", "banker"), dealer.stake("1", "banker")
    tap_twice(dealer, spot, expect(stake).to_be_visible, gap=100)
    assert_stakes(dealer, "5")
    tap_twice(dealer, spot, lambda: expect(stake).to_have_text("10"), gap=300)
    assert_stakes(dealer, "15")

    dealer.press("a 3 5 0 Enter")
    expect(dealer.dialog).to_have_count(0)
    tap_twice(dealer, spot, lambda: expect(stake).to_have_text("350"), gap=300)
    assert_stakes(dealer, "350")

    tap_twice(dealer, dealer.button("Remove"), lambda: None, gap=300)
    tap_twice(dealer, spot, expect(stake).to_be_hidden, gap=900)
    assert_stakes(dealer)

    dealer.touch(spot)
    dealer.press("Enter")
    assert_stakes(dealer, "5")


def test_a_second_tap_does_not_land_on_what_the_first_has_brought(dealer):
    page = dealer.page
    dealer.served.deal(BANKER_NINE)
    expect(dealer.prompt).to_contain_text("Banker wins")
    tap_twice(dealer, dealer.button("Next round"), dealer.button("No more bets").wait_for, gap=800)
    assert_stakes(dealer)

    dealer.press("a 5 0")
    tap_twice(dealer, dealer.button("Use this amount"), expect(dealer.dialog).to_be_hidden, gap=600)
    dealer.press("Escape q")
    tap_twice(dealer, dealer.button("Close"), expect(dealer.dialog).to_be_hidden, gap=60)
    assert_stakes(dealer)

    tap_twice(dealer, dealer.button("Amount"), expect(dealer.dialog).to_be_visible, gap=400)
    dealer.press("4 0 Enter 1 p")
    assert_stakes(dealer, "40")

    dealer.press("w")
    dealer.dialog.get_by_label("Why?").fill("The reader is dead")
    dealer.approve("Allow")
    expect(page.get_by_text("Manual entry, allowed")).to_be_visible()
    dealer.press_when_answered("m")
    due = page.get_by_text("Key in Banker's first card")
    tap_twice(dealer, dealer.button("10 of spades"), due.wait_for, gap=400)
    dealer.press("5 h 9 d k c")
    expect(dealer.prompt).to_contain_text("Player wins 9 to 5")


def test_what_is_typed_ahead_of_the_screen_counts_in_the_round_it_was_meant_for(dealer):
    page, served, stakes = dealer.page, dealer.served, dealer.page.locator(".stakes")
    dealer.press("a a b c Enter")
    expect(dealer.dialog.get_by_role("alert")).to_contain_text("'abc' is not an amount")
    dealer.press("7 7 Enter /")
    expect(dealer.button("77")).to_be_visible()
    served.deal(BANKER_NINE)
    expect(dealer.prompt).to_contain_text("Banker wins")
    expect(dealer.button("Amount")).to_be_visible()  # 77 was for the round that is over

    dealer.press("a 3 5 0 Enter")
    dealer.next_round()
    dealer.press("1 p")
    expect(stakes).to_have_text(["350"])
    served.deal(PLAYER_EIGHT)
    expect(dealer.prompt).to_contain_text("Player wins")

    held = HeldRequests(page, "**/next-round")
    dealer.press("Space")
    next_round = held.next()
    dealer.press("r 2 b a 6 9 Backspace 0 Enter 3 b + t")
    next_round.continue_()
    expect(stakes).to_have_text(["350", "5", "60", "25"])
    served.deal(BANKER_NINE)
    expect(dealer.prompt).to_contain_text("Banker wins")

    # Keys for a round that never opened are not kept for a later one.
    dealer.press("Space")
    next_round = held.next()
    dealer.press("1 p")
    next_round.fulfill(status=409, json={"error": {"code": "wrong_moment", "message": "Not yet."}})
    expect(dealer.message).to_have_text("Not yet.")
    page.unroute_all()
    dealer.next_round()
    dealer.press("2 b")
    expect(stakes).to_have_text(["25"])


def test_a_refusal_stands_until_it_is_put_right_and_hides_no_total(dealer):
    page = dealer.page
    dealer.press("p")
    expect(dealer.message).to_contain_text("Choose a seat first")
    dealer.press("1")
    expect(dealer.message).to_be_empty()

    dealer.press("a 2 0 0 0 Enter t 2 a 3 0 0 0 Enter t 3 b")
    expect(dealer.stake("3", "banker")).to_have_text("5")
    expect(dealer.message).to_contain_text("Seat 2: 3,000 is over the maximum")
    expect(page.locator(".totals")).to_be_visible()
    dealer.assert_fits()
    dealer.press("2 t")
    expect(dealer.message).to_contain_text("Seat 1: 2,000 is over the maximum")

    # This bet is still on its way when the hand is dealt.
    held = HeldRequests(page, "**/bets")
    dealer.press("5 p")
    bet = held.next()
    dealer.served.deal(BANKER_NINE)
    expect(dealer.money("pay", "3")).to_have_text("4.75")
    expect(dealer.message).to_be_empty()
    bet.continue_()
    expect(dealer.message).to_contain_text("No more bets")
    expect(page.locator(".totals")).to_be_visible()
    expect(page.locator(".totals b")).to_have_text(["5", "4.75"])


def test_a_pay_sheet_that_the_shoe_has_overtaken_stays_and_says_whose_it_is(dealer):
    page, served = dealer.page, dealer.served
    label = page.locator("#pay-sheet").get_by_text("round 1, Banker wins 9 to 7")
    dealer.bet("1", "banker", 100)
    served.deal(BANKER_NINE)
    served.deal(PLAYER_EIGHT)
    expect(dealer.prompt).to_contain_text("Player wins 8 to 5")
    expect(label).to_be_visible()
    expect(page.locator(".totals")).to_have_text("Round 1 Take 0 Pay 95")
    dealer.assert_fits()

    dealer.next_round()
    dealer.bet("2", "player", 25)
    served.deal("8S 3H KD 2C")
    ace, other = faces("AH 5C")
    served.say(readings.Burned(ace, opens_shoe=True), readings.Burned(other))
    expect(dealer.prompt).to_contain_text("Give the batch number")
    expect(page.locator("#pay-sheet")).to_contain_text("last shoe, round 3")
    expect(dealer.money("pay", "2")).to_have_text("25")
    dealer.press("Space B - 2 Enter Space")
    expect(dealer.prompt).to_contain_text("Place your bets")
    expect(page.locator("#shoe-facts")).to_have_text("Shoe 2 · Round 1 414 cards left")
    expect(page.locator("#menu-title")).to_contain_text("Batch B-2")


NINE_SEATS = """
name = "nine"
seats = ["1", "2", "3", "5", "6", "7", "8", "9", "10"]
offer = ["player", "banker", "tie", "player_pair", "banker_pair", "either_pair", "small", "big"]
"""
_CUT = """parts => parts.filter((part) => {
  const own = part.getBoundingClientRect();
  const room = part.closest(".table-top, dialog").getBoundingClientRect();
  const hidden =
    part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 2;
  const cell = part.closest(".pay-cell")?.getBoundingClientRect() ?? room;
  return hidden || own.top < cell.top || own.bottom > Math.min(room.bottom, cell.bottom);
}).map((part) => part.textContent)"""


def test_every_name_and_every_patrons_chips_are_in_view_at_a_crowded_table(tmp_path, new_page):
    with closing(Served(tmp_path / "casino", rules=NINE_SEATS, users=(DEALER,))) as served:
        dealer = Dealer(served, new_page(), still=True).open_betting()
        page = dealer.page
        patrons.seat(served.casino, DEALER, "T1", Chair("1"))
        patrons.seat(served.casino, DEALER, "T1", Chair("2"), name="Maximiliana Fernández-Wong")
        for name in ("Anonymous", "Maximiliana Fernández-Wong"):
            shown = page.locator("#seats").get_by_text(name)
            expect(shown).to_be_visible()
            assert shown.evaluate_all(_CUT) == []
        dealer.press("Shift+I")
        expect(dealer.dialog).to_contain_text("Maximiliana")
        assert dealer.dialog.locator(".sitter").evaluate_all(_CUT) == []

        dealer.press("Escape + 1" + " p b t Shift+P Shift+B y k Shift+K /" * 3)
        expect(page.locator(".stakes > span")).to_have_count(24)
        served.deal("KS 4H KD 4C")
        # 23.75, two pairs at 11 to 1, either pair at 5 to 1, and small at 1.5 to 1.
        expect(dealer.money("pay", "1").locator(".fitted")).to_have_text(["736.25"] * 3)
        expect(page.locator("#take-1 .pay-line")).to_have_text(["3 bets"] * 3)
        assert page.locator(".pay-figure, .commission").evaluate_all(_CUT) == []
        dealer.assert_fits()


def test_a_repeat_that_one_stake_stops_says_that_none_was_placed(served, dealer):
    dealer.bet("1", "banker", 100)
    dealer.bet("2", "tie", 500)
    dealer.tap("Chip 1,000")
    dealer.touch(dealer.spot("2", "tie"))
    dealer.tap("Supervisor approves")
    dealer.approve()
    expect(dealer.stake("2", "tie")).to_have_text("1,500")
    served.deal(BANKER_NINE)
    dealer.next_round()
    dealer.tap("Repeat all")
    expect(dealer.message).to_contain_text("Nothing was repeated. Seat 2: 1,500 is over")
    expect(dealer.page.locator(".stakes")).to_have_count(0)


def test_on_a_phone_a_bet_refused_for_a_new_day_is_told_and_entered_again(
    served, new_page, monkeypatch
):
    dealer = Dealer(served, new_page(390, 844, has_touch=True), still=True).open_betting()
    served.deal(PLAYER_EIGHT)
    expect(dealer.prompt).to_contain_text("Player wins")
    with monkeypatch.context() as yesterday:
        yesterday.setattr(Calendar, "day_of", lambda _self, at: at.date() - timedelta(days=2))
        dealing.next_round(served.casino, DEALER, "T1")
    expect(dealer.prompt).to_contain_text("Place your bets")
    dealer.tap("Patron 1", "Chip 100")
    dealer.touch(dealer.spot("8", "player"))
    expect(dealer.page.locator("#shoe-facts")).to_contain_text("Round 3")
    expect(dealer.message).to_contain_text("a new gaming day has begun")
    dealer.touch(dealer.spot("8", "player"))
    expect(dealer.message).to_be_empty()
    served.deal(PLAYER_EIGHT)
    expect(dealer.money("pay", "8").locator("i")).to_have_text("2")
    for part in (dealer.money("pay", "8"), dealer.button("Next round")):
        box = part.bounding_box()
        assert box["x"] + box["width"] <= 390
