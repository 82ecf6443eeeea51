"""The log of significant events, in keyset pages, newest first."""

from dataclasses import dataclass
from uuid import UUID

from domain.game.money import Currency
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.recorder import read_log
from domain.views.log.entries import LogEntry, log_entry
from domain.views.rounds.search import as_stored
from domain.views.rows.significant_rows import Significance

# A ruling that keys in cards is filed with the manual cards, but is a ruling too.
_RULINGS = "(kind = ? OR (kind = 'manual_card' AND approver IS NOT NULL))"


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
    conditions = {
        _RULINGS if wanted.kind is Significance.RULING else "kind = ?": wanted.kind
        and wanted.kind.value,
        "table_name = ?": as_stored(sql, Table, wanted.table),
        "dealer = ?": as_stored(sql, Staff, wanted.dealer),
        "approver = ?": as_stored(sql, Staff, wanted.approver),
        "aggregate = ?": wanted.aggregate and wanted.aggregate.hex,
        "position < ?": before,
    }
    given = {text: value for text, value in conditions.items() if value is not None}
    rows = sql.execute(
        "SELECT position, kind, subject, table_name, shoe, number, dealer, approver"
        f" FROM significant WHERE {' AND '.join(given) or 'TRUE'} ORDER BY position DESC LIMIT ?",
        (*given.values(), limit + 1),
    )
    cache = AggregateCache(sql)
    events = [
        SignificantEvent(log_entry(cache, currency, logged), Significance(kind), *rest)
        for position, kind, *rest in rows[:limit]
        for logged in read_log(sql, "rowid = ?", (position,))
    ]
    return LogPage(events, rows[limit - 1][0] if len(rows) > limit else None)
