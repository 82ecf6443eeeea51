"""Drop boxes: what the count room may know of them, and what an auditor may."""

from dataclasses import dataclass
from datetime import date, datetime
from operator import attrgetter, eq, ge, le

from sqlalchemy import func, select

from domain.errors import NotFound
from domain.language import Labelled, _, pgettext
from domain.model.box import Box
from domain.model.table import Table
from domain.model.tray import Tray, chips_of
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.histories import first_event
from domain.store.statements import first_value, given, named_rows
from domain.views.books.shift_order import in_shift_order
from domain.views.directory import get_by_name
from domain.views.rounds.search import as_stored
from domain.views.rows import schema

MOST_LISTED = 5000
_box = schema.boxes.c


class BoxStatus(Labelled):
    UNCOUNTED = "uncounted", pgettext("a box is", "Not counted")
    COUNTED = "counted", pgettext("a box is", "Counted")
    UNEXPLAINED = "unexplained", pgettext("a box is", "To explain")


_HAS_STATUS = {
    BoxStatus.UNCOUNTED: _box.total.is_(None),
    BoxStatus.COUNTED: _box.total.is_not(None),
    BoxStatus.UNEXPLAINED: _box.unexplained.is_not(None),
}


@dataclass(frozen=True, slots=True)
class BoxLabel:
    """All that the count room is told: nothing of what was keyed."""

    table: str
    number: int
    gaming_day: date
    shift: str
    pulled_at: datetime
    counts: int


@dataclass(frozen=True, slots=True)
class ListedBox:
    label: BoxLabel
    status: BoxStatus
    total: int | None
    variance: int | None


@dataclass(frozen=True, slots=True)
class BoxCountView:
    at: datetime
    by: str | None
    witness: str
    notes: dict[int, int]
    total: int
    variance: int
    reason: str


@dataclass(frozen=True, slots=True)
class BoxView:
    label: BoxLabel
    periods: list[int]
    keyed: int
    staff: list[str]
    counts: list[BoxCountView]
    is_unexplained: bool
    explanation: str | None
    explained_by: str | None
    explained_at: datetime | None


@dataclass(frozen=True, slots=True)
class BoxFilter:
    table: str | None = None
    status: BoxStatus | None = None
    from_day: date | None = None
    to_day: date | None = None


def box_numbered(cache: AggregateCache, table: str, number: int) -> Box:
    name = get_by_name(cache, Table, table).name
    box = cache.find(Box, Box.id_of(name, number))
    if box is None:
        raise NotFound(_("{table} has no box {box}.", table=name, box=number))
    return box


def label_of(box: Box) -> BoxLabel:
    where = box.table, box.number, box.gaming_day, box.shift
    return BoxLabel(*where, box.pulls[-1].timestamp, len(box.counts))


def box_view(cache: AggregateCache, table: str, number: int) -> BoxView:
    box = box_numbered(cache, table, number)
    explained = box.explanation
    return BoxView(
        label_of(box),
        [pull.period for pull in box.pulls],
        box.keyed,
        sorted(box.staff),
        [
            BoxCountView(
                c.timestamp, c.by, c.witness, chips_of(c.notes), c.total, c.variance, c.reason
            )
            for c in box.counts
        ],
        box.is_unexplained,
        *((explained.text, explained.by, explained.timestamp) if explained else (None, None, None)),
    )


def boxes(sql: Connection, wanted: BoxFilter, oldest_first: bool = False) -> list[ListedBox]:
    """In the order in which a count room works: by day, then by shift, then by table."""
    conditions = given(
        (_box.table_name, eq, as_stored(sql, Table, wanted.table)),
        (_box.gaming_day, ge, wanted.from_day and str(wanted.from_day)),
        (_box.gaming_day, le, wanted.to_day and str(wanted.to_day)),
    )
    conditions += [_HAS_STATUS[wanted.status]] if wanted.status else []
    order = _box.gaming_day if oldest_first else _box.gaming_day.desc()
    query = select(schema.boxes).where(*conditions).order_by(order, _box.pulled_at)
    listed = [
        ListedBox(
            BoxLabel(
                row["table_name"],
                row["number"],
                date.fromisoformat(row["gaming_day"]),
                row["shift"],
                datetime.fromisoformat(row["pulled_at"]),
                row["counts"],
            ),
            _status(row["total"], row["unexplained"]),
            row["total"],
            row["variance"],
        )
        for row in named_rows(sql, query.limit(MOST_LISTED))
    ]
    return in_shift_order(listed, attrgetter("label.gaming_day", "label.shift", "label.table"))


def _status(total: int | None, unexplained: int | None) -> BoxStatus:
    if total is None:
        return BoxStatus.UNCOUNTED
    return BoxStatus.UNEXPLAINED if unexplained else BoxStatus.COUNTED


def latest_box(cache: AggregateCache, table: str) -> Box | None:
    number = first_value(cache.sql, select(func.max(_box.number)).where(_box.table_name == table))
    return cache.get(Box, Box.id_of(table, number)) if number else None


def staff_since(sql: Connection, table: str, period: int) -> set[str]:
    """Whoever has dealt or approved anything at a table since the count that began a period."""
    event, count = schema.significant.c, schema.counts.c
    later = select(event.dealer, event.approver).where(
        event.table_name == table,
        event.position > first_event(sql, Tray.id_of(table, period).hex)[0][0],
    )
    signers = select(count.dealer, count.supervisor).filter_by(table_name=table, period=period - 1)
    return {
        name for query in (later, signers) for row in sql.execute(query) for name in row if name
    }
