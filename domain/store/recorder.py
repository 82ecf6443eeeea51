"""The library's recorder, for a chained log inside a transaction that we own.

The stock recorders open a transaction for each call, which would leave the read rows, the feed's
position and a batch of cards outside the commit of their events.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from uuid import UUID

from eventsourcing.persistence import AggregateRecorder, StoredEvent
from sqlalchemy import bindparam, select

from domain.model.base import Event
from domain.model.table import Snapshot
from domain.store.chain import Head, link
from domain.store.database import Connection, Row
from domain.store.mapper import MAPPER
from domain.store.raw_log import append_rows
from domain.store.schema import stored_events
from domain.store.statements import Query, inline

_ALL = 2**31 - 1
_log = stored_events.c
_version = _log.originator_version
_own = _log.originator_id == bindparam("aggregate")
_in_range = (_version > bindparam("after")) & (_version <= bindparam("up_to"))
_STORED = select(_version, _log.topic, _log.state).where(_own)
_IN_ORDER = {
    descending: _STORED.where(_in_range).order_by(order).limit(bindparam("most"))
    for descending, order in [(False, _version), (True, _version.desc())]
}
_SNAPSHOT = _STORED.where(_log.topic == Snapshot.TOPIC).order_by(_version.desc()).limit(inline(1))
_LOGGED = select(_log.rowid, _log.hash, _log.originator_id, _version, _log.topic, _log.state)
_AT = _LOGGED.where(_log.rowid == bindparam("position"))
_AFTER = (
    _LOGGED.where(_log.rowid > bindparam("after")).order_by(_log.rowid).limit(bindparam("most"))
)


class ChainRecorder(AggregateRecorder):
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.head = Head()

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        """The caller holds the write lock, and has brought `head` up to date under it."""
        position, previous = self.head.position, self.head.hash
        rows = []
        for event in stored_events:
            position += 1
            row = position, _hex(event.originator_id), event.originator_version, event.topic
            previous = link(previous, *row, event.state)
            rows.append((*row, event.state, previous))
        append_rows(self._connection, rows)
        self.head = Head(position, previous)

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> list[StoredEvent]:
        bounds = {"after": gt or 0, "up_to": _ALL if lte is None else lte, "most": limit or _ALL}
        rows = self._connection.execute(
            _IN_ORDER[desc], {"aggregate": _hex(originator_id), **bounds}
        )
        return [StoredEvent(originator_id, *row) for row in rows]


class SnapshotRecorder(ChainRecorder):
    """What the library's repository takes for a store of snapshots."""

    def select_events(self, originator_id: UUID | str, **_: Any) -> list[StoredEvent]:
        rows = self._connection.execute(_SNAPSHOT, {"aggregate": _hex(originator_id)})
        return [StoredEvent(originator_id, *row) for row in rows]


def _hex(aggregate_id: UUID | str) -> str:
    return aggregate_id.hex if isinstance(aggregate_id, UUID) else aggregate_id


@dataclass(frozen=True, slots=True)
class Logged:
    """An event with its place in the chain."""

    position: int
    hash: str
    event: Event


def rows_after(connection: Connection, position: int, limit: int) -> list[Row]:
    """Position, hash, and the fields of a `StoredEvent`, which is left for the caller to decode."""
    return connection.execute(_AFTER, {"after": position, "most": limit})


def events_after(connection: Connection, position: int, limit: int) -> list[Logged]:
    return _decoded(rows_after(connection, position, limit))


def event_at(connection: Connection, position: int) -> Logged | None:
    return next(iter(_decoded(connection.execute(_AT, {"position": position}))), None)


def events_of(
    connection: Connection,
    aggregate_id: UUID,
    kinds: tuple[type[Event], ...] = (),
    after: int = 0,
    up_to: int = _ALL,
) -> list[Logged]:
    """Between two versions, and only of these kinds if any are given."""
    bounds = {"aggregate": aggregate_id.hex, "after": after, "up_to": up_to}
    return _decoded(connection.execute(_of_kinds(kinds), bounds))


def beginning_of(connection: Connection, aggregate_id: UUID) -> Event:
    return events_of(connection, aggregate_id, up_to=1)[0].event


def first_and_last(connection: Connection, aggregate_id: UUID) -> list[Event]:
    """An aggregate's two ends, without the cost of loading it."""
    recorder = ChainRecorder(connection)
    ends = (recorder.select_events(aggregate_id, desc=last, limit=1)[0] for last in (False, True))
    return list(map(MAPPER.to_domain_event, ends))


@lru_cache(maxsize=64)
def _of_kinds(kinds: tuple[type[Event], ...]) -> Query:
    query = _LOGGED.where(_own, _in_range).order_by(_version)
    return query.where(_log.topic.in_([kind.TOPIC for kind in kinds])) if kinds else query


def _decoded(rows: list[Row]) -> list[Logged]:
    return [Logged(row[0], row[1], MAPPER.to_domain_event(StoredEvent(*row[2:]))) for row in rows]
