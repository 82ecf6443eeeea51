"""Making the read rows again from the log."""

from collections.abc import Callable

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.views.rows.projection import make_read_rows


def rebuild_read_rows(casino: Casino, actor: Actor, progress: Callable[[int], None]) -> int:
    """In one transaction, so it changes all or nothing. Returns the number of events."""
    with casino.command(actor, Permission.MANAGE) as context:
        make_read_rows(context.tx.sql, progress)
        return context.tx.position
