"""What one detector saw of one matter in one shoe, and how that adds up over shoes."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from domain.game.pools import Array
from domain.model.matter import FindingKind, Matter
from domain.protection.standing import Mark, Standing
from domain.protection.thresholds import EVIDENCE_NEEDED, Thresholds

POINTS_OF_A_LARGE_FAVOUR = 3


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
    staff: str = ""  # rulings are followed under each member of staff apart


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
    if weights.ndim == 2:
        needed = math.log(EVIDENCE_NEEDED)
        path, levels, fresh_start = _weigh(before.levels, shoes, weights)
    else:
        needed, lapse = _rule(kind, limits)
        has_lapsed = before.at is None or at - before.at > lapse
        path, levels, fresh_start = _count(0 if has_lapsed else before.levels[0], weights, needed)
    after = before._replace(
        shoes=shoes, levels=levels, peak=max(before.peak, float(path.max())), at=at
    )
    if before.until is None and fresh_start is not None:
        after = after._replace(since=Mark(shoes, fresh_start))
    if len(reached := np.flatnonzero(path >= needed)):
        after = after._replace(until=Mark(shoes, int(reached[-1]) + steps - len(path)))
    return after


_Path = tuple[Array, tuple[float, ...], int | None]  # after each step; the levels; a run's start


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
    return mean, tuple(paths[-1].tolist()), 0 if is_fresh else None


def _count(lead: float, points: Array, needed: float) -> _Path:
    """Points add up, but never to less than nothing."""
    path, fresh_start, has_reached = [], None, False
    for step, gained in enumerate(points.tolist()):
        if lead == 0 and not has_reached:
            fresh_start = step
        lead = max(0, lead + gained)
        has_reached |= lead >= needed
        path.append(lead)
    return np.array(path, dtype=float), (lead,), fresh_start


def _rule(kind: FindingKind, limits: Thresholds) -> tuple[float, timedelta]:
    """The points that it needs, and how long they last."""
    if kind is FindingKind.RULINGS:
        return POINTS_OF_A_LARGE_FAVOUR * limits.favourable_rulings, timedelta(limits.ruling_days)
    needed = limits.offset_rounds if kind is FindingKind.OFFSETTING else limits.late_winners
    return needed, timedelta.max
