"""Fill and credit slips."""

from dataclasses import dataclass
from datetime import date, datetime
from operator import eq, ge, lt

from sqlalchemy import select

from domain.errors import NotFound
from domain.language import _
from domain.model.slip import Slip, SlipStatus
from domain.model.table import Table
from domain.model.tray import Flow
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.statements import given
from domain.views.ordering import beyond
from domain.views.rounds.search import as_stored
from domain.views.rows import schema


@dataclass(frozen=True, slots=True)
class SlipView:
    number: int
    table: str
    kind: Flow
    chips: dict[int, int]
    rolling_chips: dict[int, int]
    amount: int
    status: SlipStatus
    requested_by: str
    requested_at: datetime
    cage_signed_by: str | None
    cage_signed_at: datetime | None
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
    since: str | None = None  # of the request, from `Calendar.between`
    until: str | None = None


def slip_view(cache: AggregateCache, number: int) -> SlipView:
    slip = cache.find(Slip, Slip.id_of(number))
    if slip is None:
        raise NotFound(_("There is no slip {number}.", number=number))
    return SlipView(
        number=slip.number,
        table=slip.table,
        kind=slip.flow,
        chips=dict(slip.chips),
        rolling_chips=dict(slip.rolling),
        amount=slip.amount,
        status=slip.status,
        requested_by=slip.requested_by,
        requested_at=slip.created_on,
        cage_signed_by=slip.cage_signature.by if slip.cage_signature else None,
        cage_signed_at=slip.cage_signature.timestamp if slip.cage_signature else None,
        confirmed_by=slip.confirmed_by,
        confirmed_at=slip.confirmed_at,
        gaming_day=slip.gaming_day,
        period=slip.period,
        voided_by=slip.voided_by,
        voided_at=slip.modified_on if slip.voided_by else None,
        void_reason=slip.void_reason,
    )


def slips(
    sql: Connection, wanted: SlipFilter, before: int | None, limit: int, oldest_first: bool = False
) -> list[SlipView]:
    """`before` is the last slip's number on the page before."""
    slip = schema.slips.c
    conditions = given(
        (slip.table_name, eq, as_stored(sql, Table, wanted.table)),
        (slip.gaming_day, eq, wanted.day and wanted.day.isoformat()),
        (slip.status, eq, wanted.status),
        (slip.requested_at, ge, wanted.since),
        (slip.requested_at, lt, wanted.until),
    )
    query = beyond(select(slip.number).where(*conditions), slip.number, before, oldest_first)
    rows = sql.execute(query.limit(limit))
    cache = AggregateCache(sql)
    return [slip_view(cache, number) for (number,) in rows]
