"""Transactions. A command runs under the write lock, which the hash chain needs in any case.

So a rule that spans aggregates is decided on their latest state, with no retry loop. The unique
key on aggregate and version still stands behind that.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from domain.errors import DamagedLog, SabotError, StoreUnavailable
from domain.language import _
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import STORED_EVENTS, Connection, Database, Session
from domain.store.transaction import Projection, Transaction

_TURN_WAIT_SECONDS = 4
_IDLE_CONNECTIONS = 8
_MOST_EVENTS_UNDER_LOCK = 200
_BATCH_FAILED = _("A command in this batch failed.")


class _Writer(Transaction):
    def __init__(self, session: Session, projection: Projection) -> None:
        super().__init__(session, projection)
        self.session = session
        self.failed = False  # if so, its aggregates may be ahead of the log

    def begin(self) -> None:
        """A process that seldom writes has much to read first, and lets go of the lock for that."""
        self.session.begin_writing_soon()
        if not self.catch_up(_MOST_EVENTS_UNDER_LOCK):
            self.session.rollback()
            self.session.begin_reading()
            self.catch_up()
            self.session.rollback()
            self.session.begin_writing_soon()
            self.catch_up()


class _Reader(AggregateCache):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session


class _JoinedCommand(AbstractContextManager[Transaction]):
    """A command inside another, whose commit it shares. A refusal undoes only itself."""

    def __init__(self, writer: _Writer) -> None:
        self._writer = writer

    def __enter__(self) -> Transaction:
        if self._writer.failed:
            raise StoreUnavailable(_BATCH_FAILED, nothing_stored=True)
        self._writer.accept_changes()
        return self._writer

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if error is None:
            self._writer.accept_changes()
        elif _is_plain(error):
            self._writer.forget_changes()
        else:
            self._writer.failed = True


class Store:
    def __init__(self, database: Database, projection: Projection) -> None:
        self.database = database
        self._projection = projection
        self._write_turn = threading.RLock()
        self._writer: _Writer | None = None
        self._joinable: dict[int, _JoinedCommand] = {}  # for the thread that is writing
        self._read_turn = threading.Lock()
        self._reader: _Reader | None = None
        self._idle: list[Session] = []

    def write(self) -> AbstractContextManager[Transaction]:
        """One command, durable when the block ends. Inside another `write`, it joins that one."""
        return self._joinable.get(threading.get_ident()) or self._committed()

    @contextmanager
    def _committed(self) -> Iterator[Transaction]:
        if not self._write_turn.acquire(timeout=_TURN_WAIT_SECONDS):
            raise StoreUnavailable(_("The database is busy."), nothing_stored=True)
        writer, self._writer = self._writer, None  # it is put back only if it is sound
        try:
            writer = writer or _Writer(self.database.connect(), self._projection)
            self._joinable = {threading.get_ident(): _JoinedCommand(writer)}
            writer.begin()
            position = writer.position
            try:
                yield writer
            except SabotError as error:
                if not writer.failed and _is_plain(error) and writer.is_unchanged(position):
                    writer.forget_changes()
                    writer.feeds.forget()
                    writer.session.rollback()
                    self._writer = writer
                raise
            if writer.failed:
                raise StoreUnavailable(_BATCH_FAILED, nothing_stored=True)
            writer.store_all()
            writer.session.commit()
            if writer.position != position:
                STORED_EVENTS.set(True)
            self._writer = writer
        finally:
            self._joinable = {}
            try:
                if writer and not self._writer:
                    writer.session.close()
            finally:
                self._write_turn.release()

    @contextmanager
    def read(self) -> Iterator[AggregateCache]:
        """The latest committed aggregates, for a brief look. They are shared: keep none."""
        with self._read_turn:
            reader = self._reader or _Reader(self.database.connect())
            self._reader = None
            sound = False
            try:
                reader.session.begin_reading()
                reader.catch_up()
                try:
                    yield reader
                    sound = True
                except SabotError as refusal:
                    sound = _is_plain(refusal)
                    raise
            finally:
                if sound:
                    reader.session.commit()
                    self._reader = reader
                else:
                    reader.session.close()

    @contextmanager
    def query(self) -> Iterator[Connection]:
        """A connection of the caller's own, on one unchanging state, for lists and long reads."""
        with self._borrowed() as connection:
            connection.begin_reading()
            yield connection
            connection.commit()

    def autocommit(self) -> AbstractContextManager[Connection]:
        """Each statement is a transaction. For a chore that adds no event, and outside `write`.

        It never holds the write lock while it waits for its turn at a busy interpreter.
        """
        return self._borrowed()

    @contextmanager
    def _borrowed(self) -> Iterator[Session]:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self.database.connect()
        try:
            yield connection
        except BaseException:
            connection.close()
            raise
        if len(self._idle) < _IDLE_CONNECTIONS:
            self._idle.append(connection)
        else:
            connection.close()

    def close(self) -> None:
        with self._write_turn, self._read_turn:
            held = [cache.session for cache in (self._writer, self._reader) if cache]
            for connection in (*held, *self._idle):
                connection.close()
            self._writer, self._reader, self._idle = None, None, []


def _is_plain(error: BaseException) -> bool:
    """A refusal by the rules, after which the connection and the cache are still sound."""
    return isinstance(error, SabotError) and not isinstance(error, StoreUnavailable | DamagedLog)
