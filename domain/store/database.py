"""What the store needs from a database engine. Every command imports this, so it stays light."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Protocol

from domain.errors import StoreUnavailable
from domain.language import _

if TYPE_CHECKING:
    from domain.store.statements import Statement

Row = tuple[Any, ...]
Parameters = Mapping[str, object] | Sequence[object]
Columns = dict[str, str]  # name -> BIGINT, BLOB or TEXT, in the table's order

LOCK_WAIT_SECONDS = 3
ROWS_AT_ONCE = 1000
LOG_TABLE = "stored_events"
# Whether this thread has committed events. Whoever starts a request or a command clears it.
STORED_EVENTS = ContextVar("stored_events", default=False)


class StatementRefused(StoreUnavailable):
    """The database is there, but would not take this statement. Others may still succeed."""

    def __init__(self, cause: object) -> None:
        message = _("The database refused a statement ({cause}).", cause=cause)
        super().__init__(message, nothing_stored=True)


class NotAvailable(StoreUnavailable):
    def __init__(self, cause: object) -> None:
        message = _("The database is not available ({cause}).", cause=cause)
        super().__init__(message, nothing_stored=True)


class OutcomeUnknown(StoreUnavailable):
    """A commit was not answered, or what had to follow one failed."""

    code = "outcome_unknown"


class Connection(Protocol):
    """Raises `StoreUnavailable` when the database is locked, full or away.

    A write that returns no rows may be sent, and so may fail, with a later statement.
    """

    def execute(self, statement: "Statement", parameters: Parameters = ()) -> list[Row]:
        """A Core statement takes its parameters by name. A string goes to the engine as it is."""

    def execute_many(self, statement: "Statement", rows: Iterable[Parameters]) -> None: ...


class Session(Connection, Protocol):
    """A connection as its owner has it."""

    def begin_writing(self) -> None:
        """Take the one write lock of the whole installation."""

    def begin_reading(self) -> None:
        """See one unchanging state until the end of the transaction."""

    def commit(self) -> None: ...

    def close(self) -> None:
        """Also undoes a transaction that is still open."""

    def begin_writing_soon(self) -> None:
        """For a connection that only writes. The lock may be taken with the first statement."""

    def rollback(self) -> None: ...

    def tables(self) -> dict[str, Columns]: ...

    def scan(self, table: str) -> Iterator[list[Row]]:
        """Every row, in pages and in no particular order. Only inside a transaction."""


class Claim(Protocol):
    """A name that only one process holds."""

    def confirm(self) -> None:
        """Raises `StoreUnavailable` while that is in doubt, and `WrongMoment` once it is lost."""

    def close(self) -> None: ...


class Database(Protocol):
    def create(self) -> None:
        """Make it ready for a new installation's tables, or refuse."""

    def connect(self) -> Session: ...

    def leave_upkeep_to_others(self) -> None:
        """Spare the commits of later connections any chore that another writer can do."""

    def claim(self, name: str) -> Claim | None:
        """None if another host has it. A host settles claims among its own processes."""

    def clock_lead_seconds(self) -> float:
        """How far this host's clock is ahead of the database's."""

    def scrub(self) -> None:
        """Rid the files of rows that were deleted, as far as the engine lets us."""


class LocalClaim:
    """Where there is only one host, there is nobody to lose a claim to."""

    def confirm(self) -> None:
        pass

    def close(self) -> None:
        pass


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
