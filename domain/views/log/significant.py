"""The log of significant events, in keyset pages."""

from dataclasses import dataclass
from operator import eq, ge, lt
from uuid import UUID

from sqlalchemy import select

from domain.game.money import Currency
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.recorder import event_at
from domain.store.statements import given, inline, unindexed
from domain.views.log.entries import LogEntry, log_entry
from domain.views.ordering import beyond
from domain.views.rounds.search import as_stored
from domain.views.rows.schema import significant
from domain.views.rows.significant_rows import Significance
from domain.views.tables.pits import tables_in

_row = significant.c
_EVENTS = select(
    *_row["position", "kind", "subject", "table_name", "shoe", "number", "dealer", "approver"]
)
# A ruling that keys in cards is filed with the manual cards, but is a ruling too.
_keyed_by_ruling = (_row.kind == inline(Significance.MANUAL_CARD.value)) & _row.approver.is_not(
    None
)


@dataclass(frozen=True, slots=True)
class LogFilter:
    kind: Significance | None = None
    table: str | None = None
    dealer: str | None = None
    approver: str | None = None
    aggregate: UUID | None = None
    since: str | None = None  # from `Calendar.between`
    until: str | None = None
    pit: str | None = None


@dataclass(frozen=True, slots=True)
class SignificantEvent:
    entry: LogEntry
    kind: Significance
    subject: str | None  # the user or the rules profile that was changed
    table: str | None
    shoe: int | None
    number: int | None  # of the round, whose id is the entry's aggregate
    dealer: str | None
    approver: str | None


@dataclass(frozen=True, slots=True)
class LogPage:
    events: list[SignificantEvent]
    next: int | None  # pass it as `before` for the following page


def significant_page(
    sql: Connection,
    currency: Currency,
    wanted: LogFilter,
    before: int | None = None,
    limit: int = 50,
    oldest_first: bool = False,
) -> LogPage:
    cache = AggregateCache(sql)
    conditions = given(
        (_row.table_name, eq, as_stored(sql, Table, wanted.table)),
        (_row.dealer, eq, as_stored(sql, Staff, wanted.dealer)),
        (_row.approver, eq, as_stored(sql, Staff, wanted.approver)),
        (_row.aggregate, eq, wanted.aggregate and wanted.aggregate.hex),
        (_row.at, ge, wanted.since),
        (_row.at, lt, wanted.until),
    )
    if wanted.pit:
        conditions.append(unindexed(_row.table_name).in_(tables_in(cache, wanted.pit)[1]))
    if wanted.kind:
        of_kind = _row.kind == wanted.kind
        conditions.insert(
            0, of_kind | _keyed_by_ruling if wanted.kind is Significance.RULING else of_kind
        )
    query = beyond(_EVENTS.where(*conditions), _row.position, before, oldest_first)
    rows = sql.execute(query.limit(limit + 1))
    events = [
        SignificantEvent(log_entry(cache, currency, logged), Significance(kind), *rest)
        for position, kind, *rest in rows[:limit]
        if (logged := event_at(sql, position))
    ]
    return LogPage(events, rows[limit - 1][0] if len(rows) > limit else None)
