"""Read rows for the books: boxes, markers, each shift's figures, and adjustments to audits."""

from sqlalchemy import bindparam, func, select

from domain.clock import utc_text
from domain.model.audited_day import AuditedDay
from domain.model.base import Aggregate
from domain.model.box import Box
from domain.model.marker import Marker
from domain.model.shift_figures import BoxCount, Period, figures_of
from domain.model.tray import Purpose, Tray
from domain.store.database import Connection
from domain.store.statements import Upsert, first_value, named_rows
from domain.views.rows import schema
from domain.views.rows.ledger_rows import flows_in, is_unkeyed
from domain.views.rows.schema import SUMMED, boxes, counts, markers, shifts

_PUT_BOX, _PUT_MARKER, _PUT_SHIFT = Upsert(boxes), Upsert(markers), Upsert(shifts)
_PUT_MONTH, _PUT_ADJUSTMENT = Upsert(schema.shift_months), Upsert(schema.audit_adjustments)
_OF_SHIFT: dict[str, object] = {
    name: bindparam(name) for name in ("gaming_day", "table_name", "shift")
}
# Left unordered, or SQLite would go through all of a table's counts to save itself the sorting.
_COUNTS = select(counts).filter_by(**_OF_SHIFT).where(counts.c.opener.is_not(None))
_BOXES = select(*boxes.c["number", "last_period", "total"]).filter_by(**_OF_SHIFT)
# What any number of `shifts` add up to.
SHIFT_SUMS = (
    (func.count() - func.count(shifts.c.win)).label("uncounted"),
    *(func.sum(shifts.c[name]).label(name) for name in SUMMED),
)
_MONTH = select(*SHIFT_SUMS).where(
    shifts.c.table_name == bindparam("table_name"),
    shifts.c.gaming_day.between(bindparam("first"), bindparam("last")),
)

Shift = dict[str, str]  # its gaming_day, table_name and shift


def shift_key(day: object, table: str, shift: str) -> Shift:
    return {"gaming_day": str(day), "table_name": table, "shift": shift}


def project(sql: Connection, aggregate: Aggregate) -> None:
    """After `ledger_rows`, whose counts it reads."""
    match aggregate:
        case Tray() if count := aggregate.count:
            _project_shift(sql, shift_key(count.gaming_day, aggregate.table, count.shift))
        case Box():
            shift = shift_key(aggregate.gaming_day, aggregate.table, aggregate.shift)
            sql.execute(_PUT_BOX, _box_row(aggregate) | shift)
            _project_shift(sql, shift)
        case Marker():
            sql.execute(_PUT_MARKER, _marker_row(aggregate))
        case AuditedDay():
            for made_on in {each.made_on for each in aggregate.adjustments}:
                sql.execute(_PUT_ADJUSTMENT, {"made_on": made_on, "day": str(aggregate.day)})


def periods_of(sql: Connection, shift: Shift) -> list[Period]:
    return [
        Period(
            row["period"],
            row["at"],
            row["purpose"] != Purpose.OPEN,
            row["opener"],
            row["closer"],
            flows_in(row["flows"]),
            row["counted_win"],
            None if is_unkeyed(sql, row["table_name"], row["period"]) else row["win"],
            row["waived"] + row["more_owed"],
            row["variance"],
        )
        for row in sorted(named_rows(sql, _COUNTS, shift), key=lambda row: row["period"])
    ]


def boxes_of(sql: Connection, shift: Shift) -> list[BoxCount]:
    rows = sql.execute(_BOXES, shift)
    return [BoxCount(range(first, last + 1), total) for first, last, total in rows]


def last_marker_number(sql: Connection) -> int:
    return first_value(sql, select(func.max(markers.c.number))) or 0


def marker_with_key(sql: Connection, table: str, key: str) -> int | None:
    found = select(markers.c.number).filter_by(table_name=table, request_key=key)
    number: int | None = first_value(sql, found)
    return number


def _project_shift(sql: Connection, shift: Shift) -> None:
    periods = periods_of(sql, shift)
    if figures := figures_of(periods, boxes_of(sql, shift)):
        end = {"ended_at": periods[-1].ended_at, "period": periods[-1].number}
        sql.execute(_PUT_SHIFT, shift | end | figures._asdict())
        month, table = shift["gaming_day"][:7], {"table_name": shift["table_name"]}
        (sums,) = named_rows(sql, _MONTH, table | {"first": f"{month}-01", "last": f"{month}-31"})
        sql.execute(_PUT_MONTH, sums | table | {"month": month})


def _box_row(box: Box) -> dict[str, object]:
    variance = box.counts[-1].variance if box.counts else None
    return {
        "number": box.number,
        "last_period": box.pulls[-1].period,
        "pulled_at": utc_text(box.pulls[-1].timestamp),
        "counts": len(box.counts),
        "total": box.total,
        "variance": variance,
        "unexplained": variance if box.is_unexplained else None,
    }


def _marker_row(marker: Marker) -> dict[str, object]:
    return {
        "number": marker.number,
        "table_name": marker.table,
        "request_key": marker.key,
        "gaming_day": str(marker.gaming_day),
        "tender": marker.tender,
        "status": marker.status,
        "transferred_on": marker.transfer and marker.transfer.gaming_day,
        "transferred": marker.transfer and marker.transfer.amount,
        "received_by": marker.receipt and marker.receipt.by,
    }
