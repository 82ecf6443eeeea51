"""A table's money from opening to the day's report. Amounts are worked out here by hand."""

from contextlib import closing

from playwright.sync_api import expect

from domain.application import trays
from domain.model.book import Chair
from tests.browser.dealer import Dealer
from tests.browser.served import Served
from tests.desk import BANKER_WINS, MARKED
from tests.pit import DEALER, RELIEF, SUPERVISOR


def choose(dealer, name):
    button = dealer.dialog.get_by_role("button", name=name).first
    button.wait_for()
    dealer.assert_fits()
    dealer.touch(button)


def count(dealer, chips, total):
    for label, number in chips.items():
        dealer.dialog.get_by_label(label, exact=True).fill(number)
    expect(dealer.dialog.locator("output")).to_have_text(total)
    dealer.assert_fits()


def test_a_table_opens_buys_in_fills_plays_closes_and_is_in_the_days_report(tmp_path, new_page):
    with closing(Served(tmp_path / "casino", rules=MARKED, users=(DEALER, SUPERVISOR))) as served:
        dealer = Dealer(served, new_page())
        dealer.tap("Open table")
        count(dealer, {"1,000 ×": "8", "100 ×": "20"}, "10,000.00")
        dealer.approve("Sign")
        expect(dealer.message).to_contain_text("The table is open")
        dealer.open_betting()

        dealer.tap("Buy-in")
        choose(dealer, "Seat 1 buys in for 500")
        expect(dealer.message).to_contain_text("Seat 1 bought in for 500.00")
        dealer.press("Shift+I")
        expect(dealer.dialog).to_contain_text("Anonymous")
        dealer.press("2 ArrowDown Enter")
        expect(dealer.message).to_contain_text("Seat 2 bought in for 200.00")
        dealer.tap("Buy-in")
        choose(dealer, "Name…")
        dealer.dialog.get_by_label("Member number").fill("1042")
        dealer.dialog.get_by_label("Name").fill("张三")
        dealer.press("Enter")
        expect(dealer.dialog).to_contain_text("No member has the number 1042.")
        dealer.press("Enter")
        expect(dealer.page.locator("#seat-1")).to_contain_text("张三")

        dealer.tap("Tray")
        choose(dealer, "Request a fill")
        count(dealer, {"500 ×": "4"}, "2,000.00")
        dealer.press("Enter")
        dealer.tap("Slip 1 waits")
        choose(dealer, "Confirm")
        dealer.approve("Confirm")
        expect(dealer.button("Tray")).to_be_visible()

        dealer.bet(1, "banker", 25)
        dealer.bet(2, "player", 100)
        served.deal(BANKER_WINS)
        dealer.tap("Owed 1.25")
        choose(dealer, "Collect all")
        expect(dealer.button("Owed 1.25")).to_be_hidden()
        dealer.assert_fits()

        # 10,000 - 700 + 2,000 + 100 - 23.75
        dealer.tap("Tray")
        choose(dealer, "Count and close")
        chips = {"1,000 ×": "11", "25 ×": "15", "Small change": "1.25"}
        count(dealer, chips, "11,376.25")
        dealer.approve("Sign")
        expect(dealer.message).to_contain_text("Counted 11,376.25, as expected")
        expect(dealer.prompt).to_contain_text("The table is closed")

        office = new_page()
        served.sign_in(office, SUPERVISOR, "/tables/T1/tray")
        closing_count = office.locator("#counts tbody tr").first.locator(".num")
        expect(closing_count).to_have_text(
            ["10,000.00", "2,000.00", "–", "700.00", "11,376.25", "+76.25", "+76.25", "None"]
        )
        office.get_by_role("link", name="Its report").click()
        row = office.get_by_role("row").filter(has_text="125.00").first  # the turnover
        expect(row).to_contain_text("700.00")
        expect(row).to_contain_text("76.25")


def test_a_patron_pays_and_leaves_with_one_request_and_play_goes_on(tmp_path, new_page):
    with closing(Served(tmp_path / "casino", rules=MARKED, users=(DEALER,))) as served:
        dealer, sent = Dealer(served, new_page()).open_betting(), []
        dealer.page.on("request", lambda request: sent.append(request.url.rpartition("/")[2]))
        dealer.tap("Patrons")
        choose(dealer, "Seat…")
        dealer.dialog.get_by_label("Name").fill("Member")
        dealer.press("Enter")
        expect(dealer.page.locator("#seat-1")).to_contain_text("Member")
        dealer.bet(1, "banker", 100)
        served.deal(BANKER_WINS)
        expect(dealer.button("Owed 5")).to_be_visible()
        dealer.press("Q")
        dealer.touch(dealer.dialog.locator("[data-do=change-shoe]"))
        expect(dealer.message).to_contain_text("Collect or waive it first")

        dealer.tap("Patrons")
        choose(dealer, "Pays 5 and leaves")
        expect(dealer.dialog.locator(".sitter").first).to_have_text("Free")
        dealer.press("Escape")
        dealer.next_round()
        dealer.bet(2, "player", 25)
        assert sent.count("leave") == 1


