"""Lists of alerts. Those of findings are left out, unless a reader is cleared for them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import lru_cache
from operator import eq, ge, lt
from typing import NamedTuple

from sqlalchemy import bindparam, case, func, select

from domain.gaming_day import Calendar
from domain.language import _
from domain.model.alert import AlertKind, Severity
from domain.model.matter import UNCLEARED, Clearance
from domain.model.message import Message, from_column
from domain.model.round import Round
from domain.model.round_events import ExtraCardsRuled, ProposalDeclined, Ruled, RulingProposed
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection, Parameters
from domain.store.histories import latest_of
from domain.store.statements import Expression, Query, given, inline, named_rows
from domain.views.directory import get_by_id, get_by_name
from domain.views.ordering import beyond
from domain.views.patrons.identities import Identity, identity
from domain.views.protection.matters import matter_in, members_in
from domain.views.rows.schema import alerts
from domain.views.tables.pits import tables_in

_alert = alerts.c
_is_open = _alert.closing_note.is_(None)
_is_urgent = _alert.kind.in_([inline(k.value) for k in AlertKind if k.severity is Severity.URGENT])
_COUNTS = select(func.count(), func.count(case((_is_urgent, inline(1))))).where(_is_open)
_NEWEST = select(alerts).order_by(_alert.position.desc())


@dataclass(frozen=True, slots=True)
class AlertView:
    position: int
    id: str
    kind: AlertKind
    table: str | None
    round_id: str | None
    raised_at: datetime
    text: str
    acknowledged_by: str | None
    closed_by: str | None
    closing_note: str | None
    finding: str | None  # the id of the finding that raised it
    patron: Identity | None  # whom its text calls by their alias, since the log holds no name
    # These two are filled in by `as_they_stand`.
    awaits_ruling: bool = False  # if so, nobody can close it
    update: str | None = None  # what has overtaken its text

    @property
    def severity(self) -> Severity:
        return self.kind.severity


@dataclass(frozen=True, slots=True)
class AlertFilter:
    pit: str | None = None  # an alert that is of no table is every pit's
    table: str | None = None
    kind: AlertKind | None = None
    severity: Severity | None = None
    from_day: date | None = None
    to_day: date | None = None


EVERY_ALERT = AlertFilter()


class Counts(NamedTuple):
    open: int
    urgent: int  # of those


class Selection:
    """The alerts that match a filter, of those that the reader may see."""

    def __init__(
        self, cache: AggregateCache, calendar: Calendar, reader: Clearance, wanted: AlertFilter
    ) -> None:
        since, until = calendar.between(wanted.from_day, wanted.to_day)
        table = get_by_name(cache, Table, wanted.table).name if wanted.table else None
        conditions = given(
            (_alert.table_name, eq, table),
            (_alert.kind, eq, wanted.kind),
            (_alert.raised_at, ge, since),
            (_alert.raised_at, lt, until),
        )
        if wanted.severity:
            conditions.append(_is_urgent if wanted.severity is Severity.URGENT else ~_is_urgent)
        if wanted.pit:
            tables = tables_in(cache, wanted.pit)[1]
            conditions.append(_alert.table_name.in_(tables) | _alert.table_name.is_(None))
        self._sql, self._conditions = cache.sql, [_is_for(reader), *conditions]

    def counts(self) -> Counts:
        return Counts(*self._sql.execute(_COUNTS.where(*self._conditions))[0])

    def open(self, before: int | None, limit: int) -> list[AlertView]:
        return self._listed(beyond(select(alerts).where(_is_open), _alert.position, before), limit)

    def to_work(self, skip: int, limit: int) -> list[AlertView]:
        """The urgent first, so that no flood of others can push one to a later page."""
        order = _is_urgent.desc(), _alert.position.desc()
        return self._listed(select(alerts).where(_is_open).order_by(*order).offset(skip), limit)

    def closed(self, mark: int | None, limit: int, oldest_first: bool) -> list[AlertView]:
        rows = select(alerts).where(~_is_open)
        return self._listed(beyond(rows, _alert.position, mark, oldest_first), limit)

    def _listed(self, query: Query, limit: int) -> list[AlertView]:
        return _views(self._sql, query.where(*self._conditions).limit(limit))


def open_alerts(
    sql: Connection,
    table: str | None = None,
    limit: int = 200,
    before: int | None = None,
    kinds: Collection[AlertKind] = (),
    round_id: str | None = None,
    reader: Clearance = UNCLEARED,
) -> list[AlertView]:
    """Newest first. `before` is a position."""
    query = _open(table is not None, limit, before, tuple(kinds), round_id, reader)
    return _views(sql, query, {"table": table})


@lru_cache(maxsize=500)  # each table's screens ask the same for every card
def _open(
    at_a_table: bool,
    limit: int,
    before: int | None,
    kinds: tuple[AlertKind, ...],
    round_id: str | None,
    reader: Clearance,
) -> Query:
    wanted = given(
        (_alert.table_name, eq, bindparam("table") if at_a_table else None),
        (_alert.position, lt, before),
        (_alert.round_id, eq, round_id),
    )
    query = _NEWEST.where(_is_open, _is_for(reader), *wanted).limit(limit)
    return query.where(_alert.kind.in_(kinds)) if kinds else query


def _is_for(reader: Clearance) -> Expression:
    """`Alert.is_open_to`, as a condition."""
    if reader.staff:
        names_them = _alert.staff.contains(f"\n{reader.name}\n", autoescape=True)
        return _alert.staff.is_(None) | ~names_them
    return _alert.staff.is_(None) if reader.patrons else _alert.matter.is_(None)


def awaits_ruling(
    cache: AggregateCache, kind: AlertKind, table: str | None, round_id: str | None
) -> bool:
    """Whether what an alert asked for is still waiting. Closing it would hide that from the pit."""
    if kind is AlertKind.HELD and table:
        return round_id in get_by_name(cache, Table, table).held
    if kind is AlertKind.PROPOSAL and round_id:
        return get_by_id(cache, Round, round_id).proposal is not None
    return kind is AlertKind.BOX_VARIANCE


def as_they_stand(cache: AggregateCache, listed: Iterable[AlertView]) -> list[AlertView]:
    """An open alert's text tells of the moment when it was raised, and things move on."""
    return [_as_it_stands(cache, alert) for alert in listed]


