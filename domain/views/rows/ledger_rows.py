"""Read rows for trays, slips, the ledger's entries, patrons, and shoes' batches and order."""

import json
from datetime import date

from sqlalchemy import bindparam, func, select

from domain.clock import utc_text
from domain.model.base import Aggregate
from domain.model.ledger import Entered, Flow, LedgerEntry, by_figure
from domain.model.patron import MemberStatus, Patron
from domain.model.shoe import Shoe
from domain.model.slip import Slip
from domain.model.tray import Tray
from domain.model.visit import Rating, Visit
from domain.store.database import Connection
from domain.store.statements import Upsert, first_value
from domain.views.rows import schema
from domain.views.rows.schema import entries, ids_of, slip_keys, slips

_PUT_PATRON, _PUT_VISIT = Upsert(schema.patrons), Upsert(schema.visits, only=["left_at"])
_PUT_ENTRY = Upsert(entries, only=["void_reason"])
_PUT_SLIP, _PUT_SLIP_KEY = Upsert(slips, only=["status", "gaming_day"]), Upsert(slip_keys)
_PUT_COUNT, _PUT_WAIVER = Upsert(schema.counts), Upsert(schema.waivers, only=["amount"])
_PUT_RATING, _PUT_UNKEYED = Upsert(schema.ratings), Upsert(schema.unkeyed_trays)
_PUT_ORDER = Upsert(schema.shoe_orders, only=["cards"])
_UNKEYED = select(schema.unkeyed_trays).filter_by(
    table_name=bindparam("table"), period=bindparam("period")
)
_PUT_BATCH = Upsert(schema.batches)
_WITH_BATCH = (
    select(*schema.batches.c["table_name", "shoe"])
    .filter_by(batch=bindparam("batch"))
    .order_by(*schema.batches.primary_key)
    .limit(2)
)
_CASH = (
    select(entries.c.gaming_day, func.sum(entries.c.amount))
    .where(entries.c.flow == Flow.DROP, entries.c.void_reason.is_(None))
    .where(entries.c.patron.in_(ids_of(bindparam("member"))))
    .group_by(entries.c.gaming_day)
)
_CASH_OF_DAY = _CASH.where(entries.c.gaming_day == bindparam("day"))


def project(sql: Connection, aggregate: Aggregate) -> None:
    match aggregate:
        case Tray():
            _project_tray(sql, aggregate)
        case Shoe():
            _project_shoe(sql, aggregate)
        case Patron():
            sql.execute(_PUT_PATRON, _patron_row(aggregate))
        case Visit():
            left_at = aggregate.left_at and utc_text(aggregate.left_at)
            times = {"seated_at": utc_text(aggregate.created_on), "left_at": left_at}
            sql.execute(_PUT_VISIT, _at_chair(aggregate) | times)
            if not aggregate.keyed:
                sql.execute(_PUT_RATING, _rating_row(aggregate))
        case Entered():
            sql.execute_many(_PUT_ENTRY, map(_entry_row, aggregate.entries))
        case Slip():
            _project_slip(sql, aggregate)


def _patron_row(patron: Patron) -> dict[str, object]:
    return {
        "id": str(patron.id),
        "member": patron.known_as or str(patron.id),
        "status": None if patron.status is MemberStatus.ACTIVE else patron.status,
        "until": patron.until and patron.until.isoformat(),
    }


def _at_chair(each: Visit | LedgerEntry) -> dict[str, object]:
    whose = {"id": str(each.id), "patron": each.patron, "table_name": each.table}
    return whose | each.chair._asdict()


def _rating_row(visit: Visit) -> dict[str, object]:
    return {
        "id": str(visit.id),
        "seated_steady": utc_text(visit.began),
        "left_steady": visit.left_steady and utc_text(visit.left_steady),
        "rated_by": visit.rated_by,
        **(visit.rating._asdict() if visit.rating else dict.fromkeys(Rating._fields)),
    }


def _entry_row(entry: LedgerEntry) -> dict[str, object]:
    when = {"gaming_day": entry.gaming_day.isoformat(), "at": utc_text(entry.at)}
    return entry._asdict() | _at_chair(entry) | when


def _project_shoe(sql: Connection, shoe: Shoe) -> None:
    which = {"table_name": shoe.table, "shoe": shoe.number}
    if shoe.batch:
        sql.execute(_PUT_BATCH, which | {"batch": shoe.batch.casefold()})
    if shoe.ended_at:
        sql.execute(_PUT_ORDER, which | {"ended_at": utc_text(shoe.ended_at), "cards": shoe.order})


def _project_slip(sql: Connection, slip: Slip) -> None:
    row = {
        "number": slip.number,
        "table_name": slip.table,
        "flow": slip.flow,
        "amount": slip.amount,
        "requested_at": utc_text(slip.created_on),
        "status": slip.status,
        "gaming_day": slip.gaming_day and slip.gaming_day.isoformat(),
    }
    sql.execute(_PUT_SLIP, row)


def _project_tray(sql: Connection, tray: Tray) -> None:
    period = {"table_name": tray.table, "period": tray.number}
    if not tray.keyed:
        sql.execute(_PUT_UNKEYED, period | {"dropped": tray.flows[Flow.DROP]})
    for waiver in tray.waivers:
        when = {"version": waiver.originator_version, "gaming_day": waiver.gaming_day}
        sql.execute(_PUT_WAIVER, {**period, **when, "amount": waiver.amount})
    if count := tray.count:
        for key, number in tray.slip_keys.items():
            sql.execute(
                _PUT_SLIP_KEY, {"table_name": tray.table, "slip_key": key, "number": number}
            )
        row = {
            "gaming_day": count.gaming_day,
            "at": utc_text(count.timestamp),
            "purpose": count.purpose,
            "dealer": count.dealer,
            "supervisor": count.by,
            "opener": tray.opening_value,
            "closer": count.total,
            "counted_win": tray.counted_win,
            "win": tray.win,
            "waived": tray.waived,
            "more_owed": tray.more_owed,
            "variance": count.variance,
            "flows": json.dumps(tray.flows, sort_keys=True),
            "shift": count.shift,
        }
        sql.execute(_PUT_COUNT, period | row)


def flows_in(column: str) -> dict[str, int]:
    """A count's `flows`, by the ledger's figures."""
    moved = json.loads(column)
    if type(moved) is not dict or any(type(amount) is not int for amount in moved.values()):
        raise ValueError("These are not a tray's flows.")
    return by_figure({Flow(flow): amount for flow, amount in moved.items()})


def is_unkeyed(sql: Connection, table: str, period: int) -> bool:
    return bool(sql.execute(_UNKEYED, {"table": table, "period": period}))


def shoe_with_batch(sql: Connection, batch: str, apart_from: Shoe) -> tuple[str, int] | None:
    """Its table and its number."""
    found = ((table, n) for table, n in sql.execute(_WITH_BATCH, {"batch": batch.casefold()}))
    return next((each for each in found if each != (apart_from.table, apart_from.number)), None)


def last_slip_number(sql: Connection) -> int:
    return first_value(sql, select(func.max(slips.c.number))) or 0


def slip_with_key(sql: Connection, table: str, key: str) -> int | None:
    rows = sql.execute(select(slip_keys.c.number).filter_by(table_name=table, slip_key=key))
    return rows[0][0] if rows else None


def cash_by_day(sql: Connection, member: str, day: date | None = None) -> dict[date, int]:
    """What a patron bought in for at all tables, also while they were anonymous."""
    rows = sql.execute(_CASH_OF_DAY if day else _CASH, {"member": member, "day": str(day)})
    return {date.fromisoformat(text): amount for text, amount in rows}
