"""How each dealer's rounds went: their pace, and how many met trouble."""

from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import case, func, select, tuple_

from domain.model.round_state import Flag
from domain.store.database import Connection
from domain.views.directory import natural_order
from domain.views.reports.figures import Figures
from domain.views.reports.query import ReportQuery
from domain.views.reports.sums import play_sums
from domain.views.rows.schema import rounds, significant
from domain.views.rows.significant_rows import Significance

_PLACE = "table_name", "shoe", "number"
_HELD = select(*significant.c[_PLACE]).where(significant.c.kind == Significance.HOLD)
_TROUBLES = tuple_(*rounds.c[_PLACE]).in_(_HELD), rounds.c.flags.like(f"% {Flag.LATE_BET} %")


class DealerLine(NamedTuple):
    """Each count is of rounds, however often it happened in one."""

    dealer: str | None
    rounds: int
    rounds_per_hour: Decimal | None
    holds: int
    corrections: int
    voids: int
    late_bets: int


def dealer_lines(sql: Connection, query: ReportQuery) -> list[DealerLine]:
    query = replace(query, by=("dealer",))
    played = {dealer: figures for (dealer,), figures in play_sums(sql, query).items()}
    counts = (func.count(case((trouble, 1))) for trouble in _TROUBLES)
    rows = query.rounds(with_bets=False).add_columns(rounds.c.dealer, *counts)
    lines = []
    for dealer, holds, late in sql.execute(rows.group_by(rounds.c.dealer)):
        play = played.get(dealer, Figures())
        pace = play.rounds, play.rounds_per_hour
        lines.append(DealerLine(dealer, *pace, holds, play.corrections, play.voids, late))
    return sorted(lines, key=lambda line: (line.dealer is None, natural_order(line.dealer or "")))
