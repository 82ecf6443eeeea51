"""Transactions on PostgreSQL.

Whatever needs no answer waits, and travels with the next statement that does. A connection found
dead is replaced unnoticed if its transaction has not yet seen or changed anything.
"""

from collections.abc import Iterable, Iterator
from enum import Enum, auto

from domain.errors import DamagedLog, SabotError, StoreUnavailable
from domain.language import _
from domain.store.database import (
    LOCK_WAIT_SECONDS,
    ROWS_AT_ONCE,
    Columns,
    NotAvailable,
    OutcomeUnknown,
    Parameters,
    Row,
    StatementRefused,
    quoted,
)
from domain.store.exclusion import RELEASE_LOCK
from domain.store.postgres.address import Address
from domain.store.postgres.pipeline import Lost, Pipeline, Rejected
from domain.store.postgres.requests import Request, request
from domain.store.statements import Statement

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
    request("SELECT pg_advisory_lock_shared($1, $2)", RELEASE_LOCK),
    request(
        "SELECT set_config('synchronous_commit', 'on', false)"
        " WHERE current_setting('synchronous_commit') = 'off'"
    ),
    *(request("SELECT set_config($1, $2, false)", setting) for setting in _SETTINGS.items()),
]
BEGIN_WRITING = (
    request("BEGIN ISOLATION LEVEL READ COMMITTED"),  # to see what the lock's last holder wrote
    request(
        # A process that freezes must not keep the lock from the whole casino.
        "SELECT set_config('idle_in_transaction_session_timeout', '30s', true),"
        f" pg_advisory_xact_lock({_WRITE_LOCK})"
    ),
)
# To an older snapshot, a table that was dropped and made again looks empty. So readers and those
# who drop tables keep each other out by a lock on `facts`, taken before the snapshot.
_BEGIN_READING = (
    request("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"),
    request("LOCK TABLE facts IN ACCESS SHARE MODE"),
)
_SHUT_OUT_READERS = request("LOCK TABLE facts IN ACCESS EXCLUSIVE MODE")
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
        return DamagedLog(_("The database is damaged: {cause}.", cause=error))
    if state == "55P03":
        return StoreUnavailable(_("The database is busy."), nothing_stored=True)
    if state.startswith(("21", "22", "23", "42", "54")):
        return StatementRefused(error)
    return NotAvailable(error)


class PostgresSession:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._pipeline = open_pipeline(address)
        self._waiting: list[Request] = []
        self._state = _State.IDLE
        self._under_way = False  # the server has heard of the open transaction
        self._closed = False

    def execute(self, statement: Statement, parameters: Parameters = ()) -> list[Row]:
        asked = request(statement, parameters)
        if asked.text.startswith(b"DROP TABLE") and self._state is _State.WRITING:
            self._waiting.append(_SHUT_OUT_READERS)
        self._waiting.append(asked)
        if self._state is _State.WRITING and asked.is_silent_write:
            return self._send() if len(self._waiting) >= ROWS_AT_ONCE else []
        only_reads = asked.text.startswith(b"SELECT")
        return self._send(commits=self._state is _State.IDLE and not only_reads)

    def execute_many(self, statement: Statement, rows: Iterable[Parameters]) -> None:
        for row in rows:
            self.execute(statement, row)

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
        self._waiting.append(request("COMMIT"))
        self._send(commits=True)
        self._state, self._under_way = _State.IDLE, False

    def rollback(self) -> None:
        under_way = self._under_way
        self._state, self._waiting, self._under_way = _State.IDLE, [], False
        if under_way:
            try:
                self._pipeline.exchange([request("ROLLBACK")], _PATIENCE_SECONDS)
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
        requests, self._waiting = self._waiting, []
        if self._closed or self._state is _State.FAILED:
            raise StoreUnavailable(_("The transaction has already failed."), nothing_stored=True)
        state = self._state
        may_repeat = not (self._under_way or commits)
        patience = _PATIENCE_SECONDS if state is _State.WRITING else _READER_PATIENCE_SECONDS
        if state is not _State.IDLE:
            self._state, self._under_way = _State.FAILED, True  # until the answer says otherwise
        try:
            rows = self._exchange(requests, patience, may_repeat)
        except (Lost, Rejected) as error:
            if commits and isinstance(error, Lost):
                unanswered = _(
                    "The database did not confirm the change ({cause}). It may have been "
                    "stored, or not: look before you repeat it.",
                    cause=error,
                )
                raise OutcomeUnknown(unanswered) from error
            raise explained(error) from error
        self._state = state
        return rows

    def _exchange(self, requests: list[Request], patience: int, may_repeat: bool) -> list[Row]:
        try:
            return self._pipeline.exchange(requests, patience)
        except Lost:
            if not may_repeat:
                raise
        self._pipeline = open_pipeline(self._address)
        return self._pipeline.exchange(requests, patience)
