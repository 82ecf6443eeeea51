"""The pages of supervisors and auditors."""

import re
from html import unescape

import pytest

from domain.application import staff, tables
from domain.application.access import Actor
from domain.application.rounds import dealing, review
from domain.game.drawing import Side
from domain.model.staff import Role
from domain.model.table import Settings
from shoe_driver.ports import port_identity
from tests.pit import ADMIN, AUDITOR, DEALER, SUPERVISOR
from tests.webadmin.visitor import text_of

PLAYER_NINE, BANKER_EIGHT = "9H KS QD 5C", "KH 8S QD KC"


def add_table(pit, name):
    tables.add_table(pit.casino, ADMIN, name, Settings(pit.reader, "standard"), port_identity)


def link(page, label):
    return unescape(re.search(rf'href="([^"]+)"[^>]*>\s*{label}\s*<', page.text)[1])


def cards_on_stage(page):
    stage = page.text.partition('class="hands"')[2].partition("stage-sentence")[0]
    return re.findall(r'aria-label="(\w+ of \w+|Face-down card)', stage)


def test_the_floor_shows_the_money_at_stake_and_the_days_win(pit, site):
    pit.play(PLAYER_NINE, (1, "banker", 100), (2, "player", 30))
    pit.next_round()
    pit.bet(1, "banker", 250)
    floor = site(SUPERVISOR).read("/")
    assert "T1 dealer Connected" in floor
    assert "Shoe 1 · round 2" in floor
    assert "At stake 250 Win today +70.00" in floor
    assert "Win today" not in site(DEALER).read("/")
    pit.wait(24 * 3600)
    assert "Win today 0.00" in site(SUPERVISOR).read("/")


def test_a_table_that_needs_a_person_comes_first_on_a_large_floor(pit, site):
    for number in range(1, 31):
        add_table(pit, f"A{number}")
    supervisor = site(SUPERVISOR)

    def tiles(url):
        return re.findall(r'<article id="table-(\w+)"', supervisor.get(url).text)

    assert tiles("/")[:3] == ["A1", "A2", "A3"]
    assert tiles("/?page=2")[-1] == "T1"
    dealing.call_supervisor(pit.casino, DEALER, "T1")
    assert tiles("/")[0] == "T1"
    assert len({*tiles("/"), *tiles("/?page=2")}) == 31


def test_three_hands_ago_is_two_clicks_from_the_floor(pit, site):
    played = [pit.play(PLAYER_NINE) for _ in range(5)]
    pit.next_round()
    pit.bet(1, "tie", 5)
    supervisor = site(SUPERVISOR)
    table = supervisor.get(link(supervisor.get("/"), "T1"))
    assert link(table, "3 hands ago") == f"/rounds/{played[-3].id}"


