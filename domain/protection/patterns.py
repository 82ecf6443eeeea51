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
from domain.protection.trail import MOST_POINTS_A_RULING, Trail

_AGAINST = -3  # a round against the pattern takes away three times its points
_HABITUAL = 0.7  # following the streak, or opposing it, in 17 rounds of 20 is a habit


class _Backing(NamedTuple):
    """A patron's stakes on each side, by round."""

    bettor: Bettor
    player: Array
    banker: Array


class _Step(NamedTuple):
    row: int
    observed: float
    expected: float
    staked: int
    cost: int
    points: int


def offsetting(dealt: Dealt, bettors: Sequence[Bettor], limits: Thresholds) -> Iterator[Trail]:
    """Two patrons, or one with themselves, in the rounds in which both have a main bet."""
    backing = [
        _Backing(each, each.stakes @ (dealt.sides > 0), each.stakes @ (dealt.sides < 0))
        for each in bettors
    ]
    sizeable = [
        each
        for each in backing
        if 100 * (each.player + each.banker).max()
        >= (100 - limits.offset_percent) * limits.offset_stake
    ]
    for one, other in combinations_with_replacement(sizeable, 2):
        if one is other:
            opposed = _match(one.player, one.banker, limits)
            alike = explained = np.zeros_like(opposed)
        else:
            mine, theirs = one.player - one.banker, other.player - other.banker
            matched = _match(abs(mine), abs(theirs), limits)
            opposed = matched & (np.sign(mine) == -np.sign(theirs))
            # Equal stakes on one side show two flat bettors, who will be opposed by chance.
            alike, explained = matched & ~opposed, _goes_by_the_streak(dealt, mine, opposed)
        if not opposed.any():
            continue
        rows = np.flatnonzero((one.player + one.banker > 0) & (other.player + other.banker > 0))
        party, main = [one.bettor] if one is other else [one.bettor, other.bettor], abs(dealt.sides)
        yield Trail(
            Matter(FindingKind.OFFSETTING, tuple(each.subject for each in party)),
            rows,
            observed=opposed[rows].astype(int),
            expected=(opposed | alike)[rows] * (0 if one is other else 0.5),
            staked=opposed[rows] * np.sum([each.stakes[rows] @ main for each in party], axis=0),
            cost=opposed[rows] * np.sum([each.nets[rows] @ main for each in party], axis=0),
            weights=np.where(opposed, ~explained, np.where(alike, _AGAINST, -1))[rows],
        )


def _match(one: Array, other: Array, limits: Thresholds) -> Array:
    larger = np.maximum(one, other)
    is_close = 100 * abs(one - other) <= limits.offset_percent * larger
    matches: Array = is_close & (larger >= max(1, limits.offset_stake))
    return matches


def _goes_by_the_streak(dealt: Dealt, leaning: Array, opposed: Array) -> Array:
    """A streak's follower and opponent are always opposed, so only a new stake tells on them."""
    follows = opposed * np.sign(leaning) * dealt.streak
    is_a_habit = abs(follows.cumsum()) >= _HABITUAL * abs(follows).cumsum()
    explained: Array = is_a_habit & (np.diff(abs(leaning), prepend=abs(leaning[:1])) == 0)
    return explained


def rulings(
    dealt: Dealt, bettors: Sequence[Bettor], member_of: Callable[[str], str]
) -> Iterator[Trail]:
    """A ruling counts double under the very same people, since honest ones seldom meet so often."""
    steps: dict[tuple[str, tuple[str, ...]], list[_Step]] = defaultdict(list)
    for row, round_ in enumerate(dealt.rounds):
        gains: Counter[str] = Counter()
        entered: Counter[str] = Counter()
        for favour in round_.favours:
            gains[member_of(favour.subject)] += favour.gain
            entered[member_of(favour.subject)] += favour.entered
        for subject, gain in filter(lambda each: each[1], gains.items()):
            stake = entered[subject] or _usual_stake(bettors, subject, row)
            points = _points_of_correction(abs(gain), stake) if round_.was_corrected else 1
            doubled = min(2 * points, MOST_POINTS_A_RULING)
            threads: dict[tuple[str, ...], int] = {tuple(sorted(round_.staff)): doubled}
            for staff, worth in (threads | {(name,): points for name in round_.staff}).items():
                worth *= 1 if gain > 0 else _AGAINST
                steps[subject, staff].append(_Step(row, gain, 0, entered[subject], gain, worth))
    for (subject, staff), own in steps.items():
        yield _trail(Matter(FindingKind.RULINGS, (subject,)), own, staff)


def _points_of_correction(gain: int, stake: int) -> int:
    if gain > 9 * stake:  # more than a dropped zero explains
        return MOST_POINTS_A_RULING
    return 3 if gain >= 3 * stake else 2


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


def _trail(matter: Matter, steps: list[_Step], staff: tuple[str, ...] = ()) -> Trail:
    rows, observed, expected, staked, cost, points = map(np.array, zip(*steps, strict=True))
    return Trail(matter, rows, observed, expected, staked, cost, points, staff)
