"""Lists of alerts. Those of findings are left out, unless a reader is cleared for them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from operator import eq, lt

from sqlalchemy import bindparam, func, select

from domain.language import _
from domain.model.alert import AlertKind
from domain.model.matter import UNCLEARED, Clearance
from domain.model.message import from_column
from domain.model.round import Round
from domain.model.round_events import ExtraCardsRuled, ProposalDeclined, Ruled, RulingProposed
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.histories import latest_of
from domain.store.statements import Expression, Query, first_value, given, named_rows
from domain.views.directory import get_by_id, get_by_name
from domain.views.protection.matters import matter_in, members_in
from domain.views.rows.schema import alerts

_alert = alerts.c
_is_open = _alert.closing_note.is_(None)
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
    # These two are filled in by `as_they_stand`.
    awaits_ruling: bool = False  # if so, nobody can close it
    update: str | None = None  # what has overtaken its text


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
    return _views(sql, _open(table, limit, before, tuple(kinds), round_id, reader))


@lru_cache(maxsize=500)  # each table's screens ask the same for every card
def _open(
    table: str | None,
    limit: int,
    before: int | None,
    kinds: tuple[AlertKind, ...],
    round_id: str | None,
    reader: Clearance,
) -> Query:
    wanted = given(
        (_alert.table_name, eq, table),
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
    return False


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


def closed_alerts(
    sql: Connection, before: int | None = None, limit: int = 50, reader: Clearance = UNCLEARED
) -> list[AlertView]:
    earlier = given((_alert.position, lt, before))
    return _views(sql, _NEWEST.where(~_is_open, _is_for(reader), *earlier).limit(limit))


def _views(sql: Connection, query: Query) -> list[AlertView]:
    rows = named_rows(sql, query)
    for row in rows:
        matter, _staff = row.pop("matter"), row.pop("staff")
        row["finding"] = matter and matter_in(matter).renamed(members_in(sql)).id
        row["table"], row["kind"] = row.pop("table_name"), AlertKind(row["kind"])
        row["raised_at"] = datetime.fromisoformat(row["raised_at"])
        row["text"] = from_column(row["text"])
        row["closing_note"] = row["closing_note"] and from_column(row["closing_note"])
    return [AlertView(**row) for row in rows]


def count_open(sql: Connection, table: str | None = None, reader: Clearance = UNCLEARED) -> int:
    return int(first_value(sql, _count(bool(table), reader), {"table": table}))


@lru_cache(maxsize=500)
def _count(at_a_table: bool, reader: Clearance) -> Query:
    query = select(func.count()).where(_is_open, _is_for(reader))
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
