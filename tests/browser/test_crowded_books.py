"""A console with all of it at once: fourteen chips of two kinds, a marker, a slip and terminals."""

from contextlib import closing
from dataclasses import replace
from datetime import timedelta

from playwright.sync_api import expect

from domain.application import patrons, staff, tables, trays
from domain.application.access import Actor
from domain.application.books import procedures
from domain.application.money.markers import issue_marker
from domain.application.rounds.play import Play
from domain.application.rounds.terminals import TerminalBet, place_bets
from domain.application.tables.queries import settings_of, table_state
from domain.model.book import Chair
from domain.model.marker import Tender
from domain.model.staff import Role
from domain.model.tray import Flow, Purpose
from shoe_driver.ports import port_identity
from tests.books import PRACTICE
from tests.browser.dealer import Dealer
from tests.browser.served import Served
from tests.browser.test_money import choose
from tests.pit import DEALER, SUPERVISOR

HOST, DEVICE = Actor.system(), Actor("stadium", Role.DEVICE)
RULES = (
    'name = "many"\n'
    "chips = [1, 2.5, 5, 10, 25, 50, 100, 500, 1000, 5000, 10000, 25000, 50000, 100000]"
)


def test_it_fits_and_many_bets_in_doubt_are_answered_at_once(tmp_path, new_page):
    with closing(Served(tmp_path / "casino", rules=RULES, users=(DEALER, SUPERVISOR))) as served:
        casino = served.casino
        procedures.set_practice(casino, HOST, PRACTICE)
        settings = replace(settings_of(casino, HOST, "T1")[1], terminals=40)
        tables.change_table(casino, HOST, "T1", settings, port_identity)
        staff.add_user(casino, HOST, DEVICE.name, DEVICE.role, None, ["T1"])
        dealer = Dealer(served, new_page())
        trays.count(casino, DEALER, "T1", Purpose.OPEN, {1000_00: 5000}, 0, SUPERVISOR)
        patrons.seat(casino, DEALER, "T1", Chair("1"), "88001", "Ada Wong")
        issue_marker(casino, DEALER, "T1", Chair("1"), 1_250_000_00, "1", Tender.MARKER, SUPERVISOR)
        trays.request_slip(casino, DEALER, "T1", Flow.FILL, {1000_00: 50}, "1")
        dealer.open_betting()
        round_id = table_state(casino, DEALER, "T1").round.id
        bets = [TerminalBet("1", n, f"w{n}", "player", 5000_00) for n in range(1, 41)]
        place_bets(casino, DEVICE, round_id, bets)
        dealer.bet(1, "banker", 500)
        dealer.tap("Chip 1")
        dealer.spot(2, "banker").click()
        expect(dealer.message).to_contain_text("minimum")
        dealer.assert_fits()
        dealer.tap("Slip 1 waits")
        choose(dealer, "Count for a change of shift")
        expect(dealer.dialog.locator("[data-denomination]")).to_have_count(30)
        dealer.assert_fits()

        with casino.unchecked() as context:  # as a floor does that was blind to all the bets
            round_ = Play.at(context, "T1").round
            round_.doubt_bets(round_.began - timedelta(seconds=1), context.moment)
        phone = new_page(390, 844)
        served.sign_in(phone, SUPERVISOR, f"/rounds/{round_id}/ruling")
        phone.get_by_label("Key in what is missing").check()
        for card in ("king of spades", "9 of hearts", "7 of diamonds", "king of clubs"):
            phone.get_by_role("button", name=card).click()
        phone.get_by_label("It came after: strike it").first.check()
        phone.get_by_role("button", name="Let the unanswered stand").click()
        preview = phone.locator(".preview")
        expect(preview).to_contain_text("Of 41 changes in doubt, the number struck is 1.")
        expect(preview).to_contain_text("Their wallets change by −195,000.00 in all.")
