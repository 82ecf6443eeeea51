"""Lists of alerts."""

from dataclasses import dataclass
from datetime import datetime

from domain.model.alert import AlertKind
from domain.store.database import Connection, Row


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


def open_alerts(sql: Connection, table: str | None = None, limit: int = 200) -> list[AlertView]:
    """Newest first."""
    at_table, parameters = ("AND table_name = ?", [table]) if table else ("", [])
    rows = sql.execute(
        f"SELECT * FROM alerts WHERE closing_note IS NULL {at_table}"
        " ORDER BY position DESC LIMIT ?",
        (*parameters, limit),
    )
    return [_view(row) for row in rows]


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


def count_open(sql: Connection) -> int:
    return int(sql.execute("SELECT COUNT(*) FROM alerts WHERE closing_note IS NULL")[0][0])
