"""Lists of alerts."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from domain.model.alert import AlertKind
from domain.model.round import Round
from domain.model.round_events import ExtraCardsRuled, ProposalDeclined, Ruled, RulingProposed
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection, Row
from domain.views.directory import get_by_id, get_by_name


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
) -> list[AlertView]:
    """Newest first. `before` is a position."""
    conditions = {"table_name = ?": table, "position < ?": before, "round_id = ?": round_id}
    given = {text: value for text, value in conditions.items() if value is not None}
    of_kinds = [f"kind IN ({', '.join('?' * len(kinds))})"] if kinds else []
    rows = sql.execute(
        f"SELECT * FROM alerts WHERE {' AND '.join(['closing_note IS NULL', *given, *of_kinds])}"
        " ORDER BY position DESC LIMIT ?",
        (*given.values(), *(kind.value for kind in kinds), limit),
    )
    return [_view(row) for row in rows]


def awaits_ruling(
    cache: AggregateCache, kind: AlertKind, table: str | None, round_id: str | None
) -> bool:
    """Whether what an alert asked for is still waiting. Closing it would hide that from the pit."""
    if kind is AlertKind.HELD and table:
        return round_id in get_by_name(cache, Table, table).held
    if kind is AlertKind.PROPOSAL and round_id:
        return get_by_id(cache, Round, round_id).proposal is not None
    return False


def as_they_stand(cache: AggregateCache, alerts: Iterable[AlertView]) -> list[AlertView]:
    """An open alert's text tells of the moment when it was raised, and things move on."""
    return [_as_it_stands(cache, alert) for alert in alerts]


def _as_it_stands(cache: AggregateCache, alert: AlertView) -> AlertView:
    if awaits_ruling(cache, alert.kind, alert.table, alert.round_id):
        return replace(alert, awaits_ruling=True)
    if alert.kind is AlertKind.HELD:
        return replace(alert, update="The round is no longer held.")
    if alert.kind is AlertKind.PROPOSAL:
        return replace(alert, update="The proposal lapsed when the round changed.")
    if alert.kind is AlertKind.LINK_DOWN and get_by_name(cache, Table, alert.table or "").link_up:
        return replace(alert, update="The link was lost, and is back.")
    return alert


def closed_alerts(sql: Connection, before: int | None = None, limit: int = 50) -> list[AlertView]:
    rows = sql.execute(
        "SELECT * FROM alerts WHERE closing_note IS NOT NULL AND position < ?"
        " ORDER BY position DESC LIMIT ?",
        (2**62 if before is None else before, limit),
    )
    return [_view(row) for row in rows]


def _view(row: Row) -> AlertView:
    position, identity, kind, table, round_id, raised_at, *rest = row
    raised = datetime.fromisoformat(raised_at)
    return AlertView(position, identity, AlertKind(kind), table, round_id, raised, *rest)


def count_open(sql: Connection, table: str | None = None) -> int:
    at_table, parameters = ("AND table_name = ?", [table]) if table else ("", [])
    query = f"SELECT COUNT(*) FROM alerts WHERE closing_note IS NULL {at_table}"
    return int(sql.execute(query, parameters)[0][0])


def unanswered_proposals(sql: Connection) -> list[str]:
    """Rounds whose last proposal got no answer and has no open alert. It may have lapsed."""
    steps = RulingProposed.TOPIC, ProposalDeclined.TOPIC, Ruled.TOPIC, ExtraCardsRuled.TOPIC
    rows = sql.execute(
        "SELECT round_id FROM alerts WHERE kind = ? GROUP BY round_id"
        " HAVING COUNT(*) = COUNT(closing_note) AND ? = (SELECT topic FROM stored_events"
        "  WHERE originator_id = REPLACE(round_id, '-', '') AND topic IN (?, ?, ?, ?)"
        "  ORDER BY originator_version DESC LIMIT 1) ORDER BY MIN(position)",
        (AlertKind.PROPOSAL.value, RulingProposed.TOPIC, *steps),
    )
    return [round_id for (round_id,) in rows]
