"""The master report: each table and shift, with totals for the day, the month and the year."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from domain.gaming_day import Calendar
from domain.language import Labelled, _
from domain.model.procedures import Practice
from domain.model.shift_figures import ShiftFigures
from domain.model.table import Table
from domain.model.tray import Purpose
from domain.store.database import Connection
from domain.store.statements import named_rows
from domain.views.books.shift_order import in_shift_order
from domain.views.directory import names
from domain.views.reports.figures import hold_of
from domain.views.reports.query import ReportQuery
from domain.views.reports.size import rows_up_to
from domain.views.rows.book_rows import SHIFT_SUMS
from domain.views.rows.schema import SUMMED, counts, shift_months, shifts

MOST_LINES = 200_000
_LAST_COUNT = (
    select(*counts.c["at", "closer", "purpose"])
    .filter_by(table_name=bindparam("table"))
    .order_by(counts.c.period.desc())
    .limit(1)
)


class MasterLine(NamedTuple):
    day: date
    shift: str
    table: str
    period: int | None  # the last that it covers. None if its tray is still in play.
    figures: ShiftFigures

    @property
    def place(self) -> tuple[date, str, str]:
        return self.day, self.shift, self.table

    @property
    def hold(self) -> Decimal | None:
        return _hold(self.figures)


class Span(Labelled):
    DAY = "day", _("The day")
    MONTH = "month_to_date", _("Month to date")
    YEAR = "year_to_date", _("Year to date")


class Total(NamedTuple):
    day: date
    span: Span
    uncounted: int  # the lines that have no win yet, and so are missing from it
    figures: ShiftFigures

    @property
    def hold(self) -> Decimal | None:
        return _hold(self.figures)


class Master(NamedTuple):
    lines: list[MasterLine]
    totals: list[Total]  # three for each day that has lines


def _hold(figures: ShiftFigures) -> Decimal | None:
    return None if figures.win is None else hold_of(figures.win, figures.counted_drop or 0)


def master_report(
    sql: Connection, query: ReportQuery, calendar: Calendar, practice: Practice, now: datetime
) -> Master:
    lines = counted_lines(sql, query)
    taken = {line.place for line in lines}
    in_play = [
        line
        for line in _in_play(sql, query, calendar, practice, now)
        if line.place not in taken and query.covers_day(line.day)
    ]
    lines = in_shift_order(lines + in_play, lambda line: line.place)
    lines.sort(key=lambda line: line.day)  # an open tray's day may be before a counted one's
    days = sorted({line.day for line in lines})
    return Master(lines, list(_totals(sql, query, days, in_play)) if days else [])


def counted_lines(sql: Connection, query: ReportQuery) -> list[MasterLine]:
    """The shifts whose trays have been counted, in the order of the counts."""
    chosen = query.rows(shifts).add_columns(
        *shifts.c[("gaming_day", "shift", "table_name", "period", *ShiftFigures._fields)]
    )
    order = shifts.c["gaming_day", "ended_at", "table_name"]
    rows = rows_up_to(sql, chosen.order_by(*order), MOST_LINES)
    return [
        MasterLine(date.fromisoformat(r[0]), r[1], r[2], r[3], ShiftFigures(*r[4:])) for r in rows
    ]


def _in_play(
    sql: Connection, query: ReportQuery, calendar: Calendar, practice: Practice, now: datetime
) -> Iterator[MasterLine]:
    """A line for each open tray, in the shift to which a count made now would go."""
    for table in filter(query.covers, names(sql, Table)):
        for at, closer, purpose in sql.execute(_LAST_COUNT, {"table": table}):
            if purpose != Purpose.CLOSE:
                middle = now - (now - datetime.fromisoformat(at)) / 2
                shift = calendar.shift_of(middle, practice.shift_starts)
                yield MasterLine(calendar.day_of(middle), shift, table, None, ShiftFigures(closer))


_Sums = Mapping[str, int | None]


def _totals(
    sql: Connection, query: ReportQuery, days: list[date], in_play: list[MasterLine]
) -> Iterator[Total]:
    """Whole months come from their own rows, so that the year's length costs nothing."""
    first = days[0].replace(day=1)
    by_day = replace(query, from_day=first, to_day=days[-1]).rows(shifts)
    by_day = by_day.add_columns(shifts.c.gaming_day, *SHIFT_SUMS).group_by(shifts.c.gaming_day)
    sums: dict[date, _Sums] = defaultdict(dict)
    for row in named_rows(sql, by_day):
        sums[date.fromisoformat(row.pop("gaming_day"))] = row
    for line in in_play:
        sums[line.day] = _added(sums[line.day], {"uncounted": 1})
    years = defaultdict[int, _Sums](dict, {first.year: _year_before(sql, query, first)})
    months = defaultdict[date, _Sums](dict)
    for day in sorted(sums):
        month = months[day.replace(day=1)] = _added(months[day.replace(day=1)], sums[day])
        year = years[day.year] = _added(years[day.year], sums[day])
        for span, each in zip(Span, (sums[day], month, year), strict=True):
            if day >= days[0]:
                figures = ShiftFigures(**{name: each.get(name) for name in SUMMED})
                yield Total(day, span, each.get("uncounted") or 0, figures)


def _year_before(sql: Connection, query: ReportQuery, first: date) -> _Sums:
    month = shift_months.c
    tables = [table for table in names(sql, Table) if query.covers(table)]
    earlier = select(*(func.sum(month[name]).label(name) for name in ("uncounted", *SUMMED))).where(
        month.month >= f"{first.year:04}-01", month.month < first.isoformat()[:7]
    )
    if query.table or query.pit:
        earlier = earlier.where(month.table_name.in_(tables))
    return named_rows(sql, earlier)[0]


def _added(one: _Sums, other: _Sums) -> _Sums:
    known = {name: value for name, value in other.items() if value is not None}
    return {**one, **{name: (one.get(name) or 0) + value for name, value in known.items()}}
