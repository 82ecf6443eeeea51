"""Transactions. A command runs under the write lock, which the hash chain needs in any case.

So a rule that spans aggregates is decided on their latest state, with no retry loop. The unique
key on aggregate and version still stands behind that.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from domain.errors import DamagedLog, SabotError, StoreUnavailable
from domain.store.database import Connection, Database, Session
from domain.store.transaction import Projection, Transaction
from domain.store.workspace import Workspace

_TURN_WAIT_SECONDS = 4
_IDLE_CONNECTIONS = 8
_CACHED_FOR_SCREENS = 3000  # a console draws on a dozen aggregates, and 240 may be open
_BATCH_FAILED = "A command in this batch failed. Nothing was stored."


class _Writer(Transaction):
    def __init__(self, session: Session, projection: Projection) -> None:
        super().__init__(session, projection)
        self.session = session


class Store:
    def __init__(self, database: Database, projection: Projection) -> None:
        self.database = database
        self._projection = projection
        self._write_turn = threading.RLock()
        self._writer: _Writer | None = None
        self._writing = False
        self._read_turn = threading.Lock()
        self._reader: Workspace | None = None
        self._idle: list[Connection] = []

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """One command, durable when the block ends.

        Inside another `write` it joins that one's commit, and a refusal undoes only itself.
        """
        if not self._write_turn.acquire(timeout=_TURN_WAIT_SECONDS):
            raise StoreUnavailable("The database is busy. Nothing was stored.")
        try:
            if not self._writing:
                with self._committed() as transaction:
                    yield transaction
                return
            writer = self._writer
            if writer is None:
                raise StoreUnavailable(_BATCH_FAILED)
            writer.accept_changes()
            try:
                yield writer
            except BaseException as error:
                if _is_plain(error):
                    writer.forget_changes()
                else:
                    self._writer = None
                raise
            writer.accept_changes()
        finally:
            self._write_turn.release()

    @contextmanager
    def _committed(self) -> Iterator[Transaction]:
        writer = self._writer = self._writer or _Writer(self.database.connect(), self._projection)
        self._writing = True
        try:
            writer.session.begin_writing_soon()
            writer.catch_up()
            position = writer.position
            try:
                yield writer
            except SabotError as error:
                if self._writer is writer and _is_plain(error) and writer.is_unchanged(position):
                    writer.forget_changes()
                    writer.feeds.forget()
                    writer.session.rollback()
                    self._writing = False
                raise
            if self._writer is not writer:
                raise StoreUnavailable(_BATCH_FAILED)
            writer.store_all()
            writer.session.commit()
            self._writing = False
        finally:
            if self._writing:  # its aggregates may be ahead of the log: start afresh
                self._writing, self._writer = False, None
                writer.session.close()

    @contextmanager
    def read(self) -> Iterator[Workspace]:
        """The latest committed aggregates, for a brief look. They are shared: keep none."""
        with self._read_turn:
            reader = self._reader or Workspace(self.database.connect(), _CACHED_FOR_SCREENS)
            self._reader = None
            sound = False
            try:
                reader.sql.begin_reading()
                reader.catch_up()
                try:
                    yield reader
                    sound = True
                except SabotError as refusal:
                    sound = _is_plain(refusal)
                    raise
            finally:
                if sound:
                    reader.sql.commit()
                    self._reader = reader
                else:
                    reader.sql.close()

    @contextmanager
    def query(self) -> Iterator[Connection]:
        """A connection of the caller's own, on one unchanging state, for lists and long reads."""
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self.database.connect()
        try:
            connection.begin_reading()
            yield connection
            connection.commit()
        except BaseException:
            connection.close()
            raise
        if len(self._idle) < _IDLE_CONNECTIONS:
            self._idle.append(connection)
        else:
            connection.close()

    def close(self) -> None:
        with self._write_turn, self._read_turn:
            held = [space.sql for space in (self._writer, self._reader) if space]
            for connection in (*held, *self._idle):
                connection.close()
            self._writer, self._reader, self._idle = None, None, []


def _is_plain(error: BaseException) -> bool:
    """A refusal by the rules, after which the connection and the cache are still sound."""
    return isinstance(error, SabotError) and not isinstance(error, StoreUnavailable | DamagedLog)
