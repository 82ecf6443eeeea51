import csv
import io
import re
from html import unescape

import pytest

from tests.domain.views.reports.books import (
    BANKER_WINS,
    PLAYER_WINS,
    buy_in,
    count,
    next_morning,
    slip,
)
from tests.pit import AUDITOR, SUPERVISOR
from tests.webadmin.visitor import text_of

DAY = "/reports?day=2026-03-01"


@pytest.fixture
def misread(pit):
    """A day of two rounds, of which this is the first. The tray is 20 short."""
    count(pit, "open", 10_000)
    buy_in(pit, 1, 640)
    slip(pit, "fill", 1500)
    played = pit.play(PLAYER_WINS, (1, "banker", 100))
    pit.play(BANKER_WINS, (1, "player", 30))
    count(pit, "shift", 10_000 - 640 + 1500 + 130 - 20)
    next_morning(pit)
    return played


def links(page):
    found = re.findall(r'<a href="(/[^"]*)"[^>]*>([^<]+)</a>', page.text.split("<main")[1])
    return [(text, unescape(address)) for address, text in found]


def test_every_figure_leads_to_what_it_was_added_up_from(site, misread):
    auditor = site(AUDITOR)
    behind = dict(links(auditor.get(f"{DAY}&by=table")))
    assert misread.id in auditor.get(behind["130.00"]).text
    assert "Buy-ins Gaming day" in auditor.read(behind["640.00"])
    assert "Fill Confirmed 1,500.00" in auditor.read(behind["1,500.00"])
    assert "110.00 130.00 0.00 0.00 −20.00" in auditor.read(behind["−20.00"])
    by_kind = dict(links(auditor.get("/reports?by=kind")))
    assert misread.id in auditor.get(by_kind["100.00"]).text
    assert misread.id not in auditor.get(by_kind["30.00"]).text
    for _, address in set(links(auditor.get("/reports?by=day&by=dealer&by=patron"))):
        assert auditor.get(address).status_code == 200, address


def test_the_entries_behind_a_figure_lead_to_their_own_pages(site, misread):
    auditor = site(AUDITOR)
    addresses = {address for _, address in links(auditor.get("/reports/trays"))}
    assert {"/slips/1", "/tables/T1/tray/2"} <= addresses
    assert {auditor.get(address).status_code for address in addresses} == {200}


def test_a_page_from_before_a_correction_cannot_sign_the_day(pit, site, misread):
    def fingerprint(reply):
        return re.search(r'name="fingerprint" value="(\w+)"', reply.text)[1]

    supervisor, address = site(SUPERVISOR), "/reports/2026-03-01/sign-off"
    seen = fingerprint(supervisor.get(DAY))
    pit.rule("correct_cards", BANKER_WINS, misread.id)
    refusal = supervisor.submit(address, fingerprint=seen)
    assert re.search("have changed.*−65.00", text_of(refusal))
    assert supervisor.submit(address, fingerprint=fingerprint(refusal)).status_code == 303


def test_a_correction_shows_beside_the_signed_figures(pit, site, misread):
    supervisor = site(SUPERVISOR)
    assert "Sign off 2026-03-01" in supervisor.read(DAY)
    assert "Sign off" not in site(AUDITOR).read(DAY)
    assert supervisor.submit("/reports/2026-03-01/sign-off").status_code == 303
    assert "already signed" in text_of(supervisor.submit("/reports/2026-03-01/sign-off"))
    pit.rule("correct_cards", BANKER_WINS, misread.id)
    page = supervisor.read(DAY)
    assert re.search(r"T1 now .* −65.00 .* As signed .* 130.00 .* Adjusted 2026-03-02 −195", page)

    def exported(of):
        text = supervisor.get(f"/reports/export?of={of}").data.decode("utf-8-sig")
        return next(csv.DictReader(io.StringIO(text)))

    assert (exported("lines")["signed_win"], exported("lines")["win"]) == ("130.00", "-65.00")
    assert exported("adjustments")["win"] == "-195.00"


def test_a_run_that_chance_does_not_explain_is_marked(pit, site):
    for _ in range(5):
        last = pit.play(PLAYER_WINS, (1, "player", 100))
    page = site(AUDITOR).get("/reports")
    assert "Outside the band After 5 rounds" in text_of(page)
    marks = re.findall(r'<a href="([^"]+)" tabindex="-1">', page.text)
    assert [last.id in site(AUDITOR).get(unescape(mark)).text for mark in marks] == [False, True]


def test_an_empty_or_a_bad_report_says_so(site):
    assert "Nothing to report" in site(AUDITOR).read("/reports")
    refused = site(AUDITOR).get("/reports?from_day=2026-03-02&to_day=2026-03-01")
    assert (refused.status_code, "Nothing can match" in refused.text) == (400, True)


def test_a_currency_without_minor_units_is_reported_whole(make_pit, site_of):
    pit = make_pit(currency="JPY")
    pit.play(PLAYER_WINS, (1, "banker", 10_000))
    assert "Win 10,000 Theo 106 " in site_of(pit)(AUDITOR).read("/reports")


@pytest.mark.parametrize("path", ["/reports", "/rounds"])
def test_a_filter_names_bets_as_the_felt_does(site, path):
    assert '<option value="dragon_seven">Dragon 7</option>' in site(AUDITOR).get(path).text