def test_the_list_of_patrons_follows_a_change_that_the_pay_sheet_does_not_show(tmp_path, new_page):
    with closing(Served(tmp_path / "casino", users=(DEALER,))) as served:
        dealer = Dealer(served, new_page()).open_betting()
        dealer.tap("Patrons")
        choose(dealer, "Seat…")
        dealer.press("Enter")
        expect(dealer.page.locator("#seat-1")).to_contain_text("Anonymous")
        dealer.bet(1, "player", 100)
        served.deal(BANKER_WINS)
        expect(dealer.prompt).to_contain_text("Banker wins")

        dealer.tap("Patrons")
        expect(dealer.dialog.locator(".sitter").first).to_have_text("Anonymous")
        choose(dealer, "Leaves")
        expect(dealer.dialog.locator(".sitter").first).to_have_text("Free")


def test_a_count_outlasts_a_refused_signer_and_no_message_claims_too_much(tmp_path, new_page):
    users = (DEALER, RELIEF, SUPERVISOR)
    with closing(Served(tmp_path / "casino", rules=MARKED, users=users)) as served:
        dealer = Dealer(served, new_page())
        dealer.tap("Open table")
        count(dealer, {"1,000 ×": "8.5"}, "?")
        dealer.approve("Sign")
        expect(dealer.dialog.get_by_role("alert")).to_contain_text("'8.5' is not a whole number")
        count(dealer, {"1,000 ×": "8"}, "8,000.00")
        dealer.approve("Sign", RELIEF)
        expect(dealer.dialog.get_by_role("alert")).to_contain_text("may not")
        expect(dealer.dialog.get_by_label("1,000 ×", exact=True)).to_have_value("8")
        dealer.approve("Sign")
        expect(dealer.message).to_contain_text("Counted 8,000.00")
        dealer.open_betting().press("+ + 1 b 2 b")
        expect(dealer.page.locator(".stakes")).to_have_text(["100", "100"])
        served.deal(BANKER_WINS)

        dealer.tap("Owed 10")
        choose(dealer, "Waive…")
        trays.collect_commission(served.casino, DEALER, "T1", Chair("1"), 500)
        dealer.dialog.get_by_label("Why?").fill("A regular")
        dealer.approve("Waive")
        expect(dealer.message).to_contain_text("Seat 1 had already settled that commission")
        expect(dealer.message.locator(".done")).to_have_count(0)
        dealer.tap("Owed 5")
        choose(dealer, "Waive…")
        dealer.dialog.get_by_label("Why?").fill("A regular")
        dealer.approve("Waive")
        expect(dealer.message.locator(".done")).to_have_text("Seat 2: 5.00 is waived.")

        # 8,000 - 200 + 5. The keys come before the list that they are for.
        dealer.press("Shift+T ArrowDown ArrowDown ArrowDown Enter")
        count(dealer, {"1,000 ×": "7"}, "7,000.00")
        dealer.approve("Sign")
        expect(dealer.message).to_have_text("Counted 7,000.00: the tray is 805.00 short.")
        expect(dealer.message.locator(".done")).to_have_count(0)


LARGE_AMOUNTS = """
name = "large"
seats = ["1", "2", "3", "5", "6", "7", "8", "9", "10", "11", "12", "15", "16", "17"]
chips = [100000, 5000000]
offer = ["player", "banker", "tie"]
[bets]
player = { max = 90000000 }
banker = { max = 90000000 }
tie = { max = 90000000 }
"""
_SPILLING = """amounts => amounts.filter((amount) => {
  const own = amount.getBoundingClientRect();
  const room = amount.closest("button, .pay-cell").getBoundingClientRect();
  return own.left < room.left || own.right > room.right || own.bottom > room.bottom;
}).map((amount) => amount.textContent)"""


def test_large_amounts_are_shown_whole_at_a_table_of_fourteen_seats(tmp_path, new_page):
    users = (DEALER, SUPERVISOR)
    with closing(Served(tmp_path / "casino", rules=LARGE_AMOUNTS, users=users)) as served:
        dealer = Dealer(served, new_page())

        def assert_whole(scope, amount):
            expect(scope.locator(".fitted:visible", has_text=amount).first).to_be_visible()
            assert (
                scope.locator(":is(.spot, .cash, .pay-cell) .fitted").evaluate_all(_SPILLING) == []
            )
            dealer.assert_fits()

        dealer.tap("Open table")
        dealer.dialog.get_by_label("5,000,000 ×", exact=True).fill("100")
        dealer.approve("Sign")
        expect(dealer.message).to_contain_text("The table is open")
        dealer.open_betting()
        dealer.press("+ 1 b b b 2 t p b / p b / p b")
        assert_whole(dealer.page.locator("#seats:has(.shared)"), "15,000,000")
        dealer.tap("Buy-in")
        assert_whole(dealer.dialog, "5,000,000")
        dealer.press("Escape")
        served.deal(BANKER_WINS)
        assert_whole(dealer.page.locator("#pay-sheet"), "14,250,000")
