"""Aggregates as one transaction sees them."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar
from uuid import UUID

from eventsourcing.application import AggregateNotFoundError, Repository
from eventsourcing.domain import CanMutateAggregate
from eventsourcing.persistence import EventStore, StoredEvent

from domain.errors import DamagedLog
from domain.model.base import Aggregate, Event
from domain.model.table import Table
from domain.store.chain import read_head
from domain.store.database import Connection
from domain.store.feeds import FeedChanges, Pulse, read_pulse
from domain.store.recorder import MAPPER, ChainRecorder, RestatementRecorder

A = TypeVar("A", bound=Aggregate)

CACHED_AGGREGATES = 1500
_LONGEST_CATCH_UP = 5000


class Projection(NamedTuple):
    """How the read rows follow the aggregates."""

    write: Callable[[Connection, Sequence[Aggregate]], None]
    # All that an aggregate's rows depend on, so that they can be left alone. None: cannot say.
    gist: Callable[[Aggregate], Hashable | None]


class _Change(NamedTuple):
    kind: type[Aggregate]
    identity: UUID
    version_before: int


def _replayed(aggregate: Aggregate | None, events: Iterable[Event]) -> Aggregate | None:
    """The library's own checks each event against a protocol, which doubles the time."""
    for event in events:
        aggregate = event.mutate(aggregate)
    return aggregate


class Workspace:
    """Keeps recent aggregates between transactions. One look at the log's head proves them all."""

    def __init__(self, connection: Connection, most_cached: int = CACHED_AGGREGATES) -> None:
        self._sql = connection
        self._most_cached = most_cached
        self._recorder = ChainRecorder(connection)
        self._events = EventStore[UUID](MAPPER, self._recorder)
        self._repository = Repository[UUID](self._events)
        restatements = EventStore[UUID](MAPPER, RestatementRecorder(connection))
        self._tables = Repository[UUID](self._events, snapshot_store=restatements)
        # Keyed by the id's number, here and below: a UUID is slow to hash.
        self._cache: OrderedDict[int, Aggregate] = OrderedDict()

    @property
    def sql(self) -> Connection:
        return self._sql

    @property
    def position(self) -> int:
        """Of the last event in the database."""
        return self._recorder.head.position

    def pulse(self, table: str) -> Pulse | None:
        return read_pulse(self._sql, table)

    def catch_up(self) -> None:
        """Apply what other processes have stored since the last transaction."""
        known, head = self._recorder.head, read_head(self._sql)
        if head == known:
            return
        if self._cache and 0 < head.position - known.position <= _LONGEST_CATCH_UP:
            for row in self._sql.execute(
                "SELECT originator_id, originator_version, topic, state FROM stored_events"
                " WHERE rowid > ? AND rowid <= ? ORDER BY rowid",
                (known.position, head.position),
            ):
                if cached := self._cache.get(int(row[0], 16)):
                    MAPPER.to_domain_event(StoredEvent(*row)).mutate(cached)
        else:
            self._cache.clear()
        self._recorder.head = head

    def find(self, kind: type[A], aggregate_id: UUID) -> A | None:
        aggregate = self._cached_or_loaded(kind, aggregate_id)
        return aggregate if isinstance(aggregate, kind) else None

    def get(self, kind: type[A], aggregate_id: UUID) -> A:
        """An aggregate that the log itself refers to."""
        aggregate = self.find(kind, aggregate_id)
        if aggregate is None:
            raise DamagedLog(f"{kind.__name__} {aggregate_id} is missing. Run `sabot verify`.")
        return aggregate

    def _cached_or_loaded(self, kind: type[Aggregate], aggregate_id: UUID) -> Aggregate | None:
        aggregate = self._cache.get(aggregate_id.int)
        if aggregate is None:
            return self._load(kind, aggregate_id)
        self._cache.move_to_end(aggregate_id.int)
        return aggregate

    def _load(self, kind: type[Aggregate], aggregate_id: UUID) -> Aggregate | None:
        repository = self._tables if kind is Table else self._repository
        try:
            aggregate: Aggregate = repository.get(aggregate_id, projector_func=_replayed)
        except AggregateNotFoundError:
            return None
        self._remember(aggregate)
        return aggregate

    def _remember(self, aggregate: Aggregate) -> None:
        self._cache[aggregate.id.int] = aggregate
        if len(self._cache) > self._most_cached:
            self._cache.popitem(last=False)


