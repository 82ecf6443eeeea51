"""Fill and credit slips."""

from dataclasses import dataclass
from datetime import date, datetime

from domain.errors import NotFound
from domain.model.slip import Slip, SlipStatus
from domain.model.table import Table
from domain.model.tray import Flow
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.views.rounds.search import as_stored


@dataclass(frozen=True, slots=True)
class SlipView:
    number: int
    table: str
    kind: Flow
    chips: dict[int, int]
    amount: int
    status: SlipStatus
    requested_by: str
    requested_at: datetime
    confirmed_by: str | None
    confirmed_at: datetime | None
    gaming_day: date | None  # on which the chips moved
    period: int | None
    voided_by: str | None
    voided_at: datetime | None
    void_reason: str | None


@dataclass(frozen=True, slots=True)
class SlipFilter:
    table: str | None = None
    day: date | None = None
    status: SlipStatus | None = None


def slip_view(cache: AggregateCache, number: int) -> SlipView:
    slip = cache.find(Slip, Slip.id_of(number))
    if slip is None:
        raise NotFound(f"There is no slip {number}.")
    return SlipView(
        number=slip.number,
        table=slip.table,
        kind=slip.flow,
        chips=dict(slip.chips),
        amount=slip.amount,
        status=slip.status,
        requested_by=slip.requested_by,
        requested_at=slip.created_on,
        confirmed_by=slip.confirmed_by,
        confirmed_at=slip.confirmed_at,
        gaming_day=slip.gaming_day,
        period=slip.period,
        voided_by=slip.voided_by,
        voided_at=slip.modified_on if slip.voided_by else None,
        void_reason=slip.void_reason,
    )


def slips(sql: Connection, wanted: SlipFilter, before: int | None, limit: int) -> list[SlipView]:
    """Newest first. `before` is a slip's number."""
    conditions = {
        "table_name = ?": as_stored(sql, Table, wanted.table),
        "gaming_day = ?": wanted.day and wanted.day.isoformat(),
        "status = ?": wanted.status and wanted.status.value,
        "number < ?": before,
    }
    given = {text: value for text, value in conditions.items() if value is not None}
    rows = sql.execute(
        f"SELECT number FROM slips WHERE {' AND '.join(given) or 'TRUE'}"
        " ORDER BY number DESC LIMIT ?",
        (*given.values(), limit),
    )
    cache = AggregateCache(sql)
    return [slip_view(cache, number) for (number,) in rows]
