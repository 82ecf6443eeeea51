"""Saying truly why a request or a command failed, and what became of its change."""

import logging
from contextlib import closing

from domain.errors import DamagedRows, SabotError, StoreUnavailable
from domain.language import _
from domain.store.database import STORED_EVENTS, Database, OutcomeUnknown
from domain.views.rows.damage import find_damage, may_come_from_rows

log = logging.getLogger(__name__)


def start_request() -> None:
    """A thread serves one request after another, and each begins with nothing stored."""
    STORED_EVENTS.set(False)


def has_stored_events() -> bool:
    return STORED_EVENTS.get()


def damage_behind(error: Exception, database: Database) -> SabotError | None:
    """The damaged read row that may have caused this error, if there is one."""
    if not may_come_from_rows(error):
        return None
    try:
        with closing(database.connect()) as sql:
            return find_damage(sql)
    except SabotError as trouble:
        log.warning("Could not look for damaged read rows: %s", trouble)
        return None


def as_reported(error: SabotError, only_reads: bool = False) -> SabotError:
    """An engine knows only of the statement that failed, and not of a commit before it.

    A page that `only_reads` may be the one that follows a stored form, so it claims nothing.
    """
    if isinstance(error, StoreUnavailable) and error.nothing_stored:
        if only_reads:
            return StoreUnavailable(error.cause)
        cause = error.cause
    elif isinstance(error, DamagedRows) and not only_reads:
        cause = error.message
    else:
        return error
    recorded = _(
        "This was recorded, but what should follow it failed. {cause}"
        " Look at the result before you repeat it.",
        cause=cause,
    )
    return OutcomeUnknown(recorded) if STORED_EVENTS.get() else error
