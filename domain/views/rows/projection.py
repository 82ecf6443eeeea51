"""Read rows: written in their events' transaction, and always able to be made again from the log.

A row is a function of one aggregate's history, or a sum of such rows, so projecting an aggregate
twice does no harm.
"""

from collections.abc import Callable, Hashable, Sequence
from uuid import UUID

from domain.clock import utc_text
from domain.model.alert import Alert
from domain.model.base import Aggregate
from domain.model.profile import Profile
from domain.model.round import Round
from domain.model.round_state import Status
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.transaction import Projection
from domain.views.rows import ledger_rows, round_rows, significant_rows
from domain.views.rows.round_rows import POSITION

_SCHEMA = {
    "names": ("CREATE TABLE names (kind TEXT, name TEXT, PRIMARY KEY (kind, name))",),
    **round_rows.SCHEMA,
    **significant_rows.SCHEMA,
    **ledger_rows.SCHEMA,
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
READ_TABLES = tuple(_SCHEMA)
# Raise it when a table's columns or contents change, and name the table below. Every store then
# makes its read rows again.
READ_ROWS_VERSION = 2
_LAST_CHANGED_IN = {"slip_keys": 2, "owing": 2, "counts": 2}


def tables_unchanged_since(version: int) -> list[str]:
    return [table for table in READ_TABLES if _LAST_CHANGED_IN.get(table, 1) <= version]


def make_read_rows(sql: Connection, progress: Callable[[int], None] = lambda _: None) -> None:
    """Afresh, from the whole log."""
    cache, after = AggregateCache(sql), 0
    reset_read_rows(sql)
    while page := sql.execute(
        "SELECT rowid, originator_id FROM stored_events"
        " WHERE rowid > ? AND originator_version = 1 ORDER BY rowid LIMIT 200",
        (after,),
    ):
        project(sql, [cache.get(Aggregate, UUID(identity)) for _, identity in page])
        after = page[-1][0]
        progress(after)


def reset_read_rows(sql: Connection) -> None:
    for table, statements in _SCHEMA.items():
        sql.execute(f"DROP TABLE IF EXISTS {table}")
        for statement in statements:
            sql.execute(statement)


def project(sql: Connection, aggregates: Sequence[Aggregate]) -> None:
    round_rows.project_rounds(sql, [each for each in aggregates if isinstance(each, Round)])
    for aggregate in aggregates:
        significant_rows.project_significant(sql, aggregate)
        ledger_rows.project(sql, aggregate)
        if isinstance(aggregate, Alert):
            _project_alert(sql, aggregate)
        elif isinstance(aggregate, Table | Staff | Profile):
            sql.execute(
                "INSERT INTO names VALUES (?, ?) ON CONFLICT DO NOTHING",
                (aggregate.TOPIC, aggregate.name),
            )


def _fingerprint(aggregate: Aggregate) -> Hashable | None:
    """Most bets and cards change an open round that nothing is wrong with, and so no row."""
    if not isinstance(aggregate, Round) or aggregate.status is not Status.OPEN:
        return None
    if aggregate.flags or aggregate.holds or aggregate.is_notable:
        return None
    return aggregate.is_blank, aggregate.dealer


READ_ROWS = Projection(project, _fingerprint)


def _project_alert(sql: Connection, alert: Alert) -> None:
    sql.execute(
        f"INSERT INTO alerts VALUES ({POSITION}, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        " ON CONFLICT (position) DO UPDATE SET acknowledged_by = excluded.acknowledged_by,"
        " closed_by = excluded.closed_by, closing_note = excluded.closing_note",
        (
            *(alert.id.hex, str(alert.id), alert.kind.value, alert.table, alert.round_id),
            *(utc_text(alert.created_on), alert.text),
            *(alert.acknowledged_by, alert.closed_by, alert.closing_note),
        ),
    )