class Transaction(Workspace):
    """A workspace that stores whatever its aggregates did. It may serve several commands.

    Their events wait, and are written together when the log is next read or at the commit.
    """

    def __init__(self, connection: Connection, projection: Projection) -> None:
        super().__init__(connection)
        self.feeds = FeedChanges(connection)
        self._projection = projection
        self._gists: dict[int, tuple[int, Hashable]] = {}  # with the version that they are of
        self._touched: dict[int, Aggregate] = {}  # by the command in hand
        self._unstored: list[CanMutateAggregate[UUID]] = []
        self._unprojected: dict[int, _Change] = {}

    @property
    def sql(self) -> Connection:
        self._store_accepted()
        return self._sql

    def pulse(self, table: str) -> Pulse | None:
        return self.feeds.pulse(table)

    def catch_up(self) -> None:
        known = self._recorder.head
        super().catch_up()
        if self._recorder.head is not known:
            self.feeds.distrust_stored()

    def find(self, kind: type[A], aggregate_id: UUID) -> A | None:
        # The cache may drop an aggregate that this command has changed.
        aggregate = self._touched.get(aggregate_id.int)
        if aggregate is None and (aggregate := self._cached_or_loaded(kind, aggregate_id)):
            self._touched[aggregate_id.int] = aggregate
        return aggregate if isinstance(aggregate, kind) else None

    def _load(self, kind: type[Aggregate], aggregate_id: UUID) -> Aggregate | None:
        self._store_accepted()
        return super()._load(kind, aggregate_id)

    def add(self, aggregate: A) -> A:
        self._touched[aggregate.id.int] = aggregate
        self._remember(aggregate)
        return aggregate

    def changed(self, kind: type[A]) -> list[A]:
        """What this transaction has changed, of which the read rows know nothing yet."""
        accepted = [each.identity for each in self._unprojected.values() if each.kind is kind]
        pending = [a.id for a in self._touched.values() if type(a) is kind and a.pending_events]
        return [self.get(kind, identity) for identity in dict.fromkeys(accepted + pending)]

    def accept_changes(self) -> None:
        """The command in hand is done. A later one's refusal will not undo it."""
        for number, aggregate in self._touched.items():
            if aggregate.pending_events:
                if number not in self._unprojected:
                    before = aggregate.version - len(aggregate.pending_events)
                    self._unprojected[number] = _Change(type(aggregate), aggregate.id, before)
                self._unstored += aggregate.collect_events()
        self._touched.clear()

    def forget_changes(self) -> None:
        """Of the command in hand."""
        for number, aggregate in self._touched.items():
            if aggregate.pending_events:
                self._cache.pop(number, None)
        self._touched.clear()

    def is_unchanged(self, since: int) -> bool:
        return self.position == since and not self._unstored

    def store_read_rows(self) -> None:
        """Once for each aggregate, however many commands changed it.

        A command that needs the rows to be exact calls this before it changes anything.
        """
        changes, self._unprojected = self._unprojected, {}
        if not changes:
            return
        if len(self._gists) > CACHED_AGGREGATES:
            self._gists.clear()
        outdated = []
        for number, (kind, identity, version_before) in changes.items():
            aggregate = self.get(kind, identity)
            gist = self._projection.gist(aggregate)
            if self._gists.pop(number, None) != (version_before, gist):
                outdated.append(aggregate)
            if gist is not None:
                self._gists[number] = aggregate.version, gist
        self._projection.write(self.sql, outdated)
        self._touched.clear()

    def store_all(self) -> None:
        self.accept_changes()
        self._store_accepted()
        self.store_read_rows()
        self.feeds.store()

    def _store_accepted(self) -> None:
        if self._unstored:
            self._events.put(self._unstored)
            self._unstored = []
