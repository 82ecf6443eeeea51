import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.files.histories.spellings import read_slots, read_total, read_winner

SPELLINGS = {
    (0,): ["Th", "10H", "H10", "H.10", "C.13", "♥10", "K♠\ufe0f", "T", "10", "0", "黑桃K", "Ｋ"],
    (1,): ["D.1", "ace of hearts", "Ace", "1", "A", "AS", "1.0", "ACE_OF_SPADES", "d01"],
    (0, 3, 9): ["K,3,9", "K 3 9", "K-3-9", "K39", "KH3S9D", "['Kh', '3s', '9d']", "K; 3; 9"],
    (0, 9): ["H 10 S 9", "10 H 9 S", "H10S9", "K H9", "K - 9", "ten of clubs nine of hearts"],
    (1, 0): ["1,10", "1 0", "D.1 D.10", "♠\ufe0fA ♥\ufe0f10", "ace of hearts, king of spades"],
    (2, 5, 9, 0, None, 1): ["D.2,D.5,S.9,H.10,,D.1", "2 5 9 T - A", "2|5|9|0|null|1"],
    (): ["", "-", "N/A", "[]"],
}


@pytest.mark.parametrize(
    ("text", "points"), [(text, points) for points, texts in SPELLINGS.items() for text in texts]
)
def test_cards_are_read_as_people_write_them(text, points):
    assert read_slots(text) == points


@pytest.mark.parametrize(
    "text",
    ["D.14", "14", "39", "3.9", "-5", "H", "KX", "Ann", "2026-03-09", "K 9 / 7 K", "K 9 (9)"],
)
def test_what_is_not_plainly_cards_is_not_guessed_at(text):
    assert read_slots(text) is None


@pytest.mark.parametrize(
    ("winner", "texts"),
    [
        ("banker", ["B", "Banker", "banker win", "BANKER_WINS", "banco", "庄", "莊", "庄家赢"]),
        ("player", ["p", "Player won", "punto", "闲", "閒"]),
        ("tie", ["T", "tie", "和", "和局", "Égalité"]),
        (None, ["1", "win", "BP", "banker pair", "Banker loses"]),
    ],
)
def test_results_are_read_as_people_write_them(winner, texts):
    assert [read_winner(text) for text in texts] == [winner] * len(texts)


def test_a_total_may_have_passed_through_a_spreadsheet():
    assert [read_total(text) for text in ("7", "7.0", "7,00", "07", "7.5")] == [7, 7, 7, 7, None]


@given(st.text("0123456789atjkshd♥.,-? ", max_size=30) | st.text())
def test_any_cell_is_cards_or_is_not(text):
    assert set(read_slots(text) or ()) <= {None, *range(-1, 10)}
