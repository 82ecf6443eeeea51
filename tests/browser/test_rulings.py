"""Putting things right, on the console and on a supervisor's own screen."""

from contextlib import closing

from playwright.sync_api import expect

from domain.game.drawing import Place
from domain.game.outcome import Winner
from domain.model import readings
from tests.browser.dealer import Dealer, open_display
from tests.browser.served import Served
from tests.pit import DEALER, SUPERVISOR, faces

BANKER_NINE = "KS 9H 7D KC"


def ruling_path(dealer):
    return f"/rounds/{dealer.page.locator('#state').get_attribute('data-round')}/ruling"


def test_an_unread_card_is_keyed_in_and_a_stopped_round_is_voided(served, new_page):
    dealer = Dealer(served, new_page()).open_betting()
    display = open_display(served, new_page(1920, 1080))
    dealer.bet("1", "banker", 100)
    dealer.bet("2", "player", 25)
    served.say(*map(readings.Drawn, Place, faces("KS ? 7D KC")))
    served.say(readings.ShoeResult(Winner.BANKER))
    expect(dealer.page.locator("#held-round")).to_contain_text("Banker's first card")
    expect(display.locator("#held")).to_be_visible()
    dealer.assert_fits()

    dealer.tap("Rule on this round")
    expect(dealer.dialog.locator(".ruling-actions label")).to_have_text(
        ["Key in what is missing", "Replace or reorder the cards", "Void the round"]
    )
    dealer.dialog.get_by_label("Key in what is missing").check()
    expect(dealer.button("Approve")).to_be_disabled()
    dealer.tap("9 of hearts")
    expect(dealer.dialog.locator(".preview h3")).to_have_text("Banker wins 9 to 7")
    expect(dealer.dialog.locator(".preview td")).to_have_text(["Pay 95", "Take 25"])
    dealer.assert_fits()
    dealer.dialog.get_by_label("Reason").fill("Read from the card")
    dealer.approve(who=DEALER)
    expect(dealer.dialog.locator(".error")).to_contain_text("may not approve")
    dealer.approve()
    expect(dealer.dialog).to_have_count(0)
    expect(dealer.money("pay", "1")).to_have_text("95")
    expect(display.locator("#held")).to_be_hidden()

    dealer.next_round()
    dealer.bet("3", "tie", 25)
    dealer.press("Shift+S")
    dealer.dialog.get_by_label("What happened?").fill("A <b>drink</b> on the cards")
    dealer.press("Enter")
    expect(dealer.page.locator("#held-round")).to_contain_text("A <b>drink</b> on the cards")
    own = new_page()
    served.sign_in(own, SUPERVISOR, ruling_path(dealer))
    own.get_by_label("Void the round").check()
    own.get_by_label("Reason").fill("Wet cards")
    own.get_by_role("button", name="Confirm").click()
    expect(own.get_by_text("Waiting for a second person")).to_be_visible()
    dealer.tap("Review the proposal")
    expect(dealer.dialog.locator(".preview")).to_contain_text("every stake is returned")
    dealer.tap("Agree")
    expect(dealer.money("return", "3")).to_have_text("25")
    expect(own.locator(".settle-up")).to_contain_text("Seat 3: return 25")
    expect(display.locator(".bead-plate > g")).to_have_text(["B"])


def test_a_left_out_card_is_keyed_into_its_own_place_with_a_warning(served, new_page):
    dealer = Dealer(served, new_page()).open_betting()
    dealer.bet("1", "banker", 100)
    served.say(*map(readings.Drawn, Place, faces("KS 2H 7D KC")))  # Player stands, Banker draws
    served.say(readings.ShoeResult(Winner.PLAYER))
    expect(dealer.page.locator("#held-round")).to_contain_text("Banker's third card is missing")
    expect(dealer.button("Next round")).to_be_disabled()
    dealer.tap("Rule on this round")
    dealer.dialog.get_by_label("Key in what is missing").check()
    dealer.tap("6 of hearts")
    expect(dealer.dialog.locator(".preview h3")).to_have_text("Banker wins 8 to 7")
    expect(dealer.dialog.locator(".preview")).to_contain_text("The shoe says a Player win")
    dealer.assert_fits()


