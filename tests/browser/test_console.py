"""A dealer's shift. Hands are in dealing order, and payouts are worked out here by hand."""

import json
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from domain.application import staff
from domain.game.outcome import Winner
from domain.model import readings
from domain.store.credentials import GrantKind
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import every_round
from tests.browser.dealer import Dealer, open_display
from tests.browser.served import Served
from tests.domain.game.test_side_bets import EXAMPLES
from tests.pit import ADMIN, DEALER, RELIEF, SUPERVISOR, hand

BANKER_NINE = "KS 9H 7D KC"
PLAYER_EIGHT_WITH_A_PAIR = "4S 3H 4D 2C"
TIE_ON_SEVEN = "7S 7H KD QC"


@pytest.fixture
def console_of(tmp_path, new_page):
    with ExitStack() as servers:

        def open_console(**table):
            served = servers.enter_context(closing(Served(tmp_path / "casino", **table)))
            return Dealer(served, new_page())

        yield open_console


def marks(display, road):
    return display.locator(f".{road} > g")


def test_a_shoe_is_dealt_paid_and_changed_without_a_reload(console_of, new_page):
    dealer = console_of(users=(DEALER, ADMIN))
    served, page = dealer.served, dealer.page
    display = open_display(served, new_page(1920, 1080))
    loads = []
    for screen in (page, display):
        screen.on("load", loads.append)
    dealer.tap("New shoe")
    dealer.start_shoe()
    dealer.burn()
    dealer.tap("First round")
    dealer.bet("1", "banker", 100)
    dealer.bet("2", "player", 25)
    dealer.bet("2", "tie", 5)
    dealer.bet("8", "banker_no_commission", 500)
    dealer.assert_fits()
    expect(display.locator("#call")).to_have_text("Place your bets")
    dealer.tap("No more bets")
    expect(dealer.spot("1", "player")).to_be_disabled()

    cards = [readings.Drawn(*card) for card in hand("2S 2H AD 3C 4S 4H").items()]
    served.say(*cards[:5])
    expect(dealer.prompt).to_contain_text("Card to Banker")
    expect(dealer.prompt).to_contain_text("Banker has 5")
    dealer.assert_fits()
    expect(display.get_by_label("4 of spades")).to_be_visible()
    served.say(cards[5], readings.ShoeResult(Winner.BANKER))
    expect(dealer.prompt).to_contain_text("Banker wins 9 to 7")
    expect(dealer.money("take", "2")).to_have_text("30")
    expect(dealer.money("pay", "1")).to_have_text("95")
    expect(dealer.money("pay", "8")).to_have_text("500")
    expect(page.locator("#pay-1")).to_contain_text("Less commission 5")
    dealer.assert_fits()

    dealer.tap("Next round", "Repeat seat 2")
    expect(dealer.stake("2", "tie")).to_have_text("5")
    served.say(readings.Drawn(*next(iter(hand(TIE_ON_SEVEN).items()))), readings.CutCard())
    served.say(*[readings.Drawn(*card) for card in hand(TIE_ON_SEVEN).items()][1:])
    served.say(readings.ShoeResult(Winner.TIE))
    expect(dealer.money("pay", "2")).to_have_text("40")
    expect(page.locator("#pay-2")).to_contain_text("25 on Player pushes")
    expect(page.get_by_text("Cut card: one more hand")).to_be_visible()

    dealer.tap("Next round")
    expect(dealer.prompt).to_contain_text("Last hand")
    served.deal(PLAYER_EIGHT_WITH_A_PAIR)
    expect(marks(display, "bead-plate")).to_have_text(["B", "T", "P"])
    expect(marks(display, "big-road")).to_have_class(["banker", "player"])
    expect(marks(display, "big-road").first.locator(".tie")).to_have_count(1)
    expect(marks(display, "big-road").last.locator(".mark-pair.player")).to_have_count(1)
    expect(display.locator("#counts dd")).to_have_text(["1", "1", "1", "0", "1", "3"])

    dealer.tap("New shoe")
    dealer.start_shoe("B-2")
    expect(page.locator("#shoe-facts")).to_contain_text("416 cards left")
    expect(marks(display, "bead-plate")).to_have_count(0)

    (link,) = staff.grants(served.casino, ADMIN, GrantKind.DISPLAY, "T1")
    staff.revoke(served.casino, ADMIN, GrantKind.DISPLAY, "T1", link.id)
    expect(display.get_by_role("alert")).to_contain_text("revoked")
    assert loads == []


