"""The mean of anything about the next hand, over every deal from the cards that are left.

A pool counts the copies of each card of `DECK` that have not been seen. The ways to deal six given
values from it are a product of falling factorials of its ten counts, whatever their order. So a
table is made once, with a sum for each of the 5,005 multisets of six values, and any pool's mean is
one product with that table. Values alone decide all but two things, which are added by their own
chances: whether two cards that count nothing are a pair, and whether a pair is of one suit.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.game.cards import DECK, RANKS, Card
from domain.game.drawing import banker_draws, player_draws
from domain.game.outcome import Outcome, Score

Array = NDArray[Any]
MOST_CARDS_A_HAND = 6
INDEX = {card: index for index, card in enumerate(DECK)}
POINTS = np.array([card.points for card in DECK])
_BY_VALUE = np.eye(10, dtype=np.int64)[POINTS]
_BY_TEN = np.array([[card.rank == rank for rank in RANKS[9:]] for card in DECK], dtype=np.int64)
_PLAYER_DRAWS = np.array([[player_draws(p, b) for b in range(10)] for p in range(10)])
_STOOD = 10  # in place of the points of Player's third card
_BANKER_DRAWS = np.array(
    [[[banker_draws(p, b, t) for t in (*range(10), None)] for b in range(10)] for p in range(10)]
)
# Each side's total and number of cards. `play` gives an index of this list.
_ENDINGS = list(product(product(range(10), (2, 3)), repeat=2))
# The multisets of each size of five values. Ten values are dealt with as two such halves.
_HALVES = [list(combinations_with_replacement(range(5), size)) for size in range(7)]


def pool_without(seen: Iterable[Card], decks: int) -> Array:
    return decks - np.bincount([INDEX[card] for card in seen], minlength=len(DECK))


def play(points: Sequence[Array]) -> tuple[Array, Array]:
    """The ending of many hands at once, and the cards that each takes, from their six values."""
    player, banker = (points[0] + points[2]) % 10, (points[1] + points[3]) % 10
    draws = _PLAYER_DRAWS[player, banker]
    answers = _BANKER_DRAWS[player, banker, np.where(draws, points[4], _STOOD)]
    player = (player + draws * points[4]) % 10
    banker = (banker + answers * np.where(draws, points[5], points[4])) % 10
    return (player * 2 + draws) * 20 + banker * 2 + answers, 4 + draws + answers


class Means:
    """Of some measures of a hand. What one makes of a suited pair may not hang on the totals."""

    def __init__(self, measures: Sequence[Callable[[Outcome], float]]) -> None:
        self._count = len(measures)
        columns = np.stack([_columns(measure) for measure in measures], axis=-1)
        columns = columns.reshape(len(columns), -1)
        self._used = np.flatnonzero(columns.any(axis=0))  # few measures care for pairs
        self._blocks = _blocks(columns[:, self._used])
        self._suited = np.array([_worth_of_suits(measure) for measure in measures]).T

    def over(self, pools: Array) -> Array:
        """A row for each pool, and a column for each measure. A pool needs six cards or more."""
        pools = pools.astype(float)
        sums = np.zeros((3 * self._count, len(pools)))
        sums[self._used] = _sum_of_deals(self._blocks, (pools @ _BY_VALUE).T)
        plain, one, both = sums.reshape(3, self._count, -1) / _falling(pools.sum(axis=1), 6)
        tens_pair, both_tens_pairs = _chances_of_pairs(pools @ _BY_TEN)
        means: Array = (plain + tens_pair * one + both_tens_pairs * both).T
        if self._suited.any():
            means += np.stack(_chances_of_pairs(pools), axis=1) @ self._suited
        return means


def count_deals(pool: Array, happens: Callable[[Outcome], bool]) -> int:
    """Ordered six-card deals, in whole numbers. What happens may not hang on pairs."""
    blocks = _blocks(_columns(happens)[:, :1].astype(np.int64))
    return int(_sum_of_deals(blocks, (pool @ _BY_VALUE)[:, None]).item())


class _Deals(NamedTuple):
    """Every run of six values, except that each side's first two are in one order only."""

    orders: Array  # how many runs each stands for
    multiset: Array
    ending: Array
    pairs: tuple[Array, Array]  # Player's and Banker's, where the values prove them
    tens: tuple[Array, Array]  # both cards count nothing, and so may be a pair


