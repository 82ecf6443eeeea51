"""Whether those who hold streams open may go on watching. One query answers for many."""

import logging
from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from domain.application.access import Actor, tables_of
from domain.application.casino import Casino
from domain.application.staff.sessions import is_due_a_note, user_of
from domain.errors import StoreUnavailable
from domain.store.credentials import GrantKind, grants_for, mark_used

_NOTED_AHEAD = timedelta(seconds=10)  # which spares each dealer's next command a commit of its own
log = logging.getLogger(__name__)


class Watcher(NamedTuple):
    """All that decides what a stream may show. If it changes, the stream has to begin again."""

    actor: Actor | None  # a display has no user
    tables: frozenset[str] | None  # case-folded. None is all.


def watchers(casino: Casino, secrets: Collection[str]) -> dict[str, Watcher]:
    """By the secret of their session, token or link. One that is no longer good is left out."""
    found = {}
    with casino.store.read() as cache:
        for secret, grant in grants_for(cache.sql, secrets).items():
            if grant.kind is GrantKind.DISPLAY:
                found[secret] = Watcher(None, frozenset([grant.subject.casefold()]))
            elif actor := user_of(casino, cache, grant):
                found[secret] = Watcher(actor, tables_of(cache, actor))
    return found


def note_work(casino: Casino, secrets: Collection[str]) -> None:
    """Puts off the idle sign-out of these sessions, unless they have lapsed already."""
    now = casino.clock()
    with casino.store.read() as cache:
        due = [
            grant
            for grant in grants_for(cache.sql, secrets).values()
            if is_due_a_note(grant, now + _NOTED_AHEAD) and user_of(casino, cache, grant)
        ]
    try:
        with casino.store.autocommit() as sql:
            mark_used(sql, due, now)
    except StoreUnavailable as error:
        # Screens must still be able to say that the database takes no writes.
        log.warning("Could not note that dealers are at work: %s", error)
