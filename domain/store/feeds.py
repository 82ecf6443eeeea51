"""How far each table's journal has been stored, and the floor's latest heartbeat for it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from domain.clock import utc_text
from domain.model.situation import Heartbeat
from domain.store.database import Connection, select_among


class Cursor(NamedTuple):
    position: int = 0  # of the next journal record
    protocol: str = ""
    memory: bytes = b""  # the decoder's state at that position
    pace: str = ""  # how fast its readings were coming, as the feed writes it


def read_cursor(sql: Connection, table: str) -> Cursor:
    return read_cursors(sql, [table])[table]


def read_cursors(sql: Connection, tables: Sequence[str]) -> dict[str, Cursor]:
    query = "SELECT table_name, position, protocol, memory, pace FROM feeds WHERE table_name IN"
    stored = {row[0]: Cursor(*row[1:]) for row in select_among(sql, query, tables)}
    return {table: stored.get(table) or Cursor() for table in tables}


def read_heartbeat(sql: Connection, table: str) -> Heartbeat | None:
    query = "SELECT at, problem, heard_until FROM pulses WHERE table_name = ?"
    for at, problem, heard in sql.execute(query, (table,)):
        return Heartbeat(
            datetime.fromisoformat(at), problem, heard and datetime.fromisoformat(heard)
        )
    return None


class FeedChanges:
    """The cursors and heartbeats that a transaction sets. Each is written once, at its end."""

    def __init__(self, sql: Connection) -> None:
        self._sql = sql
        self._cursors: dict[str, Cursor] = {}
        self._heartbeats: dict[str, Heartbeat] = {}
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
        return known if len(known) == len(tables) else read_cursors(self._sql, tables) | known

    def _known(self, table: str) -> Cursor | None:
        return self._cursors.get(table) or self._stored.get(table)

    def heartbeat(self, table: str) -> Heartbeat | None:
        return self._heartbeats.get(table) or read_heartbeat(self._sql, table)

    @property
    def has_heartbeats(self) -> bool:
        return bool(self._heartbeats)

    def move(self, table: str, cursor: Cursor) -> None:
        self._cursors[table] = cursor

    def record_heartbeats(self, heartbeats: Mapping[str, Heartbeat]) -> None:
        self._heartbeats.update(heartbeats)

    def store(self) -> None:
        if self._cursors:
            self._sql.execute_many(
                "INSERT INTO feeds VALUES (?, ?, ?, ?, ?)"
                " ON CONFLICT (table_name) DO UPDATE SET"
                " position = excluded.position, protocol = excluded.protocol,"
                " memory = excluded.memory, pace = excluded.pace",
                [(table, *cursor) for table, cursor in self._cursors.items()],
            )
        if self._heartbeats:
            self._sql.execute_many(
                "INSERT INTO pulses VALUES (?, ?, ?, ?)"
                " ON CONFLICT (table_name) DO UPDATE SET"
                " at = excluded.at, problem = excluded.problem,"
                " heard_until = excluded.heard_until",
                [
                    (table, utc_text(p.at), p.problem, p.heard_until and p.heard_until.isoformat())
                    for table, p in self._heartbeats.items()
                ],
            )
        self._stored |= self._cursors
        self.forget()

    def forget(self) -> None:
        self._cursors.clear()
        self._heartbeats.clear()
