"""The five roads that show a shoe's results, and the ask road."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from domain.errors import BadValue
from domain.game.outcome import Winner

ROWS = 6
RED, BLUE = "r", "b"
# Each derived road, and how many streaks back it looks.
DERIVED = {"big_eye_boy": 1, "small_road": 2, "cockroach_pig": 3}
_LETTERS = {winner[0].upper(): winner for winner in Winner}
_LETTERS |= {sign: _LETTERS[letter] for sign, letter in zip("莊庄閒闲和", "BBPPT", strict=True)}


@dataclass(frozen=True, slots=True)
class Result:
    winner: Winner
    player_pair: bool = False
    banker_pair: bool = False


@dataclass(frozen=True, slots=True)
class Mark:
    symbol: str  # B, P or T; on a derived road RED or BLUE
    column: int = 0
    row: int = 0
    ties: int = 0
    player_pair: bool = False
    banker_pair: bool = False

    def at(self, column: int, row: int) -> "Mark":
        return _made(self.symbol, column, row, self.ties, self.player_pair, self.banker_pair)


_made = lru_cache(20_000)(Mark)  # a scoreboard has hundreds, and every table much the same ones


def parse_results(letters: str) -> list[Result]:
    """Results from letters such as `BPTB` or `莊閒和`, in any case, spaced or not."""
    results = []
    for position, letter in enumerate(letters.upper(), start=1):
        if letter in _LETTERS:
            results.append(Result(_LETTERS[letter]))
        elif not letter.isspace() and letter != ",":
            raise BadValue(f"{letter!r} at position {position} is not a result: use B, P and T.")
    return results


def bead_plate(results: Sequence[Result]) -> list[Mark]:
    return [_mark(result, *divmod(index, ROWS)) for index, result in enumerate(results)]


def big_road(results: Sequence[Result]) -> list[Mark]:
    """Until the first win there is no mark to carry ties, so they stand as a T of their own."""
    marks: list[Mark] = []
    for result in results:
        mark = _mark(result)
        if mark.symbol == "T":
            last = marks.pop() if marks else mark
            mark = _with_ties(last, last.ties + 1)
        elif marks and marks[-1].symbol == "T":
            mark = _with_ties(mark, marks.pop().ties)
        marks.append(mark)
    return _lay_out(marks)


def derived_colours(results: Sequence[Result], lookback: int) -> str:
    return _colours(_streaks(results), lookback)


def derived_road(results: Sequence[Result], lookback: int) -> list[Mark]:
    marks = {RED: Mark(RED), BLUE: Mark(BLUE)}
    return _lay_out(marks[colour] for colour in derived_colours(results, lookback))


def ask_road(results: Sequence[Result], next_winner: Winner) -> Mapping[str, str | None]:
    """The colour that each derived road would get if this side won next."""
    before, after = _streaks(results), _streaks([*results, Result(next_winner)])
    return {
        name: _colours(after, lookback)[len(_colours(before, lookback)) :] or None
        for name, lookback in DERIVED.items()
    }


def as_rows(marks: Sequence[Mark]) -> list[str]:
    """Six rows of text, top first, with `.` for an empty cell."""
    width = max((mark.column for mark in marks), default=0) + 1
    rows = [["."] * width for _ in range(ROWS)]
    for mark in marks:
        rows[mark.row][mark.column] = mark.symbol
    return ["".join(row).rstrip(".") for row in rows]


def _mark(result: Result, column: int = 0, row: int = 0) -> Mark:
    return _made(result.winner[0].upper(), column, row, 0, result.player_pair, result.banker_pair)


def _with_ties(mark: Mark, ties: int) -> Mark:
    return _made(mark.symbol, mark.column, mark.row, ties, mark.player_pair, mark.banker_pair)


def _streaks(results: Sequence[Result]) -> list[int]:
    """The length of each. A tie neither ends one nor adds to it."""
    wins = filter(Winner.TIE.__ne__, map(attrgetter("winner"), results))
    return [len(list(streak)) for _, streak in groupby(wins)]


def _colours(streaks: list[int], lookback: int) -> str:
    colours = ""
    for number, length in enumerate(streaks):
        if number > lookback:
            colours += RED if streaks[number - 1] == streaks[number - 1 - lookback] else BLUE
        if number >= lookback:
            for depth in range(1, length):
                colours += BLUE if depth == streaks[number - lookback] else RED
    return colours


def _lay_out(marks: Iterable[Mark]) -> list[Mark]:
    """A column per streak. One that is blocked turns right for good: a dragon tail."""
    placed: dict[tuple[int, int], Mark] = {}
    start = -1
    for _, streak in groupby(marks, key=attrgetter("symbol")):
        start += 1
        while (start, 0) in placed:
            start += 1
        column, row, turned = start, -1, False
        for mark in streak:
            turned = turned or row == ROWS - 1 or (column, row + 1) in placed
            column, row = (column + 1, row) if turned else (column, row + 1)
            placed[column, row] = mark.at(column, row)
    return list(placed.values())
