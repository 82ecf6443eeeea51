"""A table with marks, a slip and several debts at once, on the console and on a phone."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from domain.application import trays
from domain.model.book import Chair
from domain.model.tray import Purpose
from tests.browser.dealer import Dealer
from tests.browser.served import Served
from tests.browser.test_settling_up import BANKER_NINE, correct_a_stake, round_id
from tests.desk import MARKED
from tests.pit import DEALER, PASSWORD, SUPERVISOR


@pytest.mark.parametrize("screen", ["console", "page"])
def test_debts_whose_net_has_moved_are_all_settled_by_one_tap(served, new_page, screen):
    dealer = Dealer(served, new_page()).open_betting()
    dealer.bet("1", "player", 100)
    dealer.bet("2", "player", 100)
    served.deal(BANKER_NINE)
    expect(dealer.money("take", "2")).to_have_text("100")
    for index, stake in ((0, "150"), (0, "130"), (1, "200")):
        correct_a_stake(dealer, index, stake)
    dealer.tap("Round 1: settle up")
    if screen == "console":
        dealer.assert_fits()
        dealer.touch(dealer.dialog.get_by_role("button", name="All done").first)
    else:
        phone = new_page(390, 844)
        served.sign_in(phone, SUPERVISOR, "/tables/T1/debts")
        phone.get_by_role("button", name="All done").first.click()
    expect(dealer.dialog.locator(".money-row b")).to_have_text([re.compile("2: collect 100", re.I)])


def test_several_debts_stay_readable_and_a_double_tap_settles_one(tmp_path, new_page):
    with closing(Served(tmp_path / "casino", rules=MARKED, users=(DEALER, SUPERVISOR))) as served:
        dealer = Dealer(served, new_page()).open_betting()
        trays.count(served.casino, DEALER, "T1", Purpose.OPEN, {100_00: 100}, 0, SUPERVISOR)
        dealer.bet("1", "player", 100)
        dealer.bet("2", "player", 100)
        dealer.bet("3", "banker", 100)
        served.deal(BANKER_NINE)
        expect(dealer.money("pay", "3")).to_have_text("100")
        corrected = round_id(dealer)
        for index, stake in ((0, "200"), (1, "300"), (2, "10000"), (2, "200")):
            correct_a_stake(dealer, index, stake)
        expect(dealer.money("owe", "3")).to_have_text("95")
        dealer.assert_fits()
        dealer.tap("Round 1: settle up")
        expect(dealer.dialog.get_by_text("pay 95 in all")).to_have_count(1)
        dealer.assert_fits()

        dealer.tap("Close", "Tray")
        expect(dealer.dialog.locator("#before-closing")).to_contain_text("5.00 of commission")
        dealer.tap("Close")
        dealer.next_round()
        dealer.bet("1", "tie", "1,000")
        dealer.touch(dealer.spot("1", "tie"))
        expect(dealer.message).to_contain_text("over the maximum of 1,000 on Tie")
        refusal = dealer.message.locator("span")
        assert refusal.evaluate("text => text.scrollHeight - text.clientHeight") == 0
        dealer.assert_fits()

        phone = new_page(390, 844, has_touch=True)
        served.sign_in(phone, SUPERVISOR, f"/rounds/{corrected}/ruling")
        phone.get_by_label("Correct the bets").check()
        phone.get_by_label("Stake").nth(2).fill("9999.50")
        expect(phone.locator(".preview")).to_contain_text("Pay 9,309.53")
        assert phone.locator(".preview").evaluate("it => it.scrollWidth - it.clientWidth") == 0

        phone.clock.install(time=0)
        phone.clock.pause_at(3600)
        phone.goto(f"{served.url}/tables/T1/debts")
        debts, collected = phone.locator("main h2"), phone.get_by_text("It is collected").first
        expect(debts.last).to_have_text("Pay 95.00 at seat 3")
        with phone.expect_navigation():
            collected.tap()
        phone.clock.fast_forward(500)
        collected.tap()

        phone.get_by_text("Write it off").last.tap()
        phone.get_by_label("Why will these chips not move?").last.fill("Never handed over")
        phone.get_by_label("Dealer or supervisor").last.fill(DEALER.name)
        phone.get_by_label("Their password").last.fill(PASSWORD + "?")
        phone.get_by_role("button", name="Write off").tap()
        expect(phone.locator("#problem")).to_be_visible()
        expect(debts).to_have_count(2)
        reasons = [field.input_value() for field in phone.locator("[name=reason]").all()]
        assert reasons == ["", "", "Never handed over"]

        with phone.expect_navigation():
            collected.tap()
        phone.clock.fast_forward(1000)
        collected.tap()
        expect(debts).to_have_text(["Pay 9,405.00 at seat 3"])

        trays.buy_in(served.casino, DEALER, "T1", Chair("3", 2), 250_000_00, "cash")
        phone.goto(f"{served.url}/tables/T1/tray")
        expect(phone.locator(".cash-list")).to_contain_text("250,000.00")
        assert phone.locator(".cash-list").evaluate("it => it.scrollWidth - it.clientWidth") == 0
