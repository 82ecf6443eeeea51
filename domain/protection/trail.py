"""What one detector saw of one matter in one shoe, and how that adds up over shoes."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from domain.game.pools import Array
from domain.model.matter import FindingKind, Matter
from domain.protection.standing import Mark, Standing
from domain.protection.thresholds import EVIDENCE_NEEDED, Thresholds

MOST_POINTS_A_RULING = 6


@dataclass(frozen=True, slots=True)
class Trail:
    """Each array has an entry for each step, which is a round that bears on the matter."""

    matter: Matter
    rows: Array  # of the shoe's rounds
    observed: Array
    expected: Array  # by chance alone, on average
    staked: Array  # minor units, as is the cost to the house
    cost: Array
    # Of a rule, each step's points. Of a test of chance, the logarithms of its factors: a column
    # for each of its settings, and a row for each step, or else one for the whole shoe.
    weights: Array
    staff: tuple[str, ...] = ()  # rulings are followed under each person, and under each crew


def advance(
    before: Standing,
    kind: FindingKind,
    weights: Array,
    steps: int,
    at: datetime,
    limits: Thresholds,
) -> Standing:
    """The standing after one more trail, which has these weights and this many steps."""
    shoes = before.shoes + 1
    if rule := _rule(kind, limits):
        has_lapsed = before.at is None or at - before.at > rule.lasts
        needed, path = rule.needed, _count(0 if has_lapsed else before.levels[0], weights, rule)
    else:
        needed, path = math.log(EVIDENCE_NEEDED), _weigh(before.levels, shoes, weights)
    peak = max(before.peak, float(path.heights.max()))
    after = before._replace(shoes=shoes, levels=path.levels, peak=peak, at=at)
    if before.until is None and path.run_starts is not None:
        after = after._replace(since=Mark(shoes, path.run_starts))
    if len(reached := np.flatnonzero(path.heights >= needed)):
        after = after._replace(until=Mark(shoes, int(reached[-1]) + steps - len(path.heights)))
    return after


class _Path(NamedTuple):
    heights: Array  # after each row of the weights
    levels: tuple[float, ...]  # after the last
    run_starts: int | None  # the step at which a fresh run begins, if one does


class _Rule(NamedTuple):
    needed: float
    least: float = 0  # below which points do not fall
    lasts: timedelta = timedelta.max  # without a further step


def _rule(kind: FindingKind, limits: Thresholds) -> _Rule | None:
    """None for a test of chance."""
    match kind:
        case FindingKind.RULINGS:
            needed = MOST_POINTS_A_RULING * limits.favourable_rulings
            return _Rule(needed, lasts=timedelta(limits.ruling_days))
        case FindingKind.OFFSETTING:
            # Two who share thousands of rounds would otherwise get as many fresh tries.
            return _Rule(limits.offset_rounds, least=-limits.offset_rounds / 2)
        case FindingKind.LATE_BETS:
            return _Rule(limits.late_winners)
    return None


def _weigh(levels: tuple[float, ...], shoes: int, log_factors: Array) -> _Path:
    """Evidence starts at 1, and an honest patron's factors have a mean of at most 1.

    A long honest past would wear it down to nothing, so it is paid in by instalments: 1/2 at the
    first shoe, 1/6 at the second, 1/12 at the third. They add up to 1, which keeps the guarantee.
    """
    instalment = -math.log(shoes * (shoes + 1))
    carried = np.array(levels or [-np.inf] * log_factors.shape[1])
    paths = np.logaddexp(carried, instalment) + log_factors.cumsum(axis=0)
    top = paths.max(axis=1)
    mean = top + np.log(np.exp(paths - top[:, None]).mean(axis=1))
    # If the best setting owes more to the instalment than to the past, a run begins here.
    is_fresh = carried[paths[mean.argmax()].argmax()] < instalment
    return _Path(mean, tuple(paths[-1].tolist()), 0 if is_fresh else None)


def _count(lead: float, points: Array, rule: _Rule) -> _Path:
    heights, run_starts, has_reached = [], None, False
    for step, gained in enumerate(points.tolist()):
        if lead == rule.least and not has_reached:
            run_starts = step
        lead = max(rule.least, lead + gained)
        has_reached |= lead >= rule.needed
        heights.append(lead)
    return _Path(np.array(heights, dtype=float), (lead,), run_starts)