def _as_it_stands(cache: AggregateCache, alert: AlertView) -> AlertView:
    if awaits_ruling(cache, alert.kind, alert.table, alert.round_id):
        return replace(alert, awaits_ruling=True)
    if alert.kind is AlertKind.HELD:
        return replace(alert, update=_("The round is no longer held."))
    if alert.kind is AlertKind.PROPOSAL:
        return replace(alert, update=_("The proposal lapsed when the round changed."))
    if alert.kind is AlertKind.LINK_DOWN and get_by_name(cache, Table, alert.table or "").link_up:
        return replace(alert, update=_("The link was lost, and is back."))
    return alert


def _views(sql: Connection, query: Query, parameters: Parameters = ()) -> list[AlertView]:
    rows = named_rows(sql, query, parameters)
    for row in rows:
        matter, _staff = row.pop("matter"), row.pop("staff")
        row["finding"] = matter and matter_in(matter).renamed(members_in(sql)).id
        row["table"], row["kind"] = row.pop("table_name"), AlertKind(row["kind"])
        row["raised_at"] = datetime.fromisoformat(row["raised_at"])
        row["text"] = text = from_column(row["text"])
        patron = text.values.get("patron") if isinstance(text, Message) else None
        row["patron"] = identity(sql, patron) if patron else None
        row["closing_note"] = row["closing_note"] and from_column(row["closing_note"])
    return [AlertView(**row) for row in rows]


def count_open(sql: Connection, table: str | None = None, reader: Clearance = UNCLEARED) -> Counts:
    return Counts(*sql.execute(_count(bool(table), reader), {"table": table})[0])


@lru_cache(maxsize=500)
def _count(at_a_table: bool, reader: Clearance) -> Query:
    query = _COUNTS.where(_is_for(reader))
    return query.where(_alert.table_name == bindparam("table")) if at_a_table else query


def unanswered_proposals(sql: Connection) -> list[str]:
    """Rounds whose last proposal got no answer and has no open alert. It may have lapsed."""
    steps = RulingProposed.TOPIC, ProposalDeclined.TOPIC, Ruled.TOPIC, ExtraCardsRuled.TOPIC
    last_step = latest_of("topic", func.replace(_alert.round_id, "-", ""), steps, most=1)
    rows = sql.execute(
        select(_alert.round_id)
        .where(_alert.kind == AlertKind.PROPOSAL)
        .group_by(_alert.round_id)
        .having(func.count() == func.count(_alert.closing_note))
        .having(last_step.scalar_subquery() == RulingProposed.TOPIC)
        .order_by(func.min(_alert.position))
    )
    return [round_id for (round_id,) in rows]
