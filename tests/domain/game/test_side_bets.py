"""A house's own side bets. The edges of the manual's examples were counted apart from Sabot."""

import re
from pathlib import Path

import pytest

from domain.errors import BadValue
from domain.game.money import Currency
from domain.game.odds import exact_odds
from domain.game.outcome import Outcome
from domain.game.paytable import pay
from domain.game.rules_file import parse_rules, rules_text
from domain.game.stored_rules import stored_rules
from tests.pit import hand

MANUAL = (Path(__file__).parents[3] / "docs" / "rules.md").read_text(encoding="utf-8")
EXAMPLES = re.search(r"```toml\n(\[side_bets.*?)```", MANUAL, re.DOTALL)[1]
EDGES = {
    "ox_six": "10.3376",
    "tiger_tie": "11.4952",
    "egalite_seven": "6.3899",
    "super_lucky_seven": "14.8343",
}


def bet(lines, more=""):
    return f"[side_bets.own]\nlines = [{lines}]\n{more}"


def net(lines, cards):
    return pay(parse_rules(bet(lines)), Currency("USD", 2), "own", 100, Outcome.of(hand(cards))).net


def test_the_manuals_examples_have_their_edges():
    found = exact_odds(parse_rules(EXAMPLES), 8).bets
    assert {kind: f"{float(found[kind].house_edge) * 100:.4f}" for kind in EDGES} == EDGES
    assert all(edge in MANUAL for edge in EDGES.values())


def test_a_built_in_bet_written_as_lines_has_its_published_edge():
    natural = '{ pays = 1, winner = "player", natural = true }, '
    natural += '{ pays = 0, winner = "tie", natural = true }'
    margins = zip((30, 10, 6, 4, 2, 1), range(9, 3, -1), strict=True)
    lines = "".join(f', {{ pays = {p}, winner = "player", margin = {m} }}' for p, m in margins)
    edge = exact_odds(parse_rules(bet(natural + lines)), 8).bets["own"].house_edge
    assert f"{float(edge):.4%}" == "2.6517%"


@pytest.mark.parametrize(
    ("condition", "wins", "loses"),
    [
        ('winner = ["tie", "player"]', "7 7 K Q", "K 9 7 K"),
        ("player_total = 7", "K 9 7 K", "9 K K 7"),
        ("banker_total = [0, 7]", "9 K K 7", "K 9 7 K"),
        ("player_cards = 3", "2 4 3 3 K", "K 2 6 3 4"),
        ("banker_cards = 3", "K 2 6 3 4", "2 4 3 3 K"),
        ("cards = [4, 6]", "2 2 3 3 4 5", "K 2 6 3 4"),
        ("margin = 2", "K 9 7 K", "K 9 6 K"),
        ("natural = true", "K 9 7 K", "K 2 6 3 4"),
        ("natural = false", "7 7 K Q", "8 7 K Q"),
        ("player_pair = true", "4 K 4H 7", "K 4 7 4H"),
        ("banker_pair = true", "K 4 7 4H", "J 9 Q K"),
    ],
)
def test_each_condition(condition, wins, loses):
    lines = f"{{ pays = 2.5, {condition} }}"
    assert (net(lines, wins), net(lines, loses)) == (250, -100)


def test_the_first_line_that_holds_decides_and_may_push():
    lines = '{ pays = 0, margin = 2 }, { pays = 9, winner = "banker" }, { pays = 1, cards = 4 }'
    assert [net(lines, cards) for cards in ("K 9 7 K", "K 9 6 K", "9 7 K K", "7 7 K Q")] == [
        0,
        900,
        0,
        100,
    ]


@pytest.mark.parametrize("offer", ["", 'offer = ["player"]\n', 'offer = ["ox_six"]\n'])
def test_the_stored_text_gives_the_same_rules_to_both_readers(offer):
    rules = parse_rules(
        offer + EXAMPLES + bet("{ pays = 1e2, natural = true }", "label = '龍 \"7\" \\'")
    )
    assert set(EDGES) <= rules.bets.keys()
    assert stored_rules(rules_text(rules)) == parse_rules(rules_text(rules)) == rules


def test_quotes_and_capitals_make_no_difference():
    typed = bet('{ pays = "40", winner = "Player ", player_total = "6", natural = "FALSE" }')
    assert parse_rules(typed) == parse_rules(
        bet('{ pays = 40, winner = "player", player_total = 6, natural = false }')
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (bet("{ winner = 'tie' }"), r"side_bets.own.lines\[1\] lacks pays"),
        ("[side_bets.own]\nlabel = 'Own'", "side_bets.own lacks lines"),
        (bet(""), "lines must be a list of 1 to 24"),
        (bet("{ pays = 1 }, { pays = 2, total = 6 }"), r"'total' is not a setting of .*lines\[2\]"),
        (bet("{ pays = 1, cards = [4, 7] }"), "cards must be a whole number from 4 to 6, not 7"),
        (bet("{ pays = 1, margin = 10 }"), "from 0 to 9, not 10"),
        (bet("{ pays = 1, margin = [] }"), "margin must be a list"),
        (bet("{ pays = 1, winner = 'dragon' }"), "player, banker, tie, not 'dragon'"),
        (bet("{ pays = 1, natural = 8 }"), "true or false, not 8"),
        (bet("{ pays = -1 }"), "pays must be"),
        (bet("{ pays = 0 }"), "no line that pays"),
        (bet("5"), "must be a table"),
        (bet("{ pays = 1 }", "min = 50\nmax = 5"), "side_bets.own: min 50 is above max 5"),
        (bet("{ pays = 1 }", "label = 'TIE'"), "two bets have the label 'TIE'"),
        ("[side_bets.tie]\nlines = [{ pays = 9 }]", "name of a built-in bet"),
        ("[side_bets.'Ox 6']\nlines = [{ pays = 9 }]", "named like ox_six"),
        ("side_bets = 5", "side_bets must be a table"),
        ("".join(f"[side_bets.b{n}]\n" for n in range(13)), "at most 12 bets"),
    ],
)
def test_a_mistake_is_refused_with_its_place(text, cause):
    with pytest.raises(BadValue, match=cause):
        parse_rules(text)


def test_bets_too_long_to_be_edited_once_spelt_out_are_refused():
    line = "{pays=1,margin=[0,1,2,3,4,5,6,7,8,9],player_total=[0,1,2,3,4,5,6,7,8,9],cards=[4,5]},"
    text = "".join(f"[side_bets.b{n}]\nlines=[{line * 24}]\n" for n in range(12))
    assert len(text) < 32_768
    with pytest.raises(BadValue, match="longer than 32,768"):
        parse_rules(text)


def test_the_command_warns_of_a_patrons_edge_and_of_a_line_that_never_decides(sabot, tmp_path):
    (tmp_path / "own.toml").write_text(
        bet("{ pays = 20, margin = 0 }, { pays = 50, winner = 'tie' }")
    )
    said = sabot("odds", "--rules", tmp_path / "own.toml").stderr
    assert "favour the patron: own." in said
    assert "no hand reaches line 2 of own" in said
