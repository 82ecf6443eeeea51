"""What a command or a query is given: who asks, and the store as it may use it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING

from domain.application.access import Actor, Permission, as_now
from domain.errors import WrongMoment
from domain.language import _
from domain.model.base import Moment, Source
from domain.model.matter import Clearance
from domain.model.note import Access, Note
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.transaction import Transaction
from domain.views.directory import get_by_name

if TYPE_CHECKING:
    from domain.application.casino import Casino


@dataclass(slots=True)
class QueryContext:
    casino: "Casino"
    actor: Actor
    cache: AggregateCache
    sql: Connection

    @property
    def today(self) -> date:
        return self.casino.installation.calendar.day_of(self.casino.clock())

    def may(self, permission: Permission) -> bool:
        return as_now(self.cache, self.actor).may(permission)

    @property
    def clearance(self) -> Clearance:
        return as_now(self.cache, self.actor).clearance

    def table(self, name: str) -> Table:
        return get_by_name(self.cache, Table, name)


@dataclass(slots=True)
class CommandContext:
    casino: "Casino"
    actor: Actor
    tx: Transaction
    moment: Moment
    reacted_to: dict[int, int] = field(default_factory=dict)  # an aggregate's id -> its version

    def react(self) -> None:
        """It happens at the command's end in any case. One of several steps may need it sooner."""
        self.casino.react(self)

    @property
    def today(self) -> date:
        return self.casino.installation.calendar.day_of(self.moment.at)

    def has_backlog(self, table: Table) -> bool:
        if table.manual_entry.now:
            return False
        return self.casino.backlog(table, self.tx.feeds.cursor(table.name))

    def may(self, actor: Actor, permission: Permission) -> bool:
        return as_now(self.tx, actor).may(permission)

    @property
    def clearance(self) -> Clearance:
        return as_now(self.tx, self.actor).clearance

    def source(self, frame: bytes = b"", journal_position: int | None = None) -> Source:
        salt = self.casino.random_bytes(12).hex()
        return Source(frame=frame.hex(), journal=journal_position, salt=salt)

    def log_access(self, what: Access, text: str) -> None:
        self.tx.add(Note.of_access(self.casino.new_id(), what, text, self.moment))


class CallSupervisor(WrongMoment):
    """The dealer is not told why. `tell_pit` is run once the refused command has been undone."""

    code = "call_supervisor"

    def __init__(self, tell_pit: Callable[[CommandContext], None] | None = None) -> None:
        super().__init__(_("Call the supervisor."))
        self.tell_pit = tell_pit