@cache
def _deals() -> _Deals:
    low, high = np.triu_indices(10)
    player, banker, fifth, sixth = np.indices((len(low), len(low), 10, 10)).reshape(4, -1)
    points = low[player], low[banker], high[player], high[banker], fifth, sixth
    # No value comes more than six times, so digits in base 7 name a multiset.
    digit = 7 ** np.arange(10)
    names = np.array(
        [
            sum(7**value for value in lower) + sum(7 ** (5 + value) for value in upper)
            for size in range(7)
            for lower, upper in product(_HALVES[size], _HALVES[6 - size])
        ]
    )
    order = np.argsort(names)
    multiset = order[np.searchsorted(names, sum(digit[each] for each in points), sorter=order)]
    alike, nothing = low == high, high == 0
    is_pair = (alike & ~nothing).astype(np.int8)
    return _Deals(  # in small types, since it is kept
        orders=((2 - alike[player]) * (2 - alike[banker])).astype(np.int8),
        multiset=multiset.astype(np.int16),
        ending=play(points)[0].astype(np.int16),
        pairs=(is_pair[player], is_pair[banker]),
        tens=(nothing[player], nothing[banker]),
    )


def _columns(measure: Callable[[Outcome], float]) -> Array:
    """For each multiset: its sum with no pair of tens, and what one such pair adds, and both."""
    outcomes = (
        Outcome(Score(*player, player_pair, False), Score(*banker, banker_pair, False))
        for player, banker in _ENDINGS
        for player_pair, banker_pair in product((False, True), repeat=2)
    )
    worth = np.fromiter(map(measure, outcomes), dtype=np.float64).reshape(-1, 2, 2)
    deals = _deals()
    ending, (player, banker), (player_tens, banker_tens) = deals.ending, deals.pairs, deals.tens
    plain = worth[ending, player, banker]
    with_player, with_banker = worth[ending, 1, banker] - plain, worth[ending, player, 1] - plain
    together = worth[ending, 1, 1] - with_player - with_banker - plain
    parts = (
        plain,
        player_tens * with_player + banker_tens * with_banker,
        (player_tens & banker_tens) * together,
    )
    return np.stack([np.bincount(deals.multiset, deals.orders * part) for part in parts], axis=1)


def _worth_of_suits(measure: Callable[[Outcome], float]) -> tuple[float, float]:
    """What it adds that one pair is suited, summed over the sides, and what more that both are."""
    neither, banker, player, both = (
        measure(Outcome(Score(0, 2, True, player), Score(8, 2, True, banker)))
        for player, banker in product((False, True), repeat=2)
    )
    return player + banker - 2 * neither, both - player - banker + neither


def _blocks(columns: Array) -> list[Array]:
    """By how many of the six are low values: their multiset, the column, and the others'."""
    blocks, start = [], 0
    for size in range(7):
        lower, upper = len(_HALVES[size]), len(_HALVES[6 - size])
        block = columns[start : (start := start + lower * upper)].reshape(lower, upper, -1)
        # The longer side goes last, to be summed by the matrix product, which is the fast part.
        blocks.append(block.transpose((0, 2, 1) if lower <= upper else (1, 2, 0)).copy())
    return blocks


def _sum_of_deals(blocks: list[Array], left: Array) -> Array:
    """`left` has a row for each value, and a column for each pool."""
    lower, upper = _ways_to_deal(left[:5]), _ways_to_deal(left[5:])
    total: Any = 0
    for size, block in enumerate(blocks):
        fewer, more = sorted((lower[size], upper[6 - size]), key=len)
        inner = (block.reshape(-1, len(more)) @ more).reshape(len(fewer), -1, left.shape[1])
        total += np.einsum("mcp,mp->cp", inner, fewer)
    return np.asarray(total)


def _ways_to_deal(left: Array) -> list[Array]:
    """Each multiset of five values in one given order, by its size."""
    ways = [np.ones_like(left[:1])]
    for shorter, last, taken in _growth():
        ways.append(ways[-1][shorter] * (left[last] - taken))
    return ways


@cache
def _growth() -> list[tuple[Array, Array, Array]]:
    """Each multiset as a shorter one, its last value, and how many of that the shorter took."""
    return [
        (
            np.array([_HALVES[size - 1].index(each[:-1]) for each in _HALVES[size]]),
            np.array([each[-1] for each in _HALVES[size]]),
            np.array([[each.count(each[-1]) - 1] for each in _HALVES[size]]),
        )
        for size in range(1, 7)
    ]


def _chances_of_pairs(groups: Array) -> tuple[Array, Array]:
    """That two of these cards are of one group, and that the next two are as well."""
    cards, alike = groups.sum(axis=1), _falling(groups, 2)
    one = alike.sum(axis=1)
    both = one**2 - (alike**2 - _falling(groups, 4)).sum(axis=1)
    return one / np.maximum(1, _falling(cards, 2)), both / np.maximum(1, _falling(cards, 4))


def _falling(counts: Array, length: int) -> Array:
    ways = counts
    for taken in range(1, length):
        ways = ways * (counts - taken)
    return ways
