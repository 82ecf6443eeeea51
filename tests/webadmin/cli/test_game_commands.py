import json
import re
from math import perm

import pytest


def test_odds_for_programs_are_exact_counts_and_edges(sabot):
    odds = json.loads(sabot("odds", "--json").stdout)
    assert list(odds) == ["deals", "outcomes", "bets"]
    assert odds["deals"] == 4_998_398_275_503_360
    assert odds["outcomes"] == {
        "banker": 2_292_252_566_437_888,
        "player": 2_230_518_282_592_256,
        "tie": 475_627_426_473_216,
    }
    assert len(odds["bets"]) == 7
    assert odds["bets"]["tie"] == {"house_edge": pytest.approx(0.143596, abs=5e-7)}


def test_odds_for_people_show_what_each_bet_pays_and_costs(sabot):
    printed = sabot("odds", "--rules", "all").stdout
    assert re.search(r"Banker +2,292,252,566,437,888 +45\.8597%", printed)
    assert re.search(r"banker +1 less 5% +45\.8597% +1\.0579%", printed)
    assert re.search(r"dragon_bonus_banker .* 9\.3731%", printed)


@pytest.mark.parametrize(("option", "cards"), [((), 312), (("--decks", 1), 52)])
def test_the_decks_are_the_profile_s_unless_given(sabot, tmp_path, option, cards):
    house = tmp_path / "house.toml"
    house.write_text("decks = 6")
    odds = json.loads(sabot("odds", "--rules", house, *option, "--json").stdout)
    assert odds["deals"] == perm(cards, 6)


def test_a_house_is_warned_of_odds_that_would_lose_it_money(sabot, tmp_path):
    house = tmp_path / "house.toml"
    house.write_text('name = "[/vip] :smile:"\nbets.tie.win = 10')
    done = sabot("odds", "--rules", house)
    assert "[/vip] :smile:" in done.stdout
    assert "favour the patron: tie." in done.stderr


def test_roads_for_programs_match_a_live_shoe(sabot, reference_data):
    shoe = json.loads((reference_data / "roads.json").read_text(encoding="utf-8"))[0]
    assert json.loads(sabot("roads", shoe["results"], "--json").stdout) == shoe


def test_results_may_be_typed_apart_and_in_lower_case(sabot):
    assert json.loads(sabot("roads", "b", "t", "p,p", "--json").stdout) == {
        "results": "BTPP",
        "big_eye_boy": "b",
        "small_road": "",
        "cockroach_pig": "",
        "big_road": ["BP", ".P", "", "", "", ""],
    }


def test_roads_for_people_are_all_five_with_ties_and_the_ask_road(sabot):
    printed = sabot("roads", "BTTPP").stdout
    for title in ("Bead plate", "Big road", "Big eye boy", "Small road", "Cockroach pig"):
        assert f"\n{title}" in f"\n{printed}"
    assert "\nB2 P\n.  P\n" in printed
    assert re.search(r"If Banker wins +blue +no mark +no mark", printed)


def test_a_road_wider_than_the_terminal_loses_no_mark(sabot, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    printed = sabot("roads", "BP" * 40).stdout
    big_road = printed.split("ties)")[1].split("Big eye boy")[0]
    assert re.findall("[BP]", big_road) == ["B", "P"] * 40
    assert max(map(len, printed.splitlines())) <= 60


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("odds", "--decks", "0"), "1 to 10 decks"),
        (("odds", "--decks", "eight"), "--decks"),
        (("odds", "--rules", "missing.toml"), "missing.toml: there is no such file"),
        (("roads", "BPX"), "'X' at position 3"),
        (("roads", ""), "no results"),
        (("roads",), "Missing argument"),
    ],
)
def test_bad_input_gets_one_message_that_names_the_cause(sabot, arguments, cause):
    done = sabot(*arguments, "--json", status=2)
    [message] = done.stderr.splitlines()
    assert cause in message
    assert done.stdout == ""
