"""What commands change, from their aggregates to the rows of one commit."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, cast
from uuid import UUID

from eventsourcing.domain import CanMutateAggregate

from domain.model.base import Aggregate
from domain.model.situation import Heartbeat
from domain.store.aggregate_cache import LONGEST_CATCH_UP, A, AggregateCache
from domain.store.clock_row import ClockRow
from domain.store.database import Connection, Parameters, Row
from domain.store.feeds import FeedChanges
from domain.store.statements import Statement

_MOST_FINGERPRINTS = 3000


class Projection(NamedTuple):
    """How the read rows follow the aggregates."""

    write: Callable[[Connection, Sequence[Aggregate]], None]
    # All that an aggregate's rows depend on, so that they can be left alone. None: cannot say.
    fingerprint: Callable[[Aggregate], Hashable | None]


class _Change(NamedTuple):
    kind: type[Aggregate]
    identity: UUID
    version_before: int


class _FlushingConnection:
    """Before each statement, it has the transaction write what its earlier commands changed."""

    def __init__(self, connection: Connection, flush: Callable[[], None]) -> None:
        self._connection, self._flush = connection, flush

    def execute(self, statement: Statement, parameters: Parameters = ()) -> list[Row]:
        self._flush()
        return self._connection.execute(statement, parameters)

    def execute_many(self, statement: Statement, rows: Iterable[Parameters]) -> None:
        self._flush()
        self._connection.execute_many(statement, rows)


class Transaction(AggregateCache):
    """A cache that stores whatever its aggregates did. It may serve several commands.

    Their events and read rows are written together, at the commit or when a later command next
    uses `sql`. So a command always reads rows that show every command before it.
    """

    def __init__(self, connection: Connection, projection: Projection) -> None:
        super().__init__(connection)
        self.sql = _FlushingConnection(connection, self._flush)
        self.feeds = FeedChanges(connection)
        self.clock = ClockRow(connection)
        self._position_at_start = 0
        self._projection = projection
        self._fingerprints: dict[int, tuple[int, Hashable]] = {}  # each with its version
        self._touched: dict[int, Aggregate] = {}  # by the current command
        self._unstored: list[CanMutateAggregate[UUID]] = []
        self._unprojected: dict[int, _Change] = {}

    def heartbeat(self, table: str) -> Heartbeat | None:
        return self.feeds.heartbeat(table)

    def catch_up(self, most: int = LONGEST_CATCH_UP) -> bool:
        known = self._recorder.head
        self.clock.forget()  # the mark of a command that stored nothing
        has_caught_up = super().catch_up(most)
        self._position_at_start = self.position
        if self._recorder.head is not known:
            self.feeds.distrust_stored()
            self.clock.distrust_stored()
        return has_caught_up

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
        self._cache.add(aggregate)
        return aggregate

    def changed(self, *kinds: type[A]) -> list[A]:
        """What the current command has changed, which the read rows do not show yet."""
        return [cast(A, a) for a in self._touched.values() if type(a) in kinds and a.pending_events]

    def accept_changes(self) -> None:
        """The current command is done. A later one's refusal will not undo it."""
        for number, aggregate in self._touched.items():
            if pending := aggregate.pending_events:
                if number not in self._unprojected:
                    before = aggregate.version - len(pending)
                    self._unprojected[number] = _Change(type(aggregate), aggregate.id, before)
                self._unstored += pending
                pending.clear()
        self._touched.clear()

    def forget_changes(self) -> None:
        """Discard the current command's unsaved events."""
        for number, aggregate in self._touched.items():
            if aggregate.pending_events:
                self._cache.remove(number)
        self._touched.clear()

    def is_unchanged(self, since: int) -> bool:
        return self.position == since and not self._unstored

    def store_all(self) -> None:
        self.accept_changes()
        self._flush()
        if self.position != self._position_at_start or self.feeds.has_heartbeats:
            self.clock.store()
        self.feeds.store()

    def _flush(self) -> None:
        """An aggregate's rows are written once, however many commands changed it."""
        self._store_accepted()
        changes, self._unprojected = self._unprojected, {}
        if not changes:
            return
        if len(self._fingerprints) > _MOST_FINGERPRINTS:
            self._fingerprints.clear()
        outdated = []
        for number, (kind, identity, version_before) in changes.items():
            aggregate = self._as_stored(kind, identity)
            fingerprint = self._projection.fingerprint(aggregate)
            if self._fingerprints.pop(number, None) != (version_before, fingerprint):
                outdated.append(aggregate)
            if fingerprint is not None:
                self._fingerprints[number] = aggregate.version, fingerprint
        if outdated:
            self._projection.write(self._sql, outdated)

    def _as_stored(self, kind: type[Aggregate], identity: UUID) -> Aggregate:
        """Without what the current command has done to it, which may yet be refused."""
        cached = self._cache.peek(identity.int)
        if cached and not cached.pending_events:
            return cached
        return cast(Aggregate, self._replay(kind, identity))

    def _store_accepted(self) -> None:
        if self._unstored:
            self._events.put(self._unstored)
            self._unstored = []
