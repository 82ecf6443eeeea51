"""From the console's markers and rolling chips, through pulled boxes, to an audited day."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from domain.application import patrons, tables, trays
from domain.application.access import Actor
from domain.application.books import procedures
from domain.application.rounds import dealing
from domain.clock import SimulatedClock, system_clock
from domain.model.book import Chair
from domain.model.reader import Reader
from domain.model.table import Settings
from domain.model.tray import Purpose
from shoe_driver.ports import port_identity
from tests.books import CASHIER, CLERK, PRACTICE
from tests.browser.dealer import Dealer
from tests.browser.served import Served
from tests.browser.test_money import choose
from tests.desk import BANKER_WINS
from tests.pit import ADMIN, AUDITOR, DEALER, PASSWORD, SUPERVISOR

HOST = Actor.system()


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def test_a_dealer_issues_a_marker_rolls_and_cannot_close_until_it_is_cleared(tmp_path, new_page):
    with closing(Served(tmp_path / "casino", users=(DEALER, SUPERVISOR))) as served:
        procedures.set_practice(served.casino, HOST, PRACTICE)
        dealer = Dealer(served, new_page())
        trays.count(served.casino, DEALER, "T1", Purpose.OPEN, {1000_00: 50}, 0, SUPERVISOR)
        patrons.seat(served.casino, DEALER, "T1", Chair("1"), "88001", "Ada Wong")
        dealer.open_betting()

        dealer.tap("Buy-in")
        choose(dealer, "Marker…")
        dealer.dialog.get_by_label("Amount").fill("5,000")
        dealer.assert_fits()
        dealer.approve("Give the chips")
        expect(dealer.message).to_contain_text("Marker 1 is for 5,000.00")
        dealer.tap("Buy-in")
        choose(dealer, "Rolling…")
        dealer.approve("Start rolling")
        expect(dealer.page.locator("#seat-1")).to_contain_text("Rolling Ada Wong")
        expect(dealer.page.locator("#seat-1")).to_contain_text("Marker 5,000")
        dealer.bet(1, "banker", 500)
        dealer.bet(1, "tie", 100)
        served.deal(BANKER_WINS)
        expect(dealer.page.locator("#take-1")).to_contain_text("100 Rolling chips")
        expect(dealer.page.locator("#pay-1")).to_contain_text("475 Cash chips")
        dealer.assert_fits()

        dealer.press("Shift+K")
        choose(dealer, "Repay…")
        dealer.page.keyboard.type("2000")
        dealer.press("Enter")
        expect(dealer.button("Markers 3,000")).to_be_visible()
        close(dealer)
        expect(dealer.dialog).to_contain_text("Marker 1 is outstanding")
        dealer.press("Escape")
        dealer.tap("Markers 3,000")
        choose(dealer, "To the cage…")
        dealer.approve("Transfer")
        close(dealer)
        expect(dealer.message).to_contain_text("Counted 46,625.00, as expected.")


def close(dealer):
    expect(dealer.dialog).to_have_count(0)
    dealer.tap("Tray")
    choose(dealer, "Count and close the table")
    for field, number in (("100000", "46"), ("2500", "21"), ("rolling-10000", "1")):
        dealer.dialog.locator(f"[name=chips-{field}]").fill(number)
    expect(dealer.dialog.locator("output")).to_have_text("46,625.00")
    dealer.assert_fits()
    dealer.approve("Sign")


def yesterday_at_three_tables(served):
    """Each opens with 20,000, keys 9,000, and closes with 12,000. Returns the gaming day."""
    casino, evening = served.casino, datetime.now(UTC) - timedelta(days=2)
    casino.clock = SimulatedClock(evening.replace(hour=15))
    for name in ("T2", "T3", "T10"):
        settings = Settings(Reader("", "angel", served.protocol.line), "standard", keyed=False)
        tables.add_table(casino, HOST, name, settings, port_identity)
        dealing.sign_in(casino, DEALER, name)
        trays.count(casino, DEALER, name, Purpose.OPEN, {1000_00: 20}, 0, SUPERVISOR)
        trays.buy_in(casino, DEALER, name, Chair("1"), 9000_00, "cash")
        trays.count(casino, DEALER, name, Purpose.CLOSE, {1000_00: 12}, 2, SUPERVISOR)
        dealing.sign_out(casino, DEALER, name)
    casino.clock = system_clock
    return str(evening.date())


def test_pulled_boxes_are_counted_blind_and_the_day_is_audited(tmp_path, new_page):
    users = (DEALER, SUPERVISOR, AUDITOR, ADMIN, CASHIER, CLERK)
    with closing(Served(tmp_path / "casino", users=users)) as served:
        office, cage = new_page(), new_page()
        served.sign_in(office, ADMIN, "/admin/books")
        office.locator("[name=shifts-0]").fill("Day")
        office.locator("[name=shifts-0-value]").fill("6:00")
        office.locator("[name=shifts-1]").fill("Late")
        office.locator("[name=shifts-1-value]").fill("14:00")
        office.get_by_label("box is counted in the count room").check()
        office.get_by_label("Table games revenue").fill("4100 Baccarat")
        button(office, "Save").click()
        expect(office.locator(".notice.done")).to_be_visible()
        day = yesterday_at_three_tables(served)

        served.sign_in(office, AUDITOR, "/closing")
        office.get_by_role("link", name=day).click()
        expect(office.locator("#missing h2")).to_have_text("3 things are missing")

        served.sign_in(cage, CASHIER)
        expect(cage.locator(".count-sheet tbody th")).to_have_text(["T2", "T3", "T10"])
        expect(cage.locator("main")).not_to_contain_text("9,000")
        cage.keyboard.type("80\n20\n\n\n\n\n\n90\n\n\n\n\n\n\n0")
        cage.reload()
        expect(cage.locator("output")).to_have_text(["9,000.00", "9,000.00", "0.00", "18,000.00"])
        for password in ("not the password", PASSWORD):
            cage.get_by_label("The second cashier").fill(CLERK.name)
            cage.get_by_label("Their password").fill(password)
            button(cage, "Sign these counts").click()
        expect(cage.locator(".notice.done")).to_have_text("3 boxes are counted: 18,000.00 in all.")

        office.reload()
        office.get_by_role("link", name="T10: Box 2 is 9,000.00 short").click()
        office.get_by_label("Why do they differ?").fill("Chips went to a friend. Police informed.")
        button(office, "Explain it").click()
        office.get_by_role("link", name=f"gaming day {day}").click()
        expect(office.locator("#missing h2")).to_have_text("Nothing is missing")
        wins = office.locator("#by-counts tbody [data-figure=win]")
        expect(wins).to_have_text(["1,000.00", "1,000.00", "−8,000.00", "−6,000.00"])
        button(office, "Sign the audited figures").click()
        expect(office.locator("#audited")).to_contain_text("with a win of −6,000.00")
        office.locator("main").get_by_role("link", name="Journal").click()
        expect(office.get_by_role("row", name="4100 Baccarat")).to_contain_text("6,000.00")
