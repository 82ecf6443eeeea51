"""Patterns that are rules rather than odds: `offsetting`, `rulings` and `late_bets`.

Each round for the pattern adds points, and each against it takes more away, so that what falls both
ways never adds up.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from domain.game.pools import Array
from domain.model.matter import FindingKind, Matter
from domain.protection.shoe_play import Bettor, Dealt
from domain.protection.thresholds import Thresholds
from domain.protection.trail import POINTS_OF_A_LARGE_FAVOUR, Trail

_AGAINST = -3  # times the points
_LARGE_FAVOUR = 3  # times the stake


class _Step(NamedTuple):
    row: int
    observed: float
    expected: float
    staked: int
    cost: int
    points: int


def offsetting(dealt: Dealt, bettors: Sequence[Bettor], limits: Thresholds) -> Iterator[Trail]:
    """Two patrons, or one with themselves, in the rounds in which both have a main bet."""

    def match(one: Array, other: Array) -> Array:
        larger = np.maximum(one, other)
        is_close = 100 * abs(one - other) <= limits.offset_percent * larger
        matches: Array = is_close & (larger >= max(1, limits.offset_stake))
        return matches

    backing = [(b, b.stakes @ (dealt.sides > 0), b.stakes @ (dealt.sides < 0)) for b in bettors]
    for (one, player, banker), (other, their_player, their_banker) in combinations_with_replacement(
        backing, 2
    ):
        if one is other:
            opposed, alike = match(player, banker), np.zeros(len(player), dtype=bool)
        else:
            mine, theirs = player - banker, their_player - their_banker
            matched = match(abs(mine), abs(theirs))
            opposed = matched & (np.sign(mine) == -np.sign(theirs))
            # Equal stakes on one side show two flat bettors, who will be opposed by chance.
            alike = matched & ~opposed
        if not opposed.any():
            continue
        rows = np.flatnonzero((player + banker > 0) & (their_player + their_banker > 0))
        party = [one] if one is other else [one, other]
        main = abs(dealt.sides)
        yield Trail(
            Matter(FindingKind.OFFSETTING, tuple(each.subject for each in party)),
            rows,
            observed=opposed[rows].astype(int),
            expected=(opposed | alike)[rows] * (0 if one is other else 0.5),
            staked=opposed[rows] * np.sum([each.stakes[rows] @ main for each in party], axis=0),
            cost=opposed[rows] * np.sum([each.nets[rows] @ main for each in party], axis=0),
            weights=np.where(opposed, 1, np.where(alike, _AGAINST, -1))[rows],
        )


def rulings(
    dealt: Dealt, bettors: Sequence[Bettor], member_of: Callable[[str], str]
) -> Iterator[Trail]:
    """A ruling on a held round counts 1, a correction of a paid one 2, and a large favour 3."""
    steps: dict[tuple[str, str], list[_Step]] = defaultdict(list)
    for row, round_ in enumerate(dealt.rounds):
        gains: Counter[str] = Counter()
        entered: Counter[str] = Counter()
        for favour in round_.favours:
            gains[member_of(favour.subject)] += favour.gain
            entered[member_of(favour.subject)] += favour.entered
        for subject, gain in filter(lambda each: each[1], gains.items()):
            points = 1
            if round_.was_corrected:
                stake = entered[subject] or _usual_stake(bettors, subject, row)
                points = POINTS_OF_A_LARGE_FAVOUR if abs(gain) >= _LARGE_FAVOUR * stake else 2
            points *= 1 if gain > 0 else _AGAINST
            for name in round_.staff:
                steps[subject, name].append(_Step(row, gain, 0, entered[subject], gain, points))
    for (subject, name), own in steps.items():
        yield _trail(Matter(FindingKind.RULINGS, (subject,)), own, name)


def _usual_stake(bettors: Sequence[Bettor], subject: str, ruled_row: int) -> int:
    """On the shoe's earlier rounds, for a bet that a correction added from nothing."""
    stakes = [b.stakes[:ruled_row].sum(axis=1) for b in bettors if b.subject == subject]
    placed = sorted(stake for each in stakes for stake in each.tolist() if stake)
    return int(placed[len(placed) // 2]) if placed else 0


def late_bets(dealt: Dealt, member_of: Callable[[str], str]) -> Iterator[Trail]:
    """Taking a loser away counts as adding to a winner does."""
    steps: dict[str, list[_Step]] = defaultdict(list)
    for row, round_ in enumerate(dealt.rounds):
        gains: dict[str, float] = defaultdict(float)
        staked: Counter[str] = Counter()
        for bet in round_.late_bets:
            subject = member_of(bet.subject)
            gains[subject] += bet.stake * dealt.gains[row, dealt.kinds.index(bet.kind)]
            staked[subject] += abs(bet.stake)
        for subject, gain in gains.items():
            if gain:
                points = 1 if gain > 0 else _AGAINST
                steps[subject].append(_Step(row, int(gain > 0), 0.5, staked[subject], 0, points))
    for subject, own in steps.items():
        yield _trail(Matter(FindingKind.LATE_BETS, (subject,)), own)


def _trail(matter: Matter, steps: list[_Step], staff: str = "") -> Trail:
    rows, observed, expected, staked, cost, points = map(np.array, zip(*steps, strict=True))
    return Trail(matter, rows, observed, expected, staked, cost, points, staff)
