"""Markers, as their papers and lists show them."""

from dataclasses import dataclass
from datetime import date, datetime
from operator import eq, ge, le

from sqlalchemy import select

from domain.errors import NotFound
from domain.language import _
from domain.model.marker import Marker, MarkerStatus, Tender
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.statements import given
from domain.views.ordering import beyond
from domain.views.rounds.search import as_stored
from domain.views.rows import schema


@dataclass(frozen=True, slots=True)
class RepaymentView:
    number: int
    at: datetime
    by: str | None
    amount: int
    period: int
    void_reason: str | None


@dataclass(frozen=True, slots=True)
class MarkerView:
    number: int
    tender: Tender
    status: MarkerStatus
    table: str
    period: int
    seat: str
    slot: int
    patron: str
    amount: int
    outstanding: int
    gaming_day: date
    issued_at: datetime
    dealer: str
    approved_by: str
    repayments: list[RepaymentView]
    transferred: int | None
    transferred_by: str | None
    transferred_at: datetime | None
    received_by: str | None
    voided_by: str | None
    void_reason: str | None


@dataclass(frozen=True, slots=True)
class MarkerFilter:
    table: str | None = None
    status: MarkerStatus | None = None
    from_day: date | None = None
    to_day: date | None = None
    unreceived: bool = False  # only those that were transferred, and that the cage has not signed


def marker_numbered(cache: AggregateCache, number: int) -> Marker:
    marker = cache.find(Marker, Marker.id_of(number))
    if marker is None:
        raise NotFound(_("There is no marker {number}.", number=number))
    return marker


def marker_view(cache: AggregateCache, number: int) -> MarkerView:
    marker = marker_numbered(cache, number)
    transfer, voids = marker.transfer, marker.void_repayments
    return MarkerView(
        number=number,
        tender=marker.tender,
        status=marker.status,
        table=marker.table,
        period=marker.period,
        **marker.chair._asdict(),
        patron=marker.patron,
        amount=marker.amount,
        outstanding=marker.outstanding,
        gaming_day=marker.gaming_day,
        issued_at=marker.created_on,
        dealer=marker.dealer,
        approved_by=marker.approved_by,
        repayments=[
            RepaymentView(
                n, r.timestamp, r.by, r.amount, r.period, voids[n].reason if n in voids else None
            )
            for n, r in enumerate(marker.repayments, 1)
        ],
        transferred=transfer.amount if transfer else None,
        transferred_by=transfer.by if transfer else None,
        transferred_at=transfer.timestamp if transfer else None,
        received_by=marker.receipt.by if marker.receipt else None,
        voided_by=marker.voiding.by if marker.voiding else None,
        void_reason=marker.voiding.reason if marker.voiding else None,
    )


def markers(
    sql: Connection,
    wanted: MarkerFilter,
    before: int | None,
    limit: int,
    oldest_first: bool = False,
) -> list[MarkerView]:
    """`before` is the last marker's number on the page before."""
    marker = schema.markers.c
    conditions = given(
        (marker.table_name, eq, as_stored(sql, Table, wanted.table)),
        (marker.status, eq, wanted.status),
        (marker.gaming_day, ge, wanted.from_day and str(wanted.from_day)),
        (marker.gaming_day, le, wanted.to_day and str(wanted.to_day)),
    )
    if wanted.unreceived:
        conditions += [marker.status == MarkerStatus.TRANSFERRED, marker.received_by.is_(None)]
    query = beyond(select(marker.number).where(*conditions), marker.number, before, oldest_first)
    cache = AggregateCache(sql)
    return [marker_view(cache, number) for (number,) in sql.execute(query.limit(limit))]
