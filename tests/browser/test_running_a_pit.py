"""An admin sets up two pits, and a supervisor runs them from a phone. Sums are worked by hand."""

from contextlib import ExitStack, closing
from copy import copy

from playwright.sync_api import expect

from domain.application.alerts.raising import raise_alert
from domain.model.alert import AlertKind
from shoe_driver.simulator.outlets import TcpOutlet
from tests.browser.dealer import Dealer, open_display
from tests.browser.served import Served
from tests.browser.test_money import choose, count
from tests.desk import BANKER_WINS
from tests.pit import ADMIN, DEALER, PASSWORD, SUPERVISOR

STAFF = f"Name;Role\r\n{DEALER.name};Dealer\r\n{SUPERVISOR.name};Supervisor\r\n"
MEMBERS = """Member No.,Name,Status,Reason
00417,Jane Doe,,
88002,陳大文,active,
88003,Richard Roe,excluded,Asked to be excluded
"""
BADGE, PIN = "7001", "4821"


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def upload(page, text, rows):
    file = {"name": "list.csv", "mimeType": "text/csv", "buffer": text.encode("utf-8-sig")}
    page.locator("[type=file]").set_input_files(file)
    button(page, "Import").click()
    expect(page.locator("#imported dd")).to_have_text([str(rows), "0", "0"])


def tap(phone, target):
    """Deliberately, and on a page that fits the screen."""
    target.wait_for()
    phone.wait_for_load_state()
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    phone.clock.fast_forward(1000)
    target.tap()


def test_two_pits_are_set_up_from_files_and_run_from_a_phone(tmp_path, new_page):
    with ExitStack() as stack:
        main = stack.enter_context(closing(Served(tmp_path / "casino", users=(ADMIN,))))
        salon = copy(main)
        salon.table, salon.encoder = "T2", main.protocol.encoder({})
        salon.outlet = stack.enter_context(closing(TcpOutlet()))
        desk, phone = new_page(), new_page(390, 844, has_touch=True, is_mobile=True)
        phone.clock.install()
        set_up(main, salon, desk)

        main.sign_in(phone, SUPERVISOR, "/patrons")
        tap(phone, phone.get_by_role("link", name="Import members"))
        upload(phone, MEMBERS, rows=3)
        phone.goto(main.url)
        tap(phone, phone.get_by_role("link", name="Main", exact=True))
        expect(phone.locator(".tile h2")).to_have_text(["T1"])

        dealer = Dealer(main, desk).open_betting()
        raise_the_minimum(dealer, phone, open_display(main, new_page()))
        turn_away(dealer, phone)
        rate_a_visit(Dealer(salon, new_page()), phone)
        clear_alerts(main, phone)


def set_up(main, salon, page):
    main.sign_in(page, ADMIN, "/admin/staff")
    page.get_by_role("link", name="Import staff").click()
    upload(page, STAFF, rows=2)
    for user in (DEALER, SUPERVISOR):
        page.goto(f"{main.url}/admin/staff/{user.name}")
        page.get_by_label("New password").fill(PASSWORD)
        button(page, "Set password").click()
        expect(page.locator(".notice.done")).to_be_visible()
    page.get_by_label("Badge number").fill(BADGE)
    page.locator("[name=pin]").fill(PIN)
    button(page, "Set the badge").click()
    expect(page.locator("#badge")).to_contain_text("They have a badge.")

    page.goto(f"{main.url}/admin/rules")
    page.get_by_label("Name").fill("House")
    button(page, "Add profile").click()
    preset = page.get_by_role("group", name="Preset 1")
    preset.get_by_label("Name").fill("Busy")
    preset.get_by_label("Main minimum").fill("100")
    button(page, "Save").first.click()
    expect(page.locator(".notice.done")).to_contain_text("The rules are saved")

    page.goto(f"{main.url}/admin/tables/T1")
    page.locator("[name=rules]").select_option("House")
    page.locator("[name=pit]").fill("Main")
    button(page, "Save").click()
    expect(page.locator(".notice.done")).to_be_visible()
    page.goto(f"{main.url}/admin/tables")
    for name, text in {"name": "T2", "port": salon.outlet.url, "pit": "Salon"}.items():
        page.locator(f"input[name={name}]").fill(text)
    page.get_by_label("Bets are not keyed").check()
    button(page, "Add table").click()
    expect(page.locator(".notice.done")).to_be_visible()
    button(page, "Sign out").click()
    expect(button(page, "Sign in")).to_be_visible()


def swipe(dealer, number, seat):
    dealer.page.keyboard.type(f";{number}?\n")
    dealer.touch(button(dealer.dialog.locator(f'[data-seat="{seat}"]'), "Sits here"))


