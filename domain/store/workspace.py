"""Aggregates as one transaction sees them."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import TypeVar
from uuid import UUID

from eventsourcing.application import AggregateNotFoundError, Repository
from eventsourcing.domain import CanMutateAggregate
from eventsourcing.persistence import EventStore, StoredEvent

from domain.errors import DamagedLog
from domain.model.base import Aggregate
from domain.model.table import Table
from domain.store.chain import read_head
from domain.store.database import Connection
from domain.store.recorder import MAPPER, ChainRecorder, RestatementRecorder

A = TypeVar("A", bound=Aggregate)
Projection = Callable[[Connection, Iterable[Aggregate]], None]

CACHED_AGGREGATES = 1500
_LONGEST_CATCH_UP = 5000


class Workspace:
    """Keeps recent aggregates between transactions. One look at the log's head proves them all."""

    def __init__(self, connection: Connection) -> None:
        self.sql = connection
        self._recorder = ChainRecorder(connection)
        self._events = EventStore[UUID](MAPPER, self._recorder)
        self._repository = Repository[UUID](self._events)
        restatements = EventStore[UUID](MAPPER, RestatementRecorder(connection))
        self._tables = Repository[UUID](self._events, snapshot_store=restatements)
        self._cache: OrderedDict[UUID, Aggregate] = OrderedDict()

    @property
    def position(self) -> int:
        return self._recorder.head.position

    def catch_up(self) -> None:
        """Apply what other processes have stored since the last transaction."""
        known, head = self._recorder.head, read_head(self.sql)
        if head == known:
            return
        if self._cache and 0 < head.position - known.position <= _LONGEST_CATCH_UP:
            for row in self.sql.execute(
                "SELECT originator_id, originator_version, topic, state FROM stored_events"
                " WHERE rowid > ? AND rowid <= ? ORDER BY rowid",
                (known.position, head.position),
            ):
                if cached := self._cache.get(UUID(row[0])):
                    MAPPER.to_domain_event(StoredEvent(*row)).mutate(cached)
        else:
            self._cache.clear()
        self._recorder.head = head

    def find(self, kind: type[A], aggregate_id: UUID) -> A | None:
        aggregate = self._cache.get(aggregate_id)
        if aggregate is None:
            try:
                aggregate = (self._tables if kind is Table else self._repository).get(aggregate_id)
            except AggregateNotFoundError:
                return None
            self._remember(aggregate)
        else:
            self._cache.move_to_end(aggregate_id)
        return aggregate if isinstance(aggregate, kind) else None

    def get(self, kind: type[A], aggregate_id: UUID) -> A:
        """An aggregate that the log itself refers to."""
        aggregate = self.find(kind, aggregate_id)
        if aggregate is None:
            raise DamagedLog(f"{kind.__name__} {aggregate_id} is missing. Run `sabot verify`.")
        return aggregate

    def _remember(self, aggregate: Aggregate) -> None:
        self._cache[aggregate.id] = aggregate
        if len(self._cache) > CACHED_AGGREGATES:
            self._cache.popitem(last=False)


class Transaction(Workspace):
    """A workspace that stores whatever its aggregates did. It may serve several commands."""

    def __init__(self, connection: Connection, project: Projection) -> None:
        super().__init__(connection)
        self._project = project
        self._touched: dict[UUID, Aggregate] = {}
        self._unprojected: dict[UUID, type[Aggregate]] = {}

    def find(self, kind: type[A], aggregate_id: UUID) -> A | None:
        # The cache may drop an aggregate that this command has changed.
        if touched := self._touched.get(aggregate_id):
            return touched if isinstance(touched, kind) else None
        aggregate = super().find(kind, aggregate_id)
        if aggregate:
            self._touched[aggregate_id] = aggregate
        return aggregate

    def add(self, aggregate: A) -> A:
        self._touched[aggregate.id] = aggregate
        self._remember(aggregate)
        return aggregate

    def changed(self, kind: type[A]) -> list[A]:
        """What this transaction has changed, of which the read rows know nothing yet."""
        stored = [identity for identity, its_kind in self._unprojected.items() if its_kind is kind]
        unstored = [a.id for a in self._touched.values() if type(a) is kind and a.pending_events]
        return [self.get(kind, identity) for identity in dict.fromkeys(stored + unstored)]

    def store_events(self) -> None:
        events: list[CanMutateAggregate[UUID]] = []
        for aggregate in self._touched.values():
            if aggregate.pending_events:
                events += aggregate.collect_events()
                self._unprojected[aggregate.id] = type(aggregate)
        self._touched.clear()
        if events:
            self._events.put(events)

    def forget_changes(self) -> None:
        for aggregate in self._touched.values():
            if aggregate.pending_events:
                self._cache.pop(aggregate.id, None)
        self._touched.clear()

    def store_read_rows(self) -> None:
        """Once for each aggregate, however many commands changed it.

        A command that needs the rows to be exact calls this before it changes anything.
        """
        changed, self._unprojected = self._unprojected, {}
        if changed:
            self._project(
                self.sql, [self.get(kind, identity) for identity, kind in changed.items()]
            )
            self._touched.clear()
