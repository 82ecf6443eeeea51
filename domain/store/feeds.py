"""How far each table's journal has been stored, and the floor's latest heartbeat for it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, func, select, update

from domain.clock import utc_text
from domain.model.situation import HEARTBEAT_LIFE, Heartbeat
from domain.store.database import Connection, Row
from domain.store.schema import feeds, pulses
from domain.store.statements import Upsert, select_among, update_among


class Cursor(NamedTuple):
    position: int = 0  # of the next journal record
    protocol: str = ""
    memory: bytes = b""  # the decoder's state at that position
    pace: str = ""  # how fast its readings were coming, as the feed writes it


_CURSORS = select(feeds.c.table_name, *(feeds.c[name] for name in Cursor._fields))
_CURSOR = _CURSORS.where(feeds.c.table_name == bindparam("table"))
_HEARTBEATS = select(*pulses.c["table_name", "at", "problem", "heard_until"])
_HEARTBEAT = _HEARTBEATS.where(pulses.c.table_name == bindparam("table"))
_IS_FRESH = pulses.c.at.between(bindparam("earliest"), bindparam("latest"))
_EACH = select(pulses.c.table_name, _IS_FRESH.label("is_fresh"), pulses.c.problem).subquery().c
_NAMES = func.aggregate_strings(_EACH.table_name, "\n")
_HEALTH = select(_NAMES, _EACH.is_fresh, _EACH.problem).group_by(_EACH.is_fresh, _EACH.problem)
_SAVE_CURSOR, _SAVE_HEARTBEAT = Upsert(feeds), Upsert(pulses)
_COUNT_HEARTBEATS = select(func.count()).select_from(pulses)
_RENEW_HEARTBEATS = update(pulses).values({name: bindparam(name) for name in Heartbeat._fields})
_FEW = 8


def read_cursor(sql: Connection, table: str) -> Cursor:
    rows = sql.execute(_CURSOR, {"table": table})
    return Cursor(*rows[0][1:]) if rows else Cursor()


def read_cursors(sql: Connection, tables: Sequence[str]) -> dict[str, Cursor]:
    rows = select_among(sql, _CURSORS, feeds.c.table_name, list(tables))
    stored = {row[0]: Cursor(*row[1:]) for row in rows}
    return {table: stored.get(table) or Cursor() for table in tables}


def read_heartbeat(sql: Connection, table: str) -> Heartbeat | None:
    rows = sql.execute(_HEARTBEAT, {"table": table})
    return _heartbeat(*rows[0][1:]) if rows else None


def read_health(sql: Connection, now: datetime) -> list[Row]:
    """Tables' names, one to a line, whether their heartbeat is fresh, and their problem.

    A healthy floor of any size is one row.
    """
    bounds = {"earliest": utc_text(now - HEARTBEAT_LIFE), "latest": utc_text(now + HEARTBEAT_LIFE)}
    return sql.execute(_HEALTH, bounds)


def _heartbeat(at: str, problem: str | None, heard: str | None) -> Heartbeat:
    heard_until = datetime.fromisoformat(heard) if heard else None
    return Heartbeat(datetime.fromisoformat(at), problem, heard_until)


def _save_heartbeat(sql: Connection, tables: list[str], beat: Heartbeat) -> None:
    """Most of a floor's tables have the same, and one statement then changes many rows."""
    heard = beat.heard_until and beat.heard_until.isoformat()
    values = {"at": utc_text(beat.at), "problem": beat.problem, "heard_until": heard}
    if len(tables) > _FEW and _all_have_rows(sql, tables):
        update_among(sql, _RENEW_HEARTBEATS, pulses.c.table_name, tables, **values)
    else:
        sql.execute_many(_SAVE_HEARTBEAT, [{"table_name": table, **values} for table in tables])


def _all_have_rows(sql: Connection, tables: list[str]) -> bool:
    counts = select_among(sql, _COUNT_HEARTBEATS, pulses.c.table_name, tables)
    return len(tables) == sum(count for (count,) in counts)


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
        for table, cursor in self._cursors.items():
            self._sql.execute(_SAVE_CURSOR, {"table_name": table, **cursor._asdict()})
        tables_by_beat: dict[Heartbeat, list[str]] = {}
        for table, beat in self._heartbeats.items():
            tables_by_beat.setdefault(beat, []).append(table)
        for beat, tables in tables_by_beat.items():
            _save_heartbeat(self._sql, tables, beat)
        self._stored |= self._cursors
        self.forget()

    def forget(self) -> None:
        self._cursors.clear()
        self._heartbeats.clear()
