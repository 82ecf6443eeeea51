"""The SQLite engine."""

import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path

from domain.errors import DamagedLog, SabotError, StoreUnavailable
from domain.store.database import Row

LOCK_WAIT_SECONDS = 3


class SqliteDatabase:
    def __init__(self, path: Path) -> None:
        self.path = path

    def create(self) -> None:
        self.path.touch(mode=0o600, exist_ok=False)
        connection = self.connect()
        connection.execute("PRAGMA journal_mode = WAL")
        connection.close()

    def connect(self) -> "SqliteConnection":
        return SqliteConnection(self.path)


class SqliteConnection:
    def __init__(self, path: Path) -> None:
        self._path = path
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
        try:
            self.execute("PRAGMA synchronous = FULL")
            self.execute("PRAGMA fullfsync = ON")
        except SabotError:
            self.close()
            raise

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        try:
            return self._sqlite.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        try:
            self._sqlite.executemany(sql, rows)
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def begin_writing(self) -> None:
        self.execute("BEGIN IMMEDIATE")

    def begin_reading(self) -> None:
        self.execute("BEGIN")

    def commit(self) -> None:
        self.execute("COMMIT")

    def close(self) -> None:
        self._sqlite.close()

    def _explained(self, error: sqlite3.Error) -> SabotError:
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            return DamagedLog(f"{self._path.name} is damaged: {error}.")
        return StoreUnavailable(f"The database is not available ({error}). Nothing was stored.")