def raise_the_minimum(dealer, phone, display):
    swipe(dealer, "00417", seat=1)
    expect(dealer.page.locator("#seat-1")).to_contain_text("Jane Doe")
    expect(phone.locator(".tile")).to_contain_text("1 of 7 seats")
    tap(phone, phone.get_by_role("link", name="Limits 5–10,000"))
    tap(phone, phone.get_by_label("Busy"))
    tap(phone, button(phone, "Set limits"))
    expect(phone.locator("#limits-kept")).to_contain_text("Seat 1 (Jane Doe): 5")
    expect(display.locator(".next-limits")).to_contain_text("100–10,000")

    dealer.bet(2, "player", 25)  # the open round keeps its limits
    dealer.served.deal(BANKER_WINS)
    expect(dealer.prompt).to_contain_text("Banker wins")
    dealer.next_round()
    expect(display.locator(".next-limits")).to_have_count(0)
    expect(display.locator(".display-side")).to_contain_text("100")
    dealer.bet(1, "banker", 25)
    dealer.touch(dealer.spot(3, "banker"))
    expect(dealer.page.get_by_text("minimum of 100").first).to_be_visible()
    expect(dealer.stake(3, "banker")).to_have_count(0)
    dealer.press("Escape")


def turn_away(dealer, phone):
    swipe(dealer, "88003", seat=5)
    expect(dealer.page.get_by_text("Call the supervisor.").first).to_be_visible()
    for secret in ("Roe", "exclu"):
        expect(dealer.page.locator("body")).not_to_contain_text(secret)
    tap(phone, phone.get_by_role("link", name="Floor", exact=True))
    expect(phone.locator(".tile.attention h2")).to_have_text(["T1"])
    expect(phone.locator(".tile")).to_have_count(1)  # it remembers the pit
    tap(phone, phone.locator("nav a[href='/alerts']"))
    alert = phone.get_by_role("row").filter(has_text="was refused at seat 5")
    tap(phone, alert.get_by_role("link", name="Richard Roe (88003)"))
    expect(phone.locator("#standing")).to_contain_text("Asked to be excluded")


def rate_a_visit(dealer, phone):
    def sign_count(hundreds, total):
        count(dealer, {"100 ×": hundreds}, total)
        dealer.page.locator("dialog[open] [name=name]").fill(BADGE)
        dealer.dialog.get_by_label("PIN").fill(PIN)
        dealer.touch(button(dealer.dialog, "Sign"))
        expect(dealer.message).to_contain_text(f"Counted {total}")

    dealer.tap("Open table")
    sign_count("100", "10,000.00")
    dealer.open_betting()
    phone.goto(dealer.served.url)
    tap(phone, phone.get_by_role("link", name="Salon"))
    expect(phone.locator(".tile h2")).to_have_text(["T2"])
    tap(phone, phone.locator(".tile").get_by_role("link", name="Ratings"))
    phone.get_by_label("Member number").fill("88002")
    tap(phone, button(phone, "Seat 3"))
    tap(phone, button(phone, "Yes, seat them"))
    tap(phone, button(phone.get_by_role("region", name="Seat 3"), "250"))
    expect(phone.locator(".notice.done")).to_have_text("Seat 3 is rated at 250.")

    dealer.tap("Buy-in")
    choose(dealer, "Seat 3 buys in for 1,000")
    expect(dealer.message).to_contain_text("Seat 3 bought in for 1,000.00")
    dealer.served.deal(BANKER_WINS)
    expect(dealer.prompt).to_contain_text("Banker wins")
    dealer.next_round()
    dealer.served.deal(BANKER_WINS)
    expect(dealer.prompt).to_contain_text("Banker wins")
    dealer.press("a")
    dealer.dialog.get_by_label("Stake").fill("1275")
    expect(dealer.page.locator("#payouts")).to_contain_text("1,211.25")
    dealer.press("Escape")

    tap(phone, phone.get_by_role("link", name="Chips, another amount, or leave"))
    phone.get_by_label("Chips out").fill("700")
    visit = phone.url
    tap(phone, button(phone, "Save and leave"))
    expect(phone.locator(".notice.done")).to_contain_text("Seat 3 has left")
    phone.goto(visit)
    # Theo is 250 x 2 rounds x 1.1465%.
    figures = ["2", "250.00", "1,000.00", "+300.00", "5.73"]
    expect(phone.locator("#figures dd")).to_have_text(figures)

    dealer.tap("Tray")
    choose(dealer, "Count and close")
    sign_count("93", "9,300.00")
    phone.goto(f"{dealer.served.url}/tables/T2")
    expect(phone.locator("#counted-win")).to_have_text("+300.00, hold 30.0%")


def clear_alerts(served, phone):
    with served.casino.unchecked() as context:
        for number in range(200):
            raise_alert(context, AlertKind.LARGE_PAYOUT, f"Payout {number}", "T1")
    phone.goto(f"{served.url}/alerts?kind=large_payout&pit=Main")
    expect(phone.locator("#open tbody tr:visible")).to_have_count(1)
    tap(phone, phone.get_by_label("Tick all shown"))
    phone.get_by_label("Note for the ticked alerts").fill("A high roller's evening")
    tap(phone, button(phone, "Close ticked"))
    expect(phone.locator(".notice.done")).to_have_text("200 alerts are closed.")
    expect(phone.get_by_role("heading", name="No open alert matches")).to_be_visible()
    phone.goto(f"{served.url}/alerts?pit=")
    # The rest are still open. One dealer took both tables, and gave both shoes one batch number.
    for text in ("is excluded", "still the dealer at T1", "B-1"):
        expect(phone.locator("#open")).to_contain_text(text)
