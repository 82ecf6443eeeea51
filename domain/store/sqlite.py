"""The SQLite engine."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from sqlalchemy.dialects import sqlite

from domain.errors import BadValue, DamagedLog, SabotError, StoreUnavailable
from domain.language import _
from domain.store.database import (
    LOCK_WAIT_SECONDS,
    ROWS_AT_ONCE,
    Columns,
    LocalClaim,
    NotAvailable,
    Parameters,
    Row,
    Session,
    StatementRefused,
    quoted,
)
from domain.store.schema import MIGRATIONS, save_facts
from domain.store.statements import Compiler, Statement

_OLDEST_SQLITE = (3, 24)  # for ON CONFLICT
_FENCE = "upgrade_sabot_to_write_{}"  # an older release's error names it
_SCRUB_TRIES = 20
_WAL_KEPT_BYTES = 64 * 1024 * 1024  # a write-ahead file that a long read let grow shrinks to this
_MOVED = "it has moved to PostgreSQL: restart Sabot"
_LOCK_POLL_SECONDS, _LONGEST_LOCK_POLL_SECONDS = 0.0002, 0.001
_WAL_PAGES_LEFT_TO_OTHERS = 10_000  # others fold the write-ahead file in at 1,000
_PORTABLE_TYPES = {"INTEGER": "BIGINT", "BIGINT": "BIGINT", "BLOB": "BLOB"}
_COMPILER = Compiler(sqlite.dialect(), sqlite.insert)


class Busy(NotAvailable):
    """Another connection has the lock."""


class SqliteDatabase:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._leaves_upkeep = False

    def create(self) -> None:
        self.path.touch(mode=0o600, exist_ok=False)
        connection = self.connect()
        connection.execute("PRAGMA journal_mode = WAL")
        connection.close()

    def connect(self) -> "SqliteConnection":
        connection = SqliteConnection(self.path)
        if self._leaves_upkeep:
            connection.execute(f"PRAGMA wal_autocheckpoint = {_WAL_PAGES_LEFT_TO_OTHERS}")
        return connection

    def leave_upkeep_to_others(self) -> None:
        """The commit that folds the write-ahead file into the database takes 10 ms longer."""
        self._leaves_upkeep = True

    def claim(self, name: str) -> LocalClaim:
        return LocalClaim()

    def clock_lead_seconds(self) -> float:
        return 0

    def scrub(self) -> None:
        """The write-ahead file keeps old pages. Emptying it stops writers, so each try is brief."""
        with closing(self.connect()) as connection:
            connection.execute("PRAGMA busy_timeout = 50")
            for _try in range(_SCRUB_TRIES):
                if not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
                    return
                time.sleep(0.1)
        raise StoreUnavailable(
            _("It is deleted, but a long read keeps a copy on disk. Erase again.")
        )


def seal(sql: Session) -> None:
    """From this commit on, the file takes no write, even from a process that has it open."""
    save_facts(sql, {"moved": "true"})
    for table in sql.tables():
        for change in ("INSERT", "UPDATE", "DELETE"):
            sql.execute(
                f"CREATE TRIGGER {quoted(f'sealed {table} {change}')} BEFORE {change}"
                f" ON {quoted(table)} BEGIN"
                f" SELECT RAISE(ABORT, '{_MOVED}'); END"
            )


class SqliteConnection:
    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise BadValue(
                f"Sabot needs SQLite 3.24 or later. This Python has {sqlite3.sqlite_version}."
            )
        self._path = path
        self._waits_by_itself = True
        try:
            self._sqlite = sqlite3.connect(
                f"{path.resolve().as_uri()}?mode=rw",  # never make an empty one by mistake
                uri=True,
                timeout=LOCK_WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
        except sqlite3.Error as error:
            raise self._explained(error) from error
        for migration in range(1, len(MIGRATIONS) + 1):
            self._sqlite.create_function(_FENCE.format(migration), 0, lambda: None)
        try:
            self.execute("PRAGMA trusted_schema = ON")  # the default, which the fence needs
            self.execute("PRAGMA synchronous = FULL")
            self.execute("PRAGMA fullfsync = ON")
            self.execute(f"PRAGMA journal_size_limit = {_WAL_KEPT_BYTES}")
            self.execute("PRAGMA secure_delete = ON")  # for patrons' erased details
        except SabotError:
            self.close()
            raise

    def execute(self, statement: Statement, parameters: Parameters = ()) -> list[Row]:
        text, ordered = _COMPILER.compiled(statement)
        try:
            return self._sqlite.execute(text, ordered(parameters)).fetchall()
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def execute_many(self, statement: Statement, rows: Iterable[Parameters]) -> None:
        text, ordered = _COMPILER.compiled(statement)
        try:
            self._sqlite.executemany(text, map(ordered, rows))
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def begin_writing(self) -> None:
        self.execute("BEGIN IMMEDIATE")

    def begin_writing_soon(self) -> None:
        """SQLite's own wait grows to 100 ms, and misses the gaps between another's commits."""
        if self._waits_by_itself:
            self.execute("PRAGMA busy_timeout = 0")
            self._waits_by_itself = False
        began = time.monotonic()
        while True:
            try:
                self._sqlite.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.Error as error:
                waited = time.monotonic() - began
                if not _is_busy(error) or waited >= LOCK_WAIT_SECONDS:
                    raise self._explained(error) from error
            time.sleep(min(max(_LOCK_POLL_SECONDS, waited / 20), _LONGEST_LOCK_POLL_SECONDS))

    def begin_reading(self) -> None:
        self.execute("BEGIN")

    def commit(self) -> None:
        self.execute("COMMIT")

    def rollback(self) -> None:
        self.execute("ROLLBACK")

    def close(self) -> None:
        self._sqlite.close()

    def shut_out_older_releases(self) -> None:
        """One that runs, but has yet to open the file, lacks the function that this calls."""
        self.execute("DROP TRIGGER IF EXISTS refuse_older_release")
        self.execute(
            "CREATE TRIGGER refuse_older_release BEFORE INSERT ON stored_events"
            f" BEGIN SELECT {_FENCE.format(len(MIGRATIONS))}(); END"
        )

    def copy_to(self, path: str) -> None:
        try:
            with closing(sqlite3.connect(path)) as copy:
                self._sqlite.backup(copy)
        except sqlite3.Error as error:
            raise StoreUnavailable(f"{self._path.name} cannot be copied ({error}).") from error

    def tables(self) -> dict[str, Columns]:
        tables: dict[str, Columns] = {}
        for table, column, kind in self.execute(
            "SELECT t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c"
            " WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' ORDER BY t.name, c.cid"
        ):
            tables.setdefault(table, {})[column] = _PORTABLE_TYPES.get(kind, "TEXT")
        return tables

    def scan(self, table: str) -> Iterator[list[Row]]:
        try:
            cursor = self._sqlite.execute(f"SELECT * FROM {quoted(table)}")
            while page := cursor.fetchmany(ROWS_AT_ONCE):
                yield page
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def _explained(self, error: sqlite3.Error) -> SabotError:
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            return DamagedLog(_("{file} is damaged: {cause}.", file=self._path.name, cause=error))
        if _MOVED in str(error):
            moved = _("The database is not available: it has moved to PostgreSQL: restart Sabot.")
            return StoreUnavailable(moved, nothing_stored=True)
        if isinstance(error, sqlite3.IntegrityError | sqlite3.DataError):
            return StatementRefused(error)
        return Busy(error) if _is_busy(error) else NotAvailable(error)


def _is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
