"""The log of significant events, in keyset pages, newest first."""

from dataclasses import dataclass
from operator import eq, lt
from uuid import UUID

from sqlalchemy import select

from domain.game.money import Currency
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.recorder import event_at
from domain.store.statements import given, inline
from domain.views.log.entries import LogEntry, log_entry
from domain.views.rounds.search import as_stored
from domain.views.rows.schema import significant
from domain.views.rows.significant_rows import Significance

_row = significant.c
_NEWEST = select(
    *_row["position", "kind", "subject", "table_name", "shoe", "number", "dealer", "approver"]
).order_by(_row.position.desc())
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
) -> LogPage:
    conditions = given(
        (_row.table_name, eq, as_stored(sql, Table, wanted.table)),
        (_row.dealer, eq, as_stored(sql, Staff, wanted.dealer)),
        (_row.approver, eq, as_stored(sql, Staff, wanted.approver)),
        (_row.aggregate, eq, wanted.aggregate and wanted.aggregate.hex),
        (_row.position, lt, before),
    )
    if wanted.kind:
        of_kind = _row.kind == wanted.kind
        conditions.insert(
            0, of_kind | _keyed_by_ruling if wanted.kind is Significance.RULING else of_kind
        )
    rows = sql.execute(_NEWEST.where(*conditions).limit(limit + 1))
    cache = AggregateCache(sql)
    events = [
        SignificantEvent(log_entry(cache, currency, logged), Significance(kind), *rest)
        for position, kind, *rest in rows[:limit]
        if (logged := event_at(sql, position))
    ]
    return LogPage(events, rows[limit - 1][0] if len(rows) > limit else None)
