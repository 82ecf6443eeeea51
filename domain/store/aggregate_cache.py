"""Aggregates as one transaction sees them."""

from collections.abc import Iterable
from typing import TypeVar
from uuid import UUID

from eventsourcing.application import AggregateNotFoundError, Repository
from eventsourcing.persistence import EventStore, StoredEvent

from domain.errors import DamagedLog
from domain.language import _
from domain.model.base import Aggregate, Event
from domain.model.situation import Heartbeat
from domain.model.table import Table
from domain.store.database import Connection
from domain.store.feeds import read_heartbeat
from domain.store.kept_aggregates import KeptAggregates
from domain.store.mapper import MAPPER
from domain.store.raw_log import read_head
from domain.store.recorder import ChainRecorder, SnapshotRecorder, rows_after

A = TypeVar("A", bound=Aggregate)

LONGEST_CATCH_UP = 5000


def _replayed(aggregate: Aggregate | None, events: Iterable[Event]) -> Aggregate | None:
    """The library's own checks each event against a protocol, which doubles the time."""
    for event in events:
        aggregate = event.mutate(aggregate)
    return aggregate


class AggregateCache:
    """Keeps recent aggregates between transactions. `catch_up` brings them all up to date."""

    def __init__(self, connection: Connection) -> None:
        self.sql = self._sql = connection
        self._cache = KeptAggregates()
        self._recorder = ChainRecorder(connection)
        self._events = EventStore[UUID](MAPPER, self._recorder)
        self._repository = Repository[UUID](self._events)
        snapshots = EventStore[UUID](MAPPER, SnapshotRecorder(connection))
        self._tables = Repository[UUID](self._events, snapshot_store=snapshots)

    @property
    def position(self) -> int:
        """Of the last event in the database."""
        return self._recorder.head.position

    def heartbeat(self, table: str) -> Heartbeat | None:
        return read_heartbeat(self._sql, table)

    def catch_up(self, most: int = LONGEST_CATCH_UP) -> bool:
        """Apply what other processes have stored since the last transaction.

        If it would have to read more than `most` events, it does nothing and returns False.
        """
        known, head = self._recorder.head, read_head(self._sql)
        if head == known:
            return True
        if self._cache and 0 < (behind := head.position - known.position) <= LONGEST_CATCH_UP:
            if behind > most:
                return False
            for row in rows_after(self._sql, known.position, behind):
                if cached := self._cache.peek(int(row[2], 16)):
                    MAPPER.to_domain_event(StoredEvent(*row[2:])).mutate(cached)
        else:
            self._cache.clear()
        self._recorder.head = head
        return True

    def keeps(self, aggregate_id: UUID) -> bool:
        return self._cache.peek(aggregate_id.int) is not None

    def find(self, kind: type[A], aggregate_id: UUID) -> A | None:
        aggregate = self._cached_or_loaded(kind, aggregate_id)
        return aggregate if isinstance(aggregate, kind) else None

    def get(self, kind: type[A], aggregate_id: UUID) -> A:
        """An aggregate that the log itself refers to."""
        aggregate = self.find(kind, aggregate_id)
        if aggregate is None:
            name = f"{kind.__name__} {aggregate_id}"
            raise DamagedLog(_("{aggregate} is missing. Run `sabot verify`.", aggregate=name))
        return aggregate

    def _cached_or_loaded(self, kind: type[Aggregate], aggregate_id: UUID) -> Aggregate | None:
        return self._cache.use(aggregate_id.int) or self._load(kind, aggregate_id)

    def _load(self, kind: type[Aggregate], aggregate_id: UUID) -> Aggregate | None:
        if aggregate := self._replay(kind, aggregate_id):
            self._cache.add(aggregate)
        return aggregate

    def _replay(self, kind: type[Aggregate], aggregate_id: UUID) -> Aggregate | None:
        repository = self._tables if kind is Table else self._repository
        try:
            aggregate: Aggregate = repository.get(aggregate_id, projector_func=_replayed)
        except AggregateNotFoundError:
            return None
        return aggregate
