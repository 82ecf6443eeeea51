from contextlib import closing
from itertools import islice

from playwright.sync_api import expect

from domain.application import patrons
from domain.application.rounds import betting, dealing
from domain.application.tables.queries import table_state
from domain.model.book import Chair, Spot
from tests.browser.served import Served
from tests.pit import DEALER
from tests.waiting import eventually
from tests.watch import EYE, player_naturals


def bet_on_player_and_win(served, hands):
    casino = served.casino
    dealing.sign_in(casino, DEALER, served.table)
    patrons.seat(casino, DEALER, served.table, Chair("3"), "88001", "Ada Wong")
    eventually(lambda: table_state(casino, DEALER, served.table).link.state == "live")
    for cards in hands:
        ticket = betting.Ticket(DEALER, dealing.next_round(casino, DEALER, served.table), "bet")
        betting.place(casino, ticket, Spot("3", "player"), 50_000)
        served.deal(cards)
        eventually(lambda: table_state(casino, DEALER, served.table).round.status == "settled")


def test_from_the_alert_to_a_case_whose_pack_verifies(new_page, sabot, tmp_path):
    with closing(Served(tmp_path / "casino", users=(DEALER, EYE))) as served:
        page = new_page()
        served.sign_in(page, EYE, "/alerts")
        bet_on_player_and_win(served, islice(player_naturals(), 12))
        page.get_by_role("link", name="See the finding").click(timeout=60_000)
        expect(page.get_by_text("At T1 now")).to_be_visible()
        expect(page.get_by_role("img", name="Times on the right side")).to_be_visible()
        page.get_by_role("button", name="Open a case").click()
        page.get_by_label("Note").fill("The dealer lifts the first card")
        page.get_by_role("button", name="Add the note").click()
        page.get_by_role("combobox", name="Status").select_option("confirmed")
        page.get_by_label("Reason").fill("Seen on video")
        page.get_by_role("button", name="Change the status").click()
        expect(page.locator("#status")).to_have_text("Confirmed")
        with page.expect_download() as download:
            page.get_by_role("link", name="Evidence pack").click()
        download.value.save_as(pack := tmp_path / "pack.html")
        key = page.request.get(f"{served.url}/integrity/public-key.pem").text()
    (tmp_path / "key.pem").write_text(key)
    sabot("verify", "--pack", pack, "--public-key", tmp_path / "key.pem")
    page.goto(pack.as_uri())
    expect(page.get_by_role("heading", name="Ada Wong: Knows the first card")).to_be_visible()
    expect(page.get_by_text("eye noted: The dealer lifts the first card")).to_be_visible()