def test_every_tap_places_one_bet_whatever_the_finger_or_the_network_does(console_of):
    dealer = console_of(users=(DEALER, RELIEF, SUPERVISOR)).open_betting()
    served, page = dealer.served, dealer.page
    dealer.tap("Chip 25")
    dealer.spot("1", "player").dblclick()

    keys = []

    def lose_the_first_reply(route):
        keys.append(json.loads(route.request.post_data)["key"])
        reply = route.fetch()
        route.abort() if len(keys) == 1 else route.fulfill(response=reply)

    page.route("**/bets", lose_the_first_reply)
    dealer.spot("2", "banker").click()
    dealer.spot("3", "banker").click()
    expect(dealer.stake("3", "banker")).to_have_text("25")
    page.unroute_all(behavior="wait")
    assert keys[0] == keys[1] != keys[2]
    expect(page.locator(".stakes")).to_have_text(["25", "25", "25"])

    dealer.tap("Amount", "2")
    dealer.button("0").click(click_count=3)
    dealer.tap("Use this amount")
    expect(dealer.dialog).to_have_count(0)
    dealer.touch(dealer.spot("5", "tie"))
    expect(dealer.message).to_contain_text("2,000 is over the maximum of 1,000 on Tie")
    dealer.tap("Supervisor approves")
    dealer.approve(password="a guess at it")
    expect(dealer.dialog).to_contain_text("do not match")
    expect(dealer.stake("5", "tie")).to_have_count(0)
    dealer.approve()
    expect(dealer.stake("5", "tie")).to_have_text("2,000")

    dealer.press_when_answered("h")
    with page.expect_event("load"):
        dealer.approve("Take the table", RELIEF)
    expect(dealer.button("Menu · relief")).to_be_visible()
    dealer.bet("6", "player", 100)
    served.deal(BANKER_NINE)
    expect(dealer.money("pay", "2")).to_have_text("23.75")
    with served.casino.store.query() as sql:
        (record,) = every_round(sql, RoundFilter())
    assert [bet["stake"] for bet in record["bets"]] == ["25.00"] * 3 + ["2000.00", "100.00"]


def test_the_console_and_the_display_outlive_a_restart_of_the_server(console_of, new_page):
    dealer = console_of(users=(DEALER,)).open_betting()
    served, page = dealer.served, dealer.page
    display = open_display(served, new_page(1920, 1080))
    dealer.bet("1", "banker", 100)
    served.deal(BANKER_NINE)
    expect(dealer.money("pay", "1")).to_have_text("95")
    page.evaluate("window.sameDocument = true")

    served.stop()
    expect(page.get_by_text("Connection lost")).to_be_visible()
    expect(display.get_by_text("Connection lost")).to_be_visible()
    served.start()
    expect(page.get_by_text("Connection lost")).to_be_hidden()
    expect(page.get_by_text("Shoe connected")).to_be_visible()
    expect(dealer.money("pay", "1")).to_have_text("95")

    dealer.next_round()
    dealer.bet("2", "player", 25)
    served.deal(PLAYER_EIGHT_WITH_A_PAIR)
    expect(dealer.money("pay", "2")).to_have_text("25")
    expect(marks(display, "bead-plate")).to_have_text(["B", "P"])
    assert page.evaluate("window.sameDocument")


def test_all_nineteen_bets_fit_and_a_round_needs_only_the_keyboard(console_of):
    dealer = console_of(protocol="beetek", rules="all", users=(DEALER,)).open_betting()
    page = dealer.page
    expect(page.locator("#seat-1 .spot")).to_have_count(19)
    dealer.press("1 + p p Shift+P ArrowRight b t x t 3 k / v / p u 8 Escape a 1 7 . 0 8 Enter")
    expect(dealer.dialog).to_have_count(0)
    dealer.press("p")
    expect(page.locator(".stakes")).to_have_text(["50", "25", "25", "25", "225", "17.08"])
    dealer.assert_fits()
    dealer.press("?")
    expect(dealer.dialog).to_contain_text("Dragon Bonus Banker")
    dealer.assert_fits()
    dealer.press("Escape m")
    expect(dealer.prompt).to_contain_text("Card to Player")

    dealer.served.deal(PLAYER_EIGHT_WITH_A_PAIR)
    expect(dealer.money("pay", "1")).to_have_text("325")  # 50, and 25 at 11 to 1
    expect(dealer.money("take", "2")).to_have_text("25")
    expect(dealer.money("pay", "3")).to_have_text(["37.50", "225"])  # the second is patron 2's 25
    expect(dealer.money("pay", "8")).to_have_text("17.08")
    dealer.press("c Enter")
    expect(page.get_by_text("Cut card: one more hand")).to_be_visible()
    dealer.next_round()
    dealer.press("r s")
    expect(page.locator(".stakes")).to_have_count(6)
    expect(dealer.button("Supervisor called")).to_be_visible()


