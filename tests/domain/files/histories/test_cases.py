"""Small files, each after a public history that was once misread."""

from pathlib import Path

import pytest

from tests.domain.files.histories.checking import findings

RIGHT = ("ok", None)
CASES = {
    "banko.csv": [RIGHT, ("fault", "Banker's total is 7, not 1.")],
    "nested_headers.csv": [RIGHT],
    "history.json": [RIGHT, ("fault", "Banker wins 9 to 7, but the row says Player.")],
    "totals_only.csv": [RIGHT, ("fault", "It is a tie on 7, but the row says Banker.")],
}


def case(name):
    return (Path(__file__).parent / "cases" / name).read_text()


@pytest.mark.parametrize("name", CASES)
def test_each_case_gives_its_right_value(name):
    assert [(found.verdict, found.problem) for found in findings(case(name))] == CASES[name]


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [("banko.csv", ",banko\n", ",punto\n"), ("nested_headers.csv", ",Player", ",Banko")],
)
def test_the_winner_is_read_too(name, right, wrong):
    assert "but the row says" in findings(case(name).replace(right, wrong))[0].problem
