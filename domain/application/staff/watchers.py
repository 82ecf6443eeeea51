"""Whether those who hold streams open may go on watching. One query answers for many."""

from collections.abc import Collection
from typing import NamedTuple

from domain.application.access import Actor, tables_of
from domain.application.casino import Casino
from domain.application.staff.sessions import note_use, user_of
from domain.store.credentials import GrantKind, grants_for


class Watcher(NamedTuple):
    """All that decides what a stream may show. If it changes, the stream has to begin again."""

    actor: Actor | None  # a display has no user
    tables: frozenset[str] | None  # case-folded. None is all.


def watchers(
    casino: Casino, secrets: Collection[str], at_work: Collection[str] = ()
) -> dict[str, Watcher]:
    """By the secret of their session, token or link. One that is no longer good is left out.

    Watching puts off the idle sign-out only of those who are `at_work`.
    """
    found = {}
    with casino.store.read() as cache:
        grants = grants_for(cache.sql, secrets)
        for secret, grant in grants.items():
            if grant.kind is GrantKind.DISPLAY:
                found[secret] = Watcher(None, frozenset([grant.subject.casefold()]))
            elif actor := user_of(casino, cache, grant):
                found[secret] = Watcher(actor, tables_of(cache, actor))
    note_use(casino, [grants[secret] for secret in at_work if secret in found])
    return found
