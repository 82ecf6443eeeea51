"""Read rows: written in their events' transaction, and always able to be made again from the log.

A row is a function of one aggregate's state, so writing it twice does no harm.
"""

import json
from collections.abc import Iterable

from domain.clock import utc_text
from domain.model.alert import Alert
from domain.model.base import Aggregate
from domain.model.profile import Profile
from domain.model.round import Round
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.database import Connection
from domain.views.record import round_record

_SCHEMA = {
    "names": ("CREATE TABLE names (kind TEXT, name TEXT, PRIMARY KEY (kind, name))",),
    "rounds": (
        """CREATE TABLE rounds (
            position INTEGER PRIMARY KEY,
            table_name TEXT NOT NULL,
            opened_at TEXT NOT NULL,
            status TEXT NOT NULL,
            record TEXT NOT NULL)""",
        "CREATE INDEX rounds_by_time ON rounds (opened_at, position)",
        "CREATE INDEX rounds_by_table ON rounds (table_name, opened_at, position)",
    ),
    "alerts": (
        """CREATE TABLE alerts (
            position INTEGER PRIMARY KEY,
            id TEXT NOT NULL,
            kind TEXT NOT NULL,
            table_name TEXT,
            round_id TEXT,
            raised_at TEXT NOT NULL,
            text TEXT NOT NULL,
            acknowledged_by TEXT,
            closed_by TEXT,
            closing_note TEXT)""",
        "CREATE INDEX open_alerts ON alerts (table_name, position) WHERE closing_note IS NULL",
    ),
}
# A row's position is that of its aggregate's first event, so a rebuild gives the same order.
_POSITION = "(SELECT rowid FROM stored_events WHERE originator_id = ? AND originator_version = 1)"


def reset_read_rows(sql: Connection) -> None:
    for table, statements in _SCHEMA.items():
        sql.execute(f"DROP TABLE IF EXISTS {table}")
        for statement in statements:
            sql.execute(statement)


def project(sql: Connection, aggregates: Iterable[Aggregate]) -> None:
    for aggregate in aggregates:
        if isinstance(aggregate, Round):
            _project_round(sql, aggregate)
        elif isinstance(aggregate, Alert):
            _project_alert(sql, aggregate)
        elif isinstance(aggregate, Table | Staff | Profile):
            sql.execute(
                "INSERT INTO names VALUES (?, ?) ON CONFLICT DO NOTHING",
                (aggregate.TOPIC, aggregate.name),
            )


def _project_round(sql: Connection, round_: Round) -> None:
    if round_.is_blank:
        sql.execute(f"DELETE FROM rounds WHERE position = {_POSITION}", (round_.id.hex,))
        return
    record = round_record(round_)
    text = json.dumps(record, ensure_ascii=False)
    sql.execute(
        f"INSERT INTO rounds VALUES ({_POSITION}, ?, ?, ?, ?) ON CONFLICT (position)"
        " DO UPDATE SET status = excluded.status, record = excluded.record",
        (round_.id.hex, round_.table, record["opened_at"], record["status"], text),
    )


def _project_alert(sql: Connection, alert: Alert) -> None:
    sql.execute(
        f"INSERT INTO alerts VALUES ({_POSITION}, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        " ON CONFLICT (position) DO UPDATE SET acknowledged_by = excluded.acknowledged_by,"
        " closed_by = excluded.closed_by, closing_note = excluded.closing_note",
        (
            *(alert.id.hex, str(alert.id), alert.kind.value, alert.table, alert.round_id),
            *(utc_text(alert.created_on), alert.text),
            *(alert.acknowledged_by, alert.closed_by, alert.closing_note),
        ),
    )
