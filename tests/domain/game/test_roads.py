import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.errors import BadValue
from domain.game.outcome import Winner
from domain.game.roads import (
    DERIVED,
    Mark,
    Result,
    as_rows,
    ask_road,
    bead_plate,
    big_road,
    derived_colours,
    derived_road,
    parse_results,
)


@pytest.fixture(scope="module")
def live_shoes(reference_data):
    shoes = json.loads((reference_data / "roads.json").read_text(encoding="utf-8"))
    assert len(shoes) == 139
    return shoes


def test_the_roads_of_every_live_shoe_agree_with_another_engine(live_shoes):
    for shoe in live_shoes:
        results = parse_results(shoe["results"])
        assert as_rows(big_road(results)) == [row.rstrip(".") for row in shoe["big_road"]]
        for name, lookback in DERIVED.items():
            assert derived_colours(results, lookback) == shoe[name], shoe["results"]


def test_the_ask_road_foretells_the_last_mark_of_every_live_shoe(live_shoes):
    for shoe in live_shoes:
        *before, last = parse_results(shoe["results"].rstrip("T"))
        assert ask_road(before, last.winner) == {name: shoe[name][-1] for name in DERIVED}


def test_the_ask_road_is_blank_for_a_road_that_has_not_begun():
    asked = ask_road(parse_results("BP"), Winner.BANKER)
    assert asked == {"big_eye_boy": "r", "small_road": None, "cockroach_pig": None}


def test_a_tie_marks_the_last_win_and_the_next_streak_moves_on():
    assert big_road(parse_results("BTP")) == [Mark("B", 0, 0, ties=1), Mark("P", 1, 0)]


def test_opening_ties_wait_for_the_first_win():
    assert big_road(parse_results("TT")) == [Mark("T", ties=2)]
    assert big_road(parse_results("TTPT")) == [Mark("P", ties=3)]


def test_big_eye_boy_starts_in_the_second_column():
    assert derived_road(parse_results("BPP"), DERIVED["big_eye_boy"]) == [Mark("b")]


def test_the_bead_plate_runs_down_then_right():
    assert as_rows(bead_plate(parse_results("BPTBBPPT"))) == ["BP", "PT", "T", "B", "B", "P"]


@pytest.mark.parametrize("road", [bead_plate, big_road])
def test_pairs_stay_with_their_result(road):
    marks = road([Result(Winner.BANKER, player_pair=True), Result(Winner.BANKER, banker_pair=True)])
    assert marks == [Mark("B", 0, 0, player_pair=True), Mark("B", 0, 1, banker_pair=True)]


def test_a_blocked_streak_turns_right_and_never_turns_down_again():
    rows = as_rows(big_road(parse_results("B" * 7 + "P" * 8)))
    assert rows == ["BP", "BP", "BP", "BP", "BPPPP", "BB"]


def test_a_streak_starts_beyond_a_tail_in_the_top_row():
    results = parse_results("B" * 14 + "P" * 12 + "B" * 10 + "P" * 8 + "B" * 6 + "P" * 3 + "B")
    assert as_rows(big_road(results))[0] == "BPBPBPPPB"


@given(st.lists(st.tuples(st.sampled_from("BPT"), st.integers(1, 15)), min_size=1, max_size=20))
def test_no_win_or_tie_is_lost_under_a_tail(streaks):
    letters = "".join(letter * length for letter, length in streaks) + "B"
    marks = big_road(parse_results(letters))
    assert "".join(mark.symbol for mark in marks) == letters.replace("T", "")
    assert sum(mark.ties for mark in marks) == letters.count("T")


@pytest.mark.parametrize("typed", ["bpt", "B, P, T", "B\nP\tT", "莊閒和", "庄 闲 和"])
def test_results_are_read_as_people_write_them(typed):
    assert [result.winner for result in parse_results(typed)] == ["banker", "player", "tie"]


def test_a_stray_letter_is_named_with_its_position():
    with pytest.raises(BadValue, match="'X' at position 3"):
        parse_results("BPXT")