def test_a_houses_own_side_bets_have_spots_and_keys(console_of):
    dealer = console_of(rules=f'name = "own"\n{EXAMPLES}', users=(DEALER,)).open_betting()
    expect(dealer.page.locator("#spot-1-super_lucky_seven")).to_have_text("Super Lucky 7")
    dealer.press("1 Shift+F 2 Shift+G")
    expect(dealer.page.locator(".stakes")).to_have_text(["5", "5"])
    dealer.assert_fits()
    dealer.served.deal("2 4 2 K 2 K")
    expect(dealer.money("pay", "1")).to_have_text("200")
    expect(dealer.money("take", "2")).to_have_text("5")
    dealer.assert_fits()


def test_a_key_counts_though_the_focus_lingers_in_a_closed_dialog(console_of):
    dealer = console_of(users=(DEALER,)).open_betting()
    dealer.press("2 a 4 0")
    field = dealer.dialog.locator("input:focus").element_handle()
    dealer.press("Enter")
    expect(dealer.dialog).to_have_count(0)
    field.dispatch_event("keydown", {"key": "p"})
    expect(dealer.page.locator(".stakes")).to_have_text(["40"])


def test_no_screen_holds_a_concealed_face_until_the_dealer_turns_it(console_of, new_page):
    rules = 'name = "squeeze"\nreveal = "when_turned"\noffer = ["player", "banker_ez"]'
    dealer = console_of(rules=rules, users=(DEALER,)).open_betting()
    display = open_display(dealer.served, new_page(1920, 1080), "?lang=zh")
    dealer.bet("1", "banker_ez", 100)
    dealer.served.deal(BANKER_NINE)
    expect(dealer.prompt).to_contain_text("Turn the cards")
    dealer.assert_fits()
    screens = (dealer.page, "Face-down card", " of hearts"), (display, "未開的牌", "紅心 ")
    for screen, face_down, hearts in screens:
        expect(screen.get_by_label(face_down)).to_have_count(4)
        expect(screen.locator(".side-total")).to_have_text(["–", "–"])
        assert hearts not in screen.content()

    dealer.tap("Turn Player")
    for screen, _, hearts in screens:
        expect(screen.locator(".side-total")).to_have_text(["7", "–"])
        assert hearts not in screen.content()
    dealer.press("t")
    expect(dealer.money("pay", "1")).to_have_text("100")
    expect(display.get_by_label("紅心 9")).to_be_visible()
    expect(marks(display, "bead-plate")).to_have_text(["莊"])


def test_with_a_supervisors_leave_the_dealer_keys_in_the_cards(console_of):
    dealer = console_of(rules="ez", users=(DEALER, SUPERVISOR))
    dealer.tap("Menu · dealer", "Manual entry")
    dealer.dialog.get_by_label("Why?").fill("The reader is dead")
    dealer.approve("Allow")
    expect(dealer.page.get_by_text("Manual entry, allowed by supervisor")).to_be_visible()
    dealer.tap("New shoe")
    dealer.start_shoe()
    dealer.tap("3 of clubs")
    expect(dealer.prompt).to_contain_text("4 cards burned")
    dealer.next_round()
    dealer.bet("1", "player", 25)
    dealer.assert_fits()
    dealer.press("m")

    dealer.button("10 of spades").dblclick()
    expect(dealer.page.get_by_text("Key in Banker's first card")).to_be_visible()
    dealer.assert_fits()
    dealer.press("5 h 9 d k c")  # faster than the screen follows
    expect(dealer.prompt).to_contain_text("Player wins 9 to 5")
    expect(dealer.money("pay", "1")).to_have_text("25")
    expect(dealer.page.locator(".console-stage .keyed")).to_have_count(4)


def test_an_amount_to_pay_is_never_broken_over_two_lines(console_of):
    dealer = console_of().open_betting()
    dealer.press("a")
    dealer.page.keyboard.type("2,501")
    dealer.press("Enter")
    dealer.spot("1", "banker").click()
    expect(dealer.stake("1", "banker")).to_contain_text("2,501")
    dealer.served.deal(BANKER_NINE)
    figure = dealer.money("pay", "1")
    expect(figure).to_have_text("2,375.95")
    dealer.page.set_viewport_size({"width": 900, "height": 800})
    lines = "p => p.offsetHeight / parseFloat(getComputedStyle(p).lineHeight)"
    assert figure.evaluate(lines) < 1.2
