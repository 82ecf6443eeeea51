"""The library's recorder, for a chained log inside a transaction that we own.

The stock recorders open a transaction for each call, which would leave the read rows, the feed's
position and a batch of cards outside the commit of their events.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from eventsourcing.persistence import AggregateRecorder, StoredEvent

from domain.model.base import Event
from domain.model.table import Snapshot
from domain.store.chain import Head, link
from domain.store.database import Connection
from domain.store.mapper import MAPPER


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
        self._connection.execute_many("INSERT INTO stored_events VALUES (?, ?, ?, ?, ?, ?)", rows)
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
        rows = self._connection.execute(
            "SELECT originator_version, topic, state FROM stored_events"
            " WHERE originator_id = ? AND originator_version > ? AND originator_version <= ?"
            f" ORDER BY originator_version {'DESC' if desc else 'ASC'} LIMIT ?",
            (_hex(originator_id), gt or 0, _ALL if lte is None else lte, limit or _ALL),
        )
        return [StoredEvent(originator_id, *row) for row in rows]


class SnapshotRecorder(ChainRecorder):
    """What the library's repository takes for a store of snapshots."""

    def select_events(self, originator_id: UUID | str, **_: Any) -> list[StoredEvent]:
        rows = self._connection.execute(
            "SELECT originator_version, topic, state FROM stored_events"
            " WHERE originator_id = ? AND topic = ? ORDER BY originator_version DESC LIMIT 1",
            (_hex(originator_id), Snapshot.TOPIC),
        )
        return [StoredEvent(originator_id, *row) for row in rows]


_ALL = 2**31 - 1


def _hex(aggregate_id: UUID | str) -> str:
    return aggregate_id.hex if isinstance(aggregate_id, UUID) else aggregate_id


@dataclass(frozen=True, slots=True)
class Logged:
    """An event with its place in the chain."""

    position: int
    hash: str
    event: Event


def read_log(connection: Connection, condition: str, parameters: Sequence[object]) -> list[Logged]:
    rows = connection.execute(
        "SELECT rowid, hash, originator_id, originator_version, topic, state"
        f" FROM stored_events WHERE {condition}",
        parameters,
    )
    return [Logged(row[0], row[1], MAPPER.to_domain_event(StoredEvent(*row[2:]))) for row in rows]


def events_after(connection: Connection, position: int, limit: int) -> list[Logged]:
    return read_log(connection, "rowid > ? ORDER BY rowid LIMIT ?", (position, limit))


def events_of(connection: Connection, aggregate_id: UUID) -> list[Logged]:
    condition = "originator_id = ? ORDER BY originator_version"
    return read_log(connection, condition, (aggregate_id.hex,))