def test_a_paid_bet_is_corrected_and_whoever_is_overtaken_is_told(served, new_page):
    dealer = Dealer(served, new_page()).open_betting()
    dealer.bet("1", "banker", 100)
    served.deal(BANKER_NINE)
    expect(dealer.money("pay", "1")).to_have_text("95")
    own = new_page()
    served.sign_in(own, SUPERVISOR, ruling_path(dealer))
    own.get_by_label("Void the round").check()

    dealer.press("f Enter")
    dealer.dialog.get_by_label("Correct the bets").check()
    dealer.dialog.get_by_label("Seat", exact=True).select_option("2")
    dealer.tap("Add a missed bet")
    dealer.dialog.get_by_label("Seat", exact=True).last.select_option("5")
    dealer.dialog.get_by_label("Stake").last.fill("1,000")
    expect(dealer.dialog.locator(".preview td b")).to_have_text(
        ["Collect 95", "Pay 95", "Collect 1,000"]
    )
    dealer.dialog.get_by_label("Reason").fill("Wrong seat, and a missed bet on Player")
    dealer.approve()
    expect(dealer.money("collect", "1")).to_have_text("95")
    expect(dealer.money("owe", "2")).to_have_text("95")
    expect(dealer.money("collect", "5")).to_have_text("1,000")
    expect(own.locator("#ruling-news")).to_contain_text("changed this round while you were looking")
    expect(own.get_by_role("button", name="Confirm")).to_be_disabled()

    # A correction that comes once the dealer has gone on must still reach the chips.
    dealer.next_round()
    own.get_by_label("Replace or reorder the cards").check()
    own.get_by_label("Banker's first card").click()
    own.keyboard.type("6h")
    expect(own.locator(".preview h3")).to_have_text("Player wins 7 to 6")
    own.get_by_label("Reason").fill("The nine was a six")
    own.get_by_role("button", name="Confirm").click()
    dealer.tap("Round 1: a ruling is proposed", "Agree", "Round 1: settle up")
    # Seat 2 was owed 95 and now owes 195. Seat 5 owed 1,000 and is now owed 2,000.
    expect(dealer.dialog.locator(".money-row b")).to_have_text(
        ["Seat 2: collect 100 in all", "Seat 1: collect 95", "Seat 5: pay 1,000 in all"]
    )


def test_cards_drawn_after_a_hold_find_their_places_in_the_ruling(tmp_path, new_page):
    with closing(Served(tmp_path / "casino", "barcode", users=(DEALER, SUPERVISOR))) as served:
        dealer = Dealer(served, new_page()).open_betting()
        dealer.bet("1", "player", 25)
        served.deal("KS ? 4D KC 3S")
        expect(dealer.page.locator("#held-round .card-inline")).to_have_count(1)
        dealer.press("j")
        dealer.dialog.get_by_label("Key in what is missing").check()
        dealer.press("6 h")
        expect(dealer.dialog.locator(".preview h3")).to_have_text("Player wins 7 to 6")
        dealer.assert_fits()
        dealer.dialog.get_by_label("Reason").fill("The code was smudged")
        dealer.tap("Send to the pit instead", "Review the proposal")
        expect(dealer.dialog).to_contain_text("Waiting for a supervisor")
        dealer.approve("Agree")
        expect(dealer.money("pay", "1")).to_have_text("25")


def test_enter_after_a_reason_to_decline_does_not_agree(served, new_page):
    dealer = Dealer(served, new_page()).open_betting()
    dealer.bet("1", "banker", 100)
    served.deal(BANKER_NINE)
    expect(dealer.money("pay", "1")).to_have_text("95")
    own = new_page()
    served.sign_in(own, SUPERVISOR, ruling_path(dealer))
    own.get_by_label("Void the round").check()
    own.get_by_label("Reason").fill("A misdeal")
    own.get_by_role("button", name="Confirm").click()
    dealer.tap("Round 1: a ruling is proposed", "Decline")
    expect(dealer.dialog.locator(".error")).to_contain_text("Give a reason")
    dealer.dialog.get_by_label("Reason to decline it").fill("It was dealt properly")
    dealer.press("Enter")
    dealer.tap("Decline")
    expect(own.locator("#ruling-news")).to_contain_text("no longer waiting")
    expect(dealer.money("pay", "1")).to_have_text("95")
