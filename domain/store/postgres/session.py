"""Transactions on PostgreSQL.

Whatever needs no answer waits, and travels with the next statement that does. A connection found
dead is replaced unnoticed if its transaction has not yet seen or changed anything.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto

from domain.errors import DamagedLog, SabotError, StoreUnavailable
from domain.store.database import (
    LOCK_WAIT_SECONDS,
    ROWS_AT_ONCE,
    Columns,
    OutcomeUnknown,
    Row,
    StatementRefused,
    quoted,
)
from domain.store.exclusion import RELEASE_LOCK
from domain.store.postgres.address import Address
from domain.store.postgres.dialect import Statement, is_silent_write, statement
from domain.store.postgres.pipeline import Lost, Pipeline, Rejected

_PATIENCE_SECONDS, _READER_PATIENCE_SECONDS = 15, 120
_WRITE_LOCK = int.from_bytes(b"sabot")
_SETTINGS = {
    "lock_timeout": f"{LOCK_WAIT_SECONDS}s",
    "statement_timeout": f"{_READER_PATIENCE_SECONDS}s",
    # So that the server frees the locks of a host that has vanished.
    "tcp_keepalives_idle": "5",
    "tcp_keepalives_interval": "2",
    "tcp_keepalives_count": "3",
    "tcp_user_timeout": "11000",
    # A plan that was prepared while a table was small must still suit it when it is large.
    "enable_seqscan": "off",
    "jit": "off",
    "client_min_messages": "error",
    "sabot.migration": str(RELEASE_LOCK[1]),
}
_SET_UP = [
    statement("SELECT pg_advisory_lock_shared(?, ?)", RELEASE_LOCK),
    statement(
        "SELECT set_config('synchronous_commit', 'on', false)"
        " WHERE current_setting('synchronous_commit') = 'off'"
    ),
    *(statement("SELECT set_config(?, ?, false)", setting) for setting in _SETTINGS.items()),
]
BEGIN_WRITING = (
    statement("BEGIN ISOLATION LEVEL READ COMMITTED"),  # to see what the lock's last holder wrote
    statement(
        # A process that freezes must not keep the lock from the whole casino.
        "SELECT set_config('idle_in_transaction_session_timeout', '30s', true),"
        f" pg_advisory_xact_lock({_WRITE_LOCK})"
    ),
)
# To an older snapshot, a table that was dropped and made again looks empty. So readers and those
# who drop tables keep each other out by a lock on `facts`, taken before the snapshot.
_BEGIN_READING = (
    statement("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"),
    statement("LOCK TABLE facts IN ACCESS SHARE MODE"),
)
_SHUT_OUT_READERS = statement("LOCK TABLE facts IN ACCESS EXCLUSIVE MODE")
_PORTABLE_TYPES = {"bigint": "BIGINT", "integer": "BIGINT", "bytea": "BLOB"}


class _State(Enum):
    IDLE = auto()
    READING = auto()
    WRITING = auto()
    FAILED = auto()


def open_pipeline(address: Address) -> Pipeline:
    pipeline = Pipeline(address.open())
    try:
        pipeline.exchange(_SET_UP, _PATIENCE_SECONDS)
    except (Lost, Rejected) as error:
        pipeline.close()
        raise explained(error) from error
    return pipeline


def explained(error: Lost | Rejected) -> SabotError:
    state = error.state if isinstance(error, Rejected) else "08"
    if state in ("XX001", "XX002"):
        return DamagedLog(f"The database is damaged: {error}.")
    if state == "55P03":
        return StoreUnavailable("The database is busy. Nothing was stored.")
    if state.startswith(("21", "22", "23", "42", "54")):
        return StatementRefused(f"The database refused a statement ({error}). Nothing was stored.")
    return StoreUnavailable(f"The database is not available ({error}). Nothing was stored.")


class PostgresSession:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._pipeline = open_pipeline(address)
        self._waiting: list[Statement] = []
        self._state = _State.IDLE
        self._under_way = False  # the server has heard of the open transaction
        self._closed = False

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        if sql.startswith("DROP TABLE") and self._state is _State.WRITING:
            self._waiting.append(_SHUT_OUT_READERS)
        self._waiting.append(statement(sql, parameters))
        if self._state is _State.WRITING and is_silent_write(sql):
            return self._send() if len(self._waiting) >= ROWS_AT_ONCE else []
        return self._send(commits=self._state is _State.IDLE and not sql.startswith("SELECT"))

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        for row in rows:
            self.execute(sql, row)

    def begin_writing(self) -> None:
        self.begin_writing_soon()
        self._send()

    def begin_writing_soon(self) -> None:
        self._state, self._waiting = _State.WRITING, [*BEGIN_WRITING]

    def begin_reading(self) -> None:
        self._state, self._waiting = _State.READING, [*_BEGIN_READING]

    def commit(self) -> None:
        if self._state is _State.READING:
            self.rollback()
            return
        self._waiting.append(statement("COMMIT"))
        self._send(commits=True)
        self._state, self._under_way = _State.IDLE, False

    def rollback(self) -> None:
        under_way = self._under_way
        self._state, self._waiting, self._under_way = _State.IDLE, [], False
        if under_way:
            try:
                self._pipeline.exchange([statement("ROLLBACK")], _PATIENCE_SECONDS)
            except (Lost, Rejected):
                self._pipeline.close()  # which undoes the transaction just as well

    def close(self) -> None:
        self._closed = True
        self._pipeline.close()

    def tables(self) -> dict[str, Columns]:
        tables: dict[str, Columns] = {}
        for table, column, kind in self.execute(
            "SELECT relname, attname, format_type(atttypid, NULL) FROM pg_class"
            " JOIN pg_attribute ON attrelid = pg_class.oid"
            " JOIN pg_namespace ON relnamespace = pg_namespace.oid"
            " WHERE nspname = current_schema() AND relkind = 'r' AND attnum > 0"
            " AND NOT attisdropped ORDER BY relname, attnum"
        ):
            tables.setdefault(table, {})[column] = _PORTABLE_TYPES.get(kind, "TEXT")
        return tables

    def scan(self, table: str) -> Iterator[list[Row]]:
        self.execute(f"DECLARE scan NO SCROLL CURSOR FOR SELECT * FROM {quoted(table)}")
        while page := self.execute(f"FETCH {ROWS_AT_ONCE} FROM scan"):
            yield page
        self.execute("CLOSE scan")

    def _send(self, commits: bool = False) -> list[Row]:
        statements, self._waiting = self._waiting, []
        if self._closed or self._state is _State.FAILED:
            raise StoreUnavailable("The transaction has already failed. Nothing was stored.")
        state = self._state
        may_repeat = not (self._under_way or commits)
        patience = _PATIENCE_SECONDS if state is _State.WRITING else _READER_PATIENCE_SECONDS
        if state is not _State.IDLE:
            self._state, self._under_way = _State.FAILED, True  # until the answer says otherwise
        try:
            rows = self._exchange(statements, patience, may_repeat)
        except (Lost, Rejected) as error:
            if commits and isinstance(error, Lost):
                raise OutcomeUnknown(
                    f"The database did not confirm the change ({error}). It may have been "
                    "stored, or not: look before you repeat it."
                ) from error
            raise explained(error) from error
        self._state = state
        return rows

    def _exchange(self, statements: list[Statement], patience: int, may_repeat: bool) -> list[Row]:
        try:
            return self._pipeline.exchange(statements, patience)
        except Lost:
            if not may_repeat:
                raise
        self._pipeline = open_pipeline(self._address)
        return self._pipeline.exchange(statements, patience)
