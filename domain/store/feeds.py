"""How far each table's journal has been stored, and when the floor last vouched for that."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from domain.clock import utc_text
from domain.store.database import Connection


@dataclass(frozen=True, slots=True)
class Cursor:
    position: int = 0  # of the next journal record
    protocol: str = ""
    memory: bytes = b""  # the decoder's state at that position


@dataclass(frozen=True, slots=True)
class Pulse:
    """Everything that had arrived by this time is stored, unless there is a problem."""

    at: datetime
    problem: str | None = None


def read_cursor(sql: Connection, table: str) -> Cursor:
    rows = sql.execute(
        "SELECT position, protocol, memory FROM feeds WHERE table_name = ?", (table,)
    )
    return Cursor(*rows[0]) if rows else Cursor()


def move_cursor(sql: Connection, table: str, start: Cursor, end: Cursor) -> bool:
    """Returns False, and changes nothing, if the stored cursor is no longer `start`."""
    return bool(
        sql.execute(
            "INSERT INTO feeds VALUES (?, ?, ?, ?) ON CONFLICT (table_name) DO UPDATE SET"
            " position = excluded.position, protocol = excluded.protocol, memory = excluded.memory"
            " WHERE feeds.position = ? RETURNING position",
            (table, end.position, end.protocol, end.memory, start.position),
        )
    )


def read_pulse(sql: Connection, table: str) -> Pulse | None:
    rows = sql.execute("SELECT at, problem FROM pulses WHERE table_name = ?", (table,))
    return Pulse(datetime.fromisoformat(rows[0][0]), rows[0][1]) if rows else None


def save_pulses(sql: Connection, pulses: Mapping[str, Pulse]) -> None:
    sql.execute_many(
        "INSERT INTO pulses VALUES (?, ?, ?) ON CONFLICT (table_name) DO UPDATE SET"
        " at = excluded.at, problem = excluded.problem",
        [(table, utc_text(pulse.at), pulse.problem) for table, pulse in pulses.items()],
    )
