"""Files with no cards, and words for a result that are not known."""

import pytest

from domain.errors import BadValue
from tests.domain.files.histories.checking import findings, summary, verdicts

TOTALS = "result,player_total,banker_total\nPlayer,9,7\n"


@pytest.mark.parametrize(
    ("row", "verdict", "why"),
    [
        ("Tie,0,0", "ok", None),
        ("Banker,0,1", "ok", None),
        ("Tie,6,5", "fault", "Player wins 6 to 5, but the row says Tie."),
        ("Player,17,9", "fault", "Player's total is 0 to 9, never 17."),
        ("Player,9,x", "fault", "Cannot read 'x' as Banker's total."),
        ("Banker,0,0", "skipped", "The row gives only a result, with no cards to check it by."),
        ("Banker,,7", "skipped", "The row gives only a result, with no cards to check it by."),
        ("rojo,3,7", "skipped", "The row has no cards, and no winner to check its totals by."),
        ("void,3,7", "skipped", "The round is void."),
        ("result,player_total,banker_total", "skipped", "The row repeats the header."),
    ],
)
def test_without_cards_the_totals_are_checked_against_the_winner(row, verdict, why):
    first, second = findings(f"{TOTALS}{row}\n")
    assert (first.verdict, second.verdict, second.problem) == ("ok", verdict, why)


def test_the_notes_say_that_no_cards_were_checked():
    assert "only the totals are checked" in summary(TOTALS).notes[0]


def test_totals_may_stand_under_the_sides_names_or_be_named_by_the_user():
    assert verdicts("Player,Banker,Winner\n9,7,P\n7,9,P\n") == "ok fault"
    assert verdicts("a,b,c\n9,7,P\n7,9,P\n", "player_total=a", "banker_total=b") == "ok fault"


@pytest.mark.parametrize(
    "text",
    ["player_total,banker_total\n9,7\n", "banker,player_total,banker_total,winner\n7 K,9,7,P\n"],
)
def test_totals_with_no_winner_or_beside_one_hand_are_refused(text):
    with pytest.raises(BadValue, match="which columns hold the cards"):
        findings(text)


def test_an_unknown_result_is_named_once_and_the_cards_are_still_checked():
    rows = "K 9,7 K,P\nK 9,7 K,azul\n2 3 5,4 2 9,AZUL\nplayer,banker,winner\n7 K,K 9,2\n"
    found = summary(f"player,banker,winner\n{rows}")
    assert (found.ok, found.faults, found.unchecked_winners) == (3, 1, 3)
    assert found.notes[1:] == [
        "The result 'azul' is not known, so the winner was not checked in 2 rows, from row 2.",
        "The result '2' is not known, so the winner of row 5 was not checked.",
    ]


def test_two_columns_that_spell_the_same_winners_need_no_choice():
    assert verdicts("cards,result,winner\nK 9 7 K,B,Banker\nK 9 7 K,P,Player\n") == "ok fault"


def test_only_ten_unknown_results_are_named():
    found = summary("player,banker,winner\n" + "".join(f"K 9,7 K,w{n}\n" for n in range(25)))
    assert found.notes[11:] == ["15 more rows have results that are not known."]


def test_the_totals_of_an_outside_history_agree_with_its_winners(reference_data):
    lines = (reference_data / "peer_shoes.csv").read_text().splitlines()[:2001]
    text = "".join(",".join(line.split(",")[4:7]) + "\n" for line in lines)
    assert verdicts(text).split() == ["ok"] * 2000