def test_filters_stay_in_the_links_to_further_pages_and_exports(pit, site):
    for _ in range(51):
        pit.deal(PLAYER_NINE)
    pit.deal(BANKER_EIGHT)
    auditor = site(AUDITOR)
    first = auditor.get("/rounds?winner=player&seat=")
    assert first.text.count('<tr id="round-') == 50
    assert auditor.get(link(first, "Older")).text.count('<tr id="round-') == 1
    assert auditor.get(link(first, "JSON Lines")).text.count("\n") == 51


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("/rounds?day=yesterday", 400, "not a day"),
        ("/rounds?min_stake=1e9", 400, "not an amount"),
        ("/rounds?shoe=99999999999999999999", 400, "whole number"),
        ("/rounds?after=x", 400, "mark of a page"),
        ("/nowhere", 404, "no page at this address"),
        ("/rounds/x", 404, "no round"),
        ("/tables/T9", 404, "no table"),
        ("/tables/T1/shoes/7", 404, "no shoe 7"),
        ("/log?kind=gossip", 400, "must be one of"),
        ("/alerts?before=-1", 400, "whole number"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(site, url, status, cause):
    page = site(AUDITOR).get(url)
    assert page.status_code == status
    assert cause in text_of(page)


def test_a_rounds_page_explains_its_cards_and_its_money(pit, site):
    played = pit.play("2H 3D 2C 2S 4H 4D", (3, "banker", 125))
    page = site(AUDITOR).read(f"/rounds/{played.id}")
    assert "Banker wins 9 to 8" in page
    assert "Banker has 5, Player drew a 4: Banker draws" in page
    assert "6.25 +118.75" in page
    assert re.search(r"21:00:00\.\d{3} Player's first card is 2♥\. Raw frame 05 ", page)


def test_stepping_shows_the_table_as_it_then_stood(pit, site):
    played, auditor = pit.play(PLAYER_NINE, (1, "tie", 5)), site(AUDITOR)
    page, seen = auditor.get(f"/rounds/{played.id}?step=1"), []
    assert "with 0.00 staked" in text_of(page)
    while seen[-1:] != [["9 of hearts", "Queen of diamonds", "King of spades", "5 of clubs"]]:
        page = auditor.get(unescape(re.search('id="step-forward"[^>]*href="([^"]+)', page.text)[1]))
        seen.append(cards_on_stage(page))
        assert len(seen) < 12
    assert seen[-4:-2] == [["9 of hearts"], ["9 of hearts", "King of spades"]]
    assert "with 5.00 staked" in text_of(page)


def test_a_correction_shows_before_and_after_and_who_approved(pit, site):
    played = pit.play(PLAYER_NINE, (1, "player", 100))
    pit.rule("correct_cards", BANKER_EIGHT, round_id=played.id)
    auditor = site(AUDITOR)
    page = auditor.get(f"/rounds/{played.id}")
    assert re.search("Before .* Player wins 9 to 5 .* After .* Banker wins 8 to 0", text_of(page))
    assert "+100.00 −100.00 Collect 200.00" in text_of(page)
    assert "8 of spades, keyed by hand" in page.text
    steps = [auditor.read(f"/rounds/{played.id}?step={step}") for step in range(9, 13)]
    assert any(re.search(r"Step \d+ of [^A-Z]+UTC Open .* taken back", step) for step in steps)
    assert "Seen on video" in auditor.read("/log?kind=correction&dealer=dealer&approver=supervisor")
    assert "No event matches" in auditor.read("/log?approver=manager")


def test_an_auditor_adds_a_note_and_marks_the_round_reviewed(pit, site):
    url, auditor = f"/rounds/{pit.play(PLAYER_NINE).id}", site(AUDITOR)
    assert "Give a note" in text_of(auditor.submit(f"{url}/notes", note=" "))
    auditor.submit(f"{url}/notes", note="Matches camera 4")
    auditor.submit(f"{url}/reviewed")
    page = site(SUPERVISOR).read(url)
    assert "auditor Matches camera 4" in page
    assert "Reviewed by auditor" in page


def test_a_shoes_page_accounts_for_every_card(make_pit, site_of):
    pit = make_pit("barcode")
    dealing.new_shoe(pit.casino, DEALER, "T1", "B-17")
    pit.draw("2D 7C 7D")
    pit.play(PLAYER_NINE)
    pit.next_round()
    pit.draw("3H")
    page = site_of(pit)(AUDITOR).read("/tables/T1/shoes/1")
    assert "Dealt 5 Burned 3 Extra 0 Left 408 In all 416" in page
    assert "♦ 0 1 0 0 0 0 1 0 0 0 0 1 0" in page
    assert "7 of clubs" not in site_of(pit)(DEALER).get("/tables/T1/shoes/1").text


def test_a_supervisor_acknowledges_an_alert_and_closes_it_with_a_note(pit, site):
    dealing.call_supervisor(pit.casino, DEALER, "T1")
    url, supervisor = f"/alerts/{pit.alerts[0].id}", site(SUPERVISOR)
    assert "Alerts 1 " in supervisor.read("/rounds")
    supervisor.submit(f"{url}/acknowledge")
    assert "acknowledged by supervisor" in supervisor.read("/alerts")
    assert supervisor.submit(f"{url}/close", note="").status_code == 400
    supervisor.submit(f"{url}/close", note="Chips changed")
    assert re.search("No open alerts .* supervisor Chips changed", supervisor.read("/alerts"))
    assert supervisor.submit(f"{url}/close", note="Again").status_code == 409


def test_a_supervisor_turns_manual_entry_on_with_a_reason_and_off(pit, site):
    url, supervisor = "/tables/T1/manual-entry", site(SUPERVISOR)
    assert "Give a reason" in text_of(supervisor.submit(url, allowed="yes"))
    supervisor.submit(url, allowed="yes", reason="Reader jammed")
    assert pit.view.manual_entry
    supervisor.submit(url, allowed="no")
    assert not pit.view.manual_entry


def test_whatever_was_typed_stays_text_on_every_page(pit, site):
    typed = '<i x="1">\'{{7*7}}#?%'
    name = "%3Ci%20x%3D%221%22%3E'%7B%7B7*7%7D%7D%23%3F%25"
    staff.add_user(pit.casino, ADMIN, typed, Role.SUPERVISOR, None)
    person = Actor(typed, Role.SUPERVISOR)
    add_table(pit, typed)
    tables.save_profile(pit.casino, ADMIN, typed, 'seats = ["<i x"]')
    staff.add_token(pit.casino, ADMIN, typed, typed)
    staff.add_display_link(pit.casino, ADMIN, typed, typed)
    dealing.sign_in(pit.casino, person, typed)
    dealing.new_shoe(pit.casino, person, typed, typed)
    dealing.call_supervisor(pit.casino, person, typed, typed)
    played = pit.play(PLAYER_NINE)
    pit.rule("void", round_id=played.id, approver=person, reason=typed)
    review.add_note(pit.casino, person, played.id, typed)
    visitor = site(person)
    visitor.submit(f"/alerts/{pit.alerts[-1].id}/close", note=typed)
    for url in (
        *("/", "/log", "/alerts", f"/rounds?dealer={name}&seat={name}", f"/rounds/{played.id}"),
        *(f"/tables/{name}", f"/tables/{name}/shoes/1"),
        *(
            f"/admin/{kind}{one}"
            for kind in ("staff", "tables", "rules")
            for one in ("", f"/{name}")
        ),
    ):
        for viewer in (visitor, site(ADMIN)):
            page = viewer.get(url)
            assert page.status_code == 200, url
            assert "<i x" not in page.text, url
            assert typed in unescape(page.text), url


def test_no_page_or_stream_depends_on_a_concealed_face(make_pit, site_of):
    """Two tables are dealt different hands. Until the turn, nothing may tell them apart."""

    def everything_shown(pit, site, round_id):
        visitor, shown = site(SUPERVISOR), {}
        steps = [f"/rounds/{round_id}?step={step}" for step in range(1, 14)]
        for url in ("/", "/rounds", "/tables/T1", "/tables/T1/shoes/1", "/log", "/alerts", *steps):
            shown[url] = visitor.get(url).text
        for url in ("/stream", "/tables/T1/stream", "/alerts/stream"):
            with visitor.watch(url) as stream:
                shown[url] = stream.until("html")
        varying = r'(csrf.token" \w+=)"[^"]+"|\d\d:\d\d:\d\d(\.\d+)?'
        return {url: re.sub(varying, "", html) for url, html in shown.items()}

    before, after = [], []
    for cards in (PLAYER_NINE, "2H 3D 2C 2S 4H 4D"):
        pit = make_pit(rules='reveal = "when_turned"')
        site, round_id = site_of(pit), pit.play(cards, (1, "banker", 100)).id
        before.append(everything_shown(pit, site, round_id))
        dealing.turn(pit.casino, DEALER, round_id, Side.PLAYER)
        after.append(site(SUPERVISOR).get(f"/rounds/{round_id}"))
    assert before[0] == before[1]
    assert cards_on_stage(after[0]) == ["9 of hearts", "Queen of diamonds", *["Face-down card"] * 2]
    assert "K♠" not in after[0].text
