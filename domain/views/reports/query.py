"""What a report is to cover, and what it is to be broken down by."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta, tzinfo
from operator import ge, gt, le, lt

from sqlalchemy import FromClause, Join, case, func, select

from domain.errors import BadValue
from domain.game.money import Currency
from domain.language import _
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.statements import Expression, OrderedJoin, Query, given, inline, unindexed
from domain.views.directory import bet_labels
from domain.views.ordering import Order
from domain.views.reports.figures import NAMES
from domain.views.reports.hours import Offsets, local_hour, offsets_in
from domain.views.reports.parameters import DEFAULT_BY, DIMENSIONS, FILTERS
from domain.views.rounds.round_filter import parse_filter
from domain.views.rounds.search import DAY_MARGIN, as_stored, member_id
from domain.views.rows import schema
from domain.views.rows.schema import OF_ROUND, bets, ids_of, patrons
from domain.views.tables.pits import tables_by_pit, tables_in


@dataclass(frozen=True, slots=True)
class ReportQuery:
    by: tuple[str, ...] = DEFAULT_BY
    from_day: date | None = None
    to_day: date | None = None
    table: str | None = None
    dealer: str | None = None
    kind: str | None = None
    patron: str | None = None  # a member's id covers their anonymous visits too
    pit: str | None = None
    pits: tuple[tuple[str, str], ...] = ()  # each table with its pit, if that is asked for
    offsets: Offsets = ()  # if it is by hour
    order: Order | None = None

    @property
    def dimensions(self) -> set[str]:
        """What a row must know for it, beside its day. A pit is known by its tables."""
        filters = (
            name for name in ("table", "dealer", "kind", "patron", "pit") if getattr(self, name)
        )
        return {"table" if n == "pit" else n for n in (*self.by, *filters)} - {"day", "month"}

    @property
    def tables_of_pit(self) -> list[str]:
        return [table for table, pit in self.pits if pit == self.pit]

    def covers(self, table: str) -> bool:
        return self.table in (None, table) and (not self.pit or (table, self.pit) in self.pits)

    def covers_day(self, day: date) -> bool:
        return (self.from_day or day) <= day <= (self.to_day or day)

    @property
    def day(self) -> date | None:
        """Its gaming day, if it covers just one."""
        return self.from_day if self.from_day == self.to_day else None

    @property
    def selects_bets(self) -> bool:
        return bool(self.dimensions & {"kind", "patron"})

    @property
    def is_as_signed(self) -> bool:
        """Whether its lines are whole days of tables, which is what gets signed."""
        return set(self.by) == set(DEFAULT_BY) and self.dimensions == {"table"}

    def rows(self, source: FromClause) -> Query:
        """Those that it covers, of a source with the usual column names. No column is chosen."""
        column = _by_dimension(source)
        conditions = given(
            (column["day"], ge, _text(self.from_day)), (column["day"], le, _text(self.to_day))
        )
        for name in ("table", "dealer", "kind"):
            if (value := getattr(self, name)) is not None:
                conditions.append(column[name] == value)
        if self.pit is not None:
            conditions.append(unindexed(column["table"]).in_(self.tables_of_pit))
        if self.patron is not None:
            # When days are given, the index of a patron's whole past is not the way in.
            patron = unindexed(column["patron"]) if self.from_day else column["patron"]
            conditions.append(patron.in_(ids_of(self.patron)))
        return select().select_from(source).where(*conditions)

    def rounds(self, with_bets: bool, between: tuple[object, object] | None = None) -> Query:
        """Bounds on the time of opening let an index find the days, however many exist."""
        source: FromClause = schema.rounds
        if with_bets:  # a patron's whole past has its own index; all else starts from the rounds
            join = Join if self.patron and not self.from_day else OrderedJoin
            source = join(source, bets, OF_ROUND)
        after, before = between or (
            _text(self.from_day, -DAY_MARGIN),
            _text(self.to_day, DAY_MARGIN),
        )
        opened_at = schema.rounds.c.opened_at
        return self.rows(source).where(*given((opened_at, gt, after), (opened_at, lt, before)))

    def columns(self, source: FromClause) -> list[Expression]:
        """One for each dimension in `by`."""
        column = _by_dimension(source)
        if "patron" in self.by:
            member = select(patrons.c.member).where(patrons.c.id == column["patron"])
            column["patron"] = member.scalar_subquery()
        if "pit" in self.by:
            column["pit"] = case(dict(self.pits) or {"": ""}, value=column["table"])
        if "month" in self.by:
            column["month"] = func.substr(column["day"], inline(1), inline(len("2026-03")))
        if "hour" in self.by:
            column["hour"] = local_hour(column["at"], self.offsets)
        return [column[name] for name in self.by]


def parse_query(
    sql: Connection, asked: Mapping[str, str | None], currency: Currency, zone: tzinfo
) -> ReportQuery:
    wanted = parse_filter(
        {name: asked.get(name) for name in FILTERS}, currency, zone, bet_labels(sql)
    )
    by = tuple(dict.fromkeys((asked.get("by") or "").lower().replace(",", " ").split()))
    if not set(by) <= set(DIMENSIONS):
        raise BadValue(_("A report can be by any of {names}.", names=", ".join(DIMENSIONS)), "by")
    by, cache = by or DEFAULT_BY, AggregateCache(sql)
    by_pit = tables_by_pit(cache) if wanted.pit or "pit" in by else {}
    return ReportQuery(
        by,
        wanted.from_day,
        wanted.to_day,
        as_stored(sql, Table, wanted.table),
        as_stored(sql, Staff, wanted.dealer),
        wanted.kind,
        wanted.patron and member_id(sql, wanted.patron),
        wanted.pit and tables_in(cache, wanted.pit)[0],
        tuple((table, pit) for pit, tables in by_pit.items() for table in tables),
        offsets_in(sql, zone) if "hour" in by else (),
        Order.parse(asked.get("sort"), (*by, *NAMES)),
    )


def _by_dimension(source: FromClause) -> dict[str, Expression]:
    spelt = {"gaming_day": "day", "table_name": "table", "opened_at": "at"}
    return {spelt.get(column.name, column.name): column for column in source.c}


def _text(day: date | None, shift: timedelta = timedelta()) -> str | None:
    return str(day + shift) if day else None
