"""Making the read rows again from the log."""

from collections.abc import Callable

from domain.application.access import Permission
from domain.application.contexts import CommandContext
from domain.application.use_cases import command
from domain.views.rows.projection import make_read_rows


@command(Permission.MANAGE)
def rebuild_read_rows(context: CommandContext, progress: Callable[[int], None]) -> int:
    """In one transaction, so it changes all or nothing. Returns the number of events."""
    make_read_rows(context.tx.sql, progress)
    return context.tx.position
