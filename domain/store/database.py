"""What the store needs from a database engine. All SQL is portable, with `?` for parameters."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

Row = tuple[Any, ...]


class Connection(Protocol):
    """Raises `StoreUnavailable` when the database is locked, full or away."""

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]: ...

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None: ...

    def begin_writing(self) -> None:
        """Take the one write lock of the whole installation."""

    def begin_reading(self) -> None:
        """See one unchanging state until the end of the transaction."""

    def commit(self) -> None: ...

    def close(self) -> None:
        """Also undoes a transaction that is still open."""


class Database(Protocol):
    def connect(self) -> Connection: ...
