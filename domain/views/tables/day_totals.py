"""What each table has done in a gaming day."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from sqlalchemy import bindparam, func, select

from domain.model.round_state import Status
from domain.store.database import Connection
from domain.views.reports.figures import Figures, hold_of
from domain.views.rows.schema import counts, table_days, unkeyed_rounds, unkeyed_trays

_count, _tray = counts.c, unkeyed_trays.c
_PLAYED = select(*table_days.c["table_name", "rounds", "turnover", "win"]).filter_by(
    day=bindparam("day")
)
_UNKEYED = (
    select(unkeyed_rounds.c.table_name, func.count())
    .filter_by(day=bindparam("day"), status=Status.SETTLED.value)
    .group_by(unkeyed_rounds.c.table_name)
)
_COUNTED = (
    select(_count.table_name, func.sum(_count.counted_win), func.sum(_tray.dropped))
    .where(_count.gaming_day == bindparam("day"))
    .where(_tray.table_name == _count.table_name, _tray.period == _count.period)
    .group_by(_count.table_name)
)


@dataclass(frozen=True, slots=True)
class DayTotal:
    """Of settled rounds, as in a report. `win` is the house's. Amounts are minor units."""

    rounds: int = 0
    turnover: int | None = 0
    win: int | None = 0
    unkeyed_rounds: int | None = None
    win_by_counts: int | None = None
    hold_by_counts: Decimal | None = None


def day_totals(sql: Connection, day: date) -> dict[str, DayTotal]:
    """By table. One that has closed no round, and counted no win, is left out."""
    given = {"day": str(day)}
    found = {
        table: Figures(rounds, turnover=turnover, win=win)
        for table, rounds, turnover, win in sql.execute(_PLAYED, given)
    }
    for table, rounds in sql.execute(_UNKEYED, given):
        found[table] = replace(found[table], unkeyed_rounds=rounds)
    for table, win, drop in sql.execute(_COUNTED, given):
        counted = Figures(win=win, unkeyed_rounds=0, win_by_counts=win, drop_in_counts=drop)
        found[table] = found.get(table, Figures()) + counted
    return {table: _total(figures.as_known()) for table, figures in found.items()}


def _total(day: Figures) -> DayTotal:
    hold = hold_of(day.win_by_counts or 0, day.drop_in_counts or 0)
    return DayTotal(day.rounds, day.turnover, day.win, day.unkeyed_rounds, day.win_by_counts, hold)
