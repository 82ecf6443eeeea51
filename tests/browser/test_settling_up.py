"""Approvals, debts and doubts on real screens: each asks for the right chips, once."""

from contextlib import closing

from playwright.sync_api import expect

from domain.application import patrons, staff, trays
from domain.application.access import Actor
from domain.application.rounds import betting
from domain.application.rounds.play import Play
from domain.clock import MICROSECOND
from domain.game.drawing import Place
from domain.model.book import Chair, Spot
from domain.model.situation import Situation
from domain.model.table import Table
from domain.model.tray import Purpose
from domain.views.directory import get_by_name
from tests.browser.dealer import Dealer
from tests.browser.served import Served
from tests.pit import DEALER, PASSWORD, RELIEF, SUPERVISOR

BANKER_NINE = "KS 9H 7D KC"


def round_id(dealer):
    return dealer.page.locator("#state").get_attribute("data-round")


def correct_a_stake(dealer, index, stake):
    dealer.press_when_answered("f Enter")
    dealer.dialog.get_by_label("Correct the bets").check()
    dealer.dialog.get_by_label("Stake").nth(index).fill(stake)
    dealer.dialog.get_by_label("Reason").fill("More chips than were entered")
    dealer.approve()
    expect(dealer.dialog).to_have_count(0)


def test_an_approval_is_asked_anew_when_another_has_changed_the_stake(served, new_page):
    staff.add_user(served.casino, Actor.system(), RELIEF.name, RELIEF.role, PASSWORD)
    dealer = Dealer(served, new_page()).open_betting()
    dealer.bet("1", "tie", 500)
    dealer.tap("Chip 1,000")
    dealer.touch(dealer.spot("1", "tie"))
    dealer.tap("Supervisor approves")
    expect(dealer.dialog).to_contain_text("1,500 is over")
    ticket = betting.Ticket(RELIEF, round_id(dealer), "by a token")
    betting.place(served.casino, ticket, Spot("1", "tie"), 500_00)
    dealer.approve()
    expect(dealer.dialog).to_contain_text("nothing was approved. Seat 1: 2,000 is over")
    expect(dealer.stake("1", "tie")).to_have_text("1,000")
    dealer.approve()
    expect(dealer.stake("1", "tie")).to_have_text("2,000")
    expect(dealer.page.locator("#seat-1 .entered-by")).to_have_text("By relief")
    dealer.assert_fits()

    dealer.tap("No more bets", "Reopen bets")
    dealer.bet("2", "player", 25)
    elsewhere = new_page()
    served.sign_in(elsewhere, RELIEF, f"/rounds/{round_id(dealer)}")
    expect(elsewhere.get_by_text("Entered by relief")).to_be_visible()
    token = elsewhere.locator("meta[name=csrf-token]").get_attribute("content")
    reply = elsewhere.request.post(
        f"{served.url}/api/v1/rounds/{round_id(dealer)}/bets/remove",
        data={"key": "k", "seat": "2", "kind": "player"},
        headers={"X-CSRFToken": token},
    )
    assert (reply.status, "not signed in at T1" in reply.text()) == (403, True)


def test_what_corrections_leave_owing_shows_everywhere_until_it_is_cleared(served, new_page):
    dealer = Dealer(served, new_page()).open_betting()
    trays.count(served.casino, DEALER, "T1", Purpose.OPEN, {100_00: 100}, 0, SUPERVISOR)
    dealer.bet("1", "player", 100)
    dealer.bet("2", "banker", 100)
    served.deal(BANKER_NINE)
    expect(dealer.money("pay", "2")).to_have_text("95")
    corrected = round_id(dealer)
    correct_a_stake(dealer, 0, "500")
    correct_a_stake(dealer, 1, "200")
    expect(dealer.money("collect", "1")).to_have_text("400")
    expect(dealer.money("owe", "2")).to_have_text("95")
    dealer.assert_fits()

    second, pit = new_page(), new_page(390, 844)
    served.sign_in(second, DEALER, "/tables/T1/console")
    served.sign_in(pit, SUPERVISOR)
    expect(pit.locator("#table-T1")).to_contain_text("Not settled up")
    dealer.tap("Round 1: settle up")
    expect(dealer.dialog.locator(".money-row b")).to_have_text(
        ["Seat 1: collect 400", "Seat 2: pay 95"]
    )
    dealer.assert_fits()
    dealer.tap("Paid")
    expect(second.locator('.pay-row.owe [data-seat="2"]')).to_have_text("95 settled by dealer")
    dealer.tap("Close", "Tray", "Count and close the table")
    expect(dealer.dialog.locator("#unsettled")).to_contain_text("collect 400.00 at seat 1")
    dealer.assert_fits()

    pit.goto(f"{served.url}/tables/T1/tray")
    pit.get_by_role("link", name="Settle up").click()
    pit.get_by_text("Write it off").click()
    pit.get_by_label("Why will these chips not move?").fill("The patron has left")
    pit.get_by_label("Dealer or supervisor").fill(DEALER.name)
    pit.get_by_label("Their password").fill(PASSWORD)
    pit.get_by_role("button", name="Write off").click()
    expect(pit.get_by_text("Everything is settled up")).to_be_visible()
    expect(second.locator("#do-settle-up")).to_have_count(0)
    pit.goto(f"{served.url}/rounds/{corrected}")
    expect(pit.locator("#debts")).to_contain_text("Written off by supervisor and dealer")


