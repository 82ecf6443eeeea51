"""What every use case is given: the store, the settings, the clock and the source of chance."""

import logging
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self
from uuid import UUID

from domain.application import reactions
from domain.application.access import NOBODY, Actor, Permission, require
from domain.application.contexts import CallSupervisor, CommandContext
from domain.clock import SMALLEST_STEP, Clock, Instant, SteadyClock, system_clock
from domain.errors import Forbidden
from domain.model.base import Moment
from domain.model.note import Access, Note
from domain.model.table import Table
from domain.model.wordings import Entrance
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.feeds import Cursor
from domain.store.installation import Installation
from domain.store.store import Store
from domain.store.transaction import Transaction
from domain.views.rows.projection import READ_ROWS
from domain.views.tables.recent_shoes import RecentShoes

# Whether a table's journal holds, past this cursor, a reading that bears on the game.
Backlog = Callable[[Table, Cursor], bool]
log = logging.getLogger(__name__)


class Casino:
    react = staticmethod(reactions.react)

    def __init__(
        self,
        installation: Installation,
        backlog: Backlog,
        clock: Clock = system_clock,
        random_bytes: Callable[[int], bytes] = secrets.token_bytes,
    ) -> None:
        self.installation = installation
        self.currency = installation.currency
        self.store = Store(installation.database, READ_ROWS)
        self.backlog = backlog
        self.recent_shoes = RecentShoes()
        self.steady_clock = SteadyClock(clock)
        self.random_bytes = random_bytes

    @property
    def clock(self) -> Clock:
        return self.steady_clock.wall

    @clock.setter
    def clock(self, clock: Clock) -> None:
        self.steady_clock = SteadyClock(clock)

    def new_id(self) -> UUID:
        return UUID(bytes=self.random_bytes(16), version=4)

    def _context_in(self, tx: Transaction, by: str | None, actor: Actor = NOBODY) -> CommandContext:
        # The clock is read under the lock, so that no bet is dated earlier than it really stood.
        if by:  # a floor's heartbeats move the time, and are no events that would show that
            tx.clock.distrust_stored()
        latest = tx.clock.latest
        now = self.steady_clock.follow(latest) if latest else self.steady_clock.now()
        context = CommandContext(self, actor, tx, Moment(now.wall, by, skew=now.skew))
        if latest and self._has_stepped_since(latest, now):
            step = now.skew - latest.skew
            log.warning("This host's clock has stepped by %+.3f s.", step.total_seconds())
            tx.add(Note.of_clock_step(self.new_id(), step, context.moment.caused_by(None)))
            tx.clock.mark(now)
            tx.accept_changes()
        elif by:  # the floor marks the time with its heartbeat, which spares each card a write
            tx.clock.mark(now)
        return context

    def _has_stepped_since(self, latest: Instant, now: Instant) -> bool:
        """The first process to write after a step logs it. The others find their skew there."""
        seen_at = self.steady_clock.last_step_at
        is_news = seen_at is not None and seen_at >= latest.steady
        return is_news and abs(now.skew - latest.skew) >= SMALLEST_STEP

    @contextmanager
    def unchecked(self, by: str | None = None) -> Iterator[CommandContext]:
        """A command for which no user's permission is at stake: a reading, a sign-in."""
        with self.store.write() as tx:
            yield (context := self._context_in(tx, by))
            context.react()

    @contextmanager
    def command(self, actor: Actor, permission: Permission) -> Iterator[CommandContext]:
        try:
            with self.store.write() as tx:
                require(tx, actor, permission)
                yield (context := self._context_in(tx, actor.name, actor))
                context.react()
        except Forbidden as refusal:
            self._log_refusal(actor, refusal)
            raise
        except CallSupervisor as refusal:
            if refusal.tell_pit:
                with self.unchecked(actor.name) as context:
                    refusal.tell_pit(context)
            raise

    @contextmanager
    def read(self, actor: Actor, permission: Permission) -> Iterator[AggregateCache]:
        """The live aggregates, for a brief look."""
        try:
            with self.store.read() as cache:
                require(cache, actor, permission)
                yield cache
        except Forbidden as refusal:
            self._log_refusal(actor, refusal)
            raise

    def permit(self, actor: Actor, permission: Permission) -> None:
        with self.read(actor, permission):
            pass

    @contextmanager
    def query(self, actor: Actor, permission: Permission) -> Iterator[Connection]:
        """The read rows and the log, for as long as it takes."""
        self.permit(actor, permission)
        with self.store.query() as sql:
            yield sql

    def _log_refusal(self, actor: Actor, refusal: Forbidden) -> None:
        with self.unchecked(actor.name) as context:
            context.log_access(Access.FORBIDDEN, Entrance.FORBIDDEN(what=refusal.message))

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
