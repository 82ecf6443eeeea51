"""How far each table's journal has been stored, and when the floor last vouched for that."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from domain.clock import utc_text
from domain.store.database import Connection, select_among


class Cursor(NamedTuple):
    position: int = 0  # of the next journal record
    protocol: str = ""
    memory: bytes = b""  # the decoder's state at that position


class Pulse(NamedTuple):
    """Everything that had arrived by this time is stored, unless there is a problem."""

    at: datetime
    problem: str | None = None


def read_cursor(sql: Connection, table: str) -> Cursor:
    return _read_cursors(sql, [table])[table]


def _read_cursors(sql: Connection, tables: Sequence[str]) -> dict[str, Cursor]:
    query = "SELECT table_name, position, protocol, memory FROM feeds WHERE table_name IN"
    stored = {row[0]: Cursor(*row[1:]) for row in select_among(sql, query, tables)}
    return {table: stored.get(table) or Cursor() for table in tables}


def read_pulse(sql: Connection, table: str) -> Pulse | None:
    rows = sql.execute("SELECT at, problem FROM pulses WHERE table_name = ?", (table,))
    return Pulse(datetime.fromisoformat(rows[0][0]), rows[0][1]) if rows else None


class FeedChanges:
    """The cursors and pulses that a transaction sets. Each is written once, at its end."""

    def __init__(self, sql: Connection) -> None:
        self._sql = sql
        self._cursors: dict[str, Cursor] = {}
        self._pulses: dict[str, Pulse] = {}
        self._stored: dict[str, Cursor] = {}  # by earlier transactions

    def distrust_stored(self) -> None:
        """Another process has stored events, and may have moved a cursor with them.

        If it moved one without events, those readings change nothing when taken again.
        """
        self._stored.clear()

    def cursor(self, table: str) -> Cursor:
        return self._known(table) or read_cursor(self._sql, table)

    def cursors(self, tables: Sequence[str]) -> dict[str, Cursor]:
        known = {table: cursor for table in tables if (cursor := self._known(table))}
        return known if len(known) == len(tables) else _read_cursors(self._sql, tables) | known

    def _known(self, table: str) -> Cursor | None:
        return self._cursors.get(table) or self._stored.get(table)

    def pulse(self, table: str) -> Pulse | None:
        return self._pulses.get(table) or read_pulse(self._sql, table)

    def move(self, table: str, cursor: Cursor) -> None:
        self._cursors[table] = cursor

    def vouch(self, pulses: Mapping[str, Pulse]) -> None:
        self._pulses.update(pulses)

    def store(self) -> None:
        if self._cursors:
            self._sql.execute_many(
                "INSERT INTO feeds (table_name, position, protocol, memory) VALUES (?, ?, ?, ?)"
                " ON CONFLICT (table_name) DO UPDATE SET"
                " position = excluded.position, protocol = excluded.protocol,"
                " memory = excluded.memory",
                [(table, c.position, c.protocol, c.memory) for table, c in self._cursors.items()],
            )
        if self._pulses:
            self._sql.execute_many(
                "INSERT INTO pulses (table_name, at, problem) VALUES (?, ?, ?)"
                " ON CONFLICT (table_name) DO UPDATE SET"
                " at = excluded.at, problem = excluded.problem",
                [(table, utc_text(p.at), p.problem) for table, p in self._pulses.items()],
            )
        self._stored |= self._cursors
        self.forget()

    def forget(self) -> None:
        self._cursors.clear()
        self._pulses.clear()