def test_a_merge_is_confirmed_by_name_and_can_be_undone(served, new_page):
    dealer = Dealer(served, new_page())
    member = patrons.seat(served.casino, DEALER, "T1", Chair("1"), "88001", "Member One")
    patrons.seat(served.casino, DEALER, "T1", Chair("2"))
    dealer.tap("Patrons")
    dealer.touch(dealer.dialog.locator('[data-seat="2"] [data-money=name]'))
    dealer.dialog.get_by_label("Member number").fill("88001")
    dealer.tap("Done")
    expect(dealer.dialog).to_contain_text("88001 is Member One")
    dealer.tap("Yes, it is")
    expect(dealer.page.locator("#seat-2 .seat-name")).to_contain_text("Member One")

    pit = new_page(390, 844)
    served.sign_in(pit, SUPERVISOR, f"/patrons/{member}")
    pit.get_by_text("Patrons who were recognised as this one").click()
    pit.get_by_role("button", name="That was somebody else").click()
    expect(dealer.page.locator("#seat-2 .seat-name")).to_have_text("Anonymous")
    pit.get_by_text("Name this patron").click()
    pit.get_by_label("Member number").fill("88001")
    pit.get_by_role("button", name="Save").click()
    expect(pit.locator("#merge")).to_contain_text("88001 is Member One")
    pit.get_by_role("button", name="Yes, it is that member").click()
    expect(pit.locator("h1")).to_contain_text("Member One")


def test_a_member_is_seated_by_number_once_their_name_is_confirmed(served, new_page):
    dealer = Dealer(served, new_page())
    patrons.seat(served.casino, DEALER, "T1", Chair("1"), "88001", "Member One")
    dealer.tap("Patrons")
    dealer.touch(dealer.dialog.locator('[data-seat="2"] [data-money=seat]'))
    dealer.dialog.get_by_label("Member number").fill("88001")
    dealer.tap("Done")
    expect(dealer.dialog).to_contain_text("88001 is Member One, who is in seat 1 already.")
    expect(dealer.page.locator("#seat-2")).not_to_contain_text("Member One")
    dealer.tap("Yes, it is")
    expect(dealer.page.locator("#seat-2 .seat-name")).to_contain_text("Member One")


def test_a_bet_in_doubt_is_answered_on_a_phone_and_a_void_names_its_cards(tmp_path, new_page):
    with closing(Served(tmp_path / "casino", "beetek", users=(DEALER, SUPERVISOR))) as served:
        dealer = Dealer(served, new_page()).open_betting()
        dealer.bet("1", "player", 25)
        dealer.bet("3", "banker", 500)
        with served.casino.unchecked() as context:  # as a floor does that was blind to the last bet
            play = Play(context, get_by_name(context.tx, Table, "T1"))
            play.round.doubt_bets(play.round.book.last_change_at - MICROSECOND, context.moment)
        expect(dealer.page.locator("#held-round")).to_contain_text("seat 3, Banker 500.00")

        phone = new_page(390, 844)
        served.sign_in(phone, SUPERVISOR, f"/rounds/{round_id(dealer)}/ruling")
        phone.get_by_label("Key in what is missing").check()
        for side, place in (("Player", "P1"), ("Banker", "B1")):
            word = phone.locator(".places").get_by_text(side, exact=True).bounding_box()
            card = phone.locator(f"[data-place={place}]").bounding_box()
            assert card["y"] < word["y"] < card["y"] + card["height"]
        for card in ("king of spades", "9 of hearts", "7 of diamonds", "king of clubs"):
            phone.get_by_role("button", name=card).click()
        expect(phone.locator("[data-place][aria-current]")).to_have_attribute("data-place", "B2")
        phone.get_by_label("It came after: strike it").check()
        expect(phone.locator(".preview")).to_contain_text("Struck: seat 3, Banker 500.00")
        expect(phone.locator(".preview td")).to_have_text(["Take 25", "Return 500"])
        phone.get_by_label("Reason").fill("Seen on video")
        phone.get_by_role("button", name="Confirm").click()
        dealer.tap("Review the proposal", "Agree")
        expect(dealer.money("take", "1")).to_have_text("25")
        expect(dealer.money("pay", "3")).to_have_count(0)
        expect(dealer.page.locator("#pay-3")).to_have_text("Return 500 on Banker: too late")

        dealer.press_when_answered("f Enter")
        dealer.dialog.get_by_label("Void the round").check()
        dealer.press("5 s")
        dealer.assert_fits()
        dealer.dialog.get_by_label("Reason").fill("A misdeal")
        dealer.tap("Send to the pit instead")
        phone.get_by_label("Reason to decline it").fill("The deal was good")
        phone.get_by_role("button", name="Decline").click()
        dealer.tap("Round 1: supervisor declined your proposal")
        expect(dealer.dialog.locator("#declined")).to_contain_text("The deal was good")
        dealer.dialog.get_by_label("Void the round").check()
        dealer.press("5 s")
        dealer.dialog.get_by_label("Reason").fill("A misdeal after all")
        dealer.approve()
        expect(dealer.prompt).to_contain_text("Round void")
        with served.casino.store.read() as cache:
            assert (
                Situation(cache, get_by_name(cache, Table, "T1")).round.deal.layout[Place.P1].code
                == "5S"
            )
