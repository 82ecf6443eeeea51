"""A house's own side bet goes everywhere that a built-in one does."""

import json

import pytest

from domain.application import staff, tables
from domain.application.rounds import betting
from domain.errors import LateBet, OutsideLimits
from domain.model.book import Spot
from tests.desk import BANKER_WINS, Desk
from tests.pit import ADMIN, AUDITOR, DEALER, SUPERVISOR

RULES = """name = "own"
[side_bets.ox_six]
label = "Ox <6>"
min = 5
max = 500
lines = [{ pays = 40, winner = "player", player_total = 6, player_cards = 3 }]
"""
OX = "2 4 2 K 2 K"  # Player draws to 6, and Banker to 4


@pytest.fixture
def pit(make_pit):
    return make_pit(rules=RULES)


def test_it_is_paid_named_reported_and_verified(make_pit, site_of, sabot, database_url):
    pit = make_pit(rules=RULES, database_url=database_url)
    patron = Desk(pit).open().seat(1, "88001")
    won = pit.play(OX, (1, "ox_six", 10))
    pit.play(BANKER_WINS, (1, "ox_six", 30))
    assert (won.bets[0].net, won.bets[0].working) == (400_00, "Ox <6>: 10.00 at 40 to 1 = 400.00")

    site, link = site_of(pit), staff.add_display_link(pit.casino, ADMIN, pit.table)
    pages = (
        f"/rounds/{won.id}",
        f"/patrons/{patron}",
        "/reports?by=kind&kind=ox_six",
        "/admin/rules/own",
    )
    for address in (*pages, "/rounds?kind=ox_six", "/tables/T1/console", f"/display/{link}"):
        page = site(DEALER if "console" in address else SUPERVISOR).get(address)
        assert (page.status_code, "Ox &lt;6&gt;" in page.text, "<6>" in page.text) == (
            200,
            True,
            False,
        ), address
    assert "dealer entered: seat 1, Ox <6> 10.00." in site(AUDITOR).read(pages[0])

    said = sabot("report", "--data", pit.folder, "--by", "kind", "--format", "jsonl").stdout
    (line,) = map(json.loads, said.splitlines())
    assert [line[name] for name in ("kind", "win", "theo")] == ["ox_six", "-370.00", "4.14"]
    assert sabot("export", "--data", pit.folder, "--kind", "ox_six").stdout.count("\n") == 2
    sabot("verify", "--deep", "--data", pit.folder)


def test_its_limits_are_named_by_its_label(pit):
    pit.next_round()
    with pytest.raises(OutsideLimits, match="over the maximum of 500 on Ox <6>"):
        pit.bet(1, "ox_six", 505)


def test_a_rounds_story_words_its_removal_and_a_late_one(pit, site):
    round_id = pit.next_round()
    pit.bet(1, "ox_six", 10)
    betting.change(pit.casino, pit.ticket(), Spot("1", "ox_six"), 0)
    pit.draw("KS")
    with pytest.raises(LateBet):
        pit.bet(2, "ox_six", 25)
    story = site(AUDITOR).read(f"/rounds/{round_id}")
    assert "dealer changed the bets: seat 1, Ox <6> 10.00 removed." in story
    assert "was refused: 25.00 on Ox <6> at seat 2." in story


def test_a_round_keeps_the_definition_that_it_opened_with(pit, site, sabot):
    first = pit.next_round()
    pit.bet(1, "ox_six", 10)
    tables.save_profile(
        pit.casino, ADMIN, "own", RULES.replace("40", "30").replace("Ox <6>", "Bull")
    )
    pit.deal(BANKER_WINS)
    assert pit.play(OX, (1, "ox_six", 10)).bets[0].net == 300_00
    tables.save_profile(pit.casino, ADMIN, "own", "decks = 8")
    corrected = pit.rule("correct_cards", OX, round_id=first)
    assert (corrected.bets[0].label, corrected.bets[0].net) == ("Ox <6>", 400_00)
    assert "Bull / Ox <6>" in site(AUDITOR).read("/reports?by=kind")
    sabot("verify", "--deep", "--data", pit.folder)


def test_a_simulation_bets_on_it(sabot, tmp_path):
    (tmp_path / "own.toml").write_text(RULES)
    options = "--rules", tmp_path / "own.toml", "--rounds", 60, "--seed", 1
    assert "Ox <6>" in sabot("simulate", "--data", tmp_path / "casino", *options).stdout
