"""Cumulative win against theo, and how far apart chance alone would put them.

The bets of one round ride on the same cards, so its variance is the sum, over every pair of kinds,
of stake times stake times their covariance. Rounds are taken as independent.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from functools import lru_cache
from itertools import groupby

from sqlalchemy import bindparam, func

from domain.game.odds import covariances
from domain.game.stored_rules import stored_rules
from domain.store.database import Connection, Row
from domain.views.money.theo import RuleBook, house_edges
from domain.views.reports.query import ReportQuery
from domain.views.reports.sums import days_with_figures
from domain.views.rows.schema import AT_A_TERMINAL, IS_SETTLED, bets, rounds

DEVIATIONS = 1.96  # 95% of a normal distribution lies within
MOST_POINTS = 400


@dataclass(frozen=True, slots=True)
class Point:
    """Totals so far, in minor units."""

    rounds: int
    at: datetime
    win: int
    theo: int
    margin: int  # the band is theo, plus or minus this

    @property
    def outside(self) -> bool:
        return abs(self.win - self.theo) > self.margin


class Run:
    """Rounds with bets, one after another."""

    def __init__(self) -> None:
        self.rounds = 0
        self._win = 0
        self._variance = 0.0
        self._stakes: Counter[tuple[str, str]] = Counter()

    def add(self, rules_text: str, stakes: Mapping[str, int], win: int) -> None:
        """`stakes` is the round's total on each kind of bet."""
        together = _covariances(rules_text)
        self.rounds += 1
        self._win += win
        for kind, stake in stakes.items():
            self._stakes[rules_text, kind] += stake
            self._variance += stake * sum(s * together[kind, other] for other, s in stakes.items())

    def point(self, at: datetime) -> Point:
        theos = (stake * house_edges(rules)[kind] for (rules, kind), stake in self._stakes.items())
        margin = math.ceil(DEVIATIONS * math.sqrt(max(self._variance, 0)))
        return Point(self.rounds, at, self._win, round(sum(theos, Fraction())), margin)


def curve_of(sql: Connection, query: ReportQuery) -> list[Point]:
    """Evenly spaced points, the last of which has the report's own win and theo."""
    run, book, points, step = Run(), RuleBook(sql), list[Point](), 1
    opened_at = ""
    for (opened_at, position, rules), rows in groupby(_stakes(sql, query), lambda row: row[:3]):
        kinds = list(rows)
        stakes = {kind: stake for *_, kind, stake, _ in kinds}
        run.add(book.text(rules, position), stakes, -sum(row[-1] for row in kinds))
        if run.rounds % step == 0:
            points.append(run.point(datetime.fromisoformat(opened_at)))
        if len(points) == MOST_POINTS:
            points, step = points[1::2], 2 * step
    if run.rounds % step:
        points.append(run.point(datetime.fromisoformat(opened_at)))
    return points


def _stakes(sql: Connection, query: ReportQuery) -> Iterator[Row]:
    """A row for each round and kind, in order of time, fetched an hour at a time."""
    keys = *rounds.c["opened_at", "position", "rules"], bets.c.kind
    hour_of = func.substr(rounds.c.opened_at, 1, len("2026-03-01T21")).label("hour")
    for day in days_with_figures(sql, query):
        hours = ReportQuery((), day, day, query.table).rounds(with_bets=False).add_columns(hour_of)
        of_an_hour = (
            replace(query, from_day=day, to_day=day)
            .rounds(with_bets=True, between=(bindparam("hour"), bindparam("end")))
            .add_columns(*keys, func.sum(bets.c.stake), func.sum(bets.c.net))
            .where(IS_SETTLED, ~AT_A_TERMINAL)
            .group_by(*keys)
            .order_by(*keys)
        )
        for (hour,) in sql.execute(hours.distinct().order_by(hour_of)):
            yield from sql.execute(of_an_hour, {"hour": hour, "end": f"{hour}:60"})


@lru_cache(maxsize=256)
def _covariances(rules_text: str) -> dict[tuple[str, str], float]:
    return {pair: float(exact) for pair, exact in covariances(stored_rules(rules_text)).items()}
