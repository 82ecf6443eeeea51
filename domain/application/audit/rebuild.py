"""Making the read rows again from the log."""

from collections.abc import Callable
from contextlib import suppress

from domain.application.access import Permission
from domain.application.contexts import CommandContext
from domain.application.use_cases import command
from domain.store import analysis
from domain.store.installation import Installation
from domain.views.rows.projection import make_read_rows


@command(Permission.MANAGE)
def rebuild_read_rows(context: CommandContext, progress: Callable[[int], None]) -> int:
    """In one transaction, so it changes all or nothing. Returns the number of events."""
    make_read_rows(context.tx.sql, progress)
    return context.tx.position


def forget_analysis(installation: Installation) -> None:
    """Game protection then starts again from the beginning of the log, outside the write lock."""
    with suppress(analysis.DamagedAnalysis), analysis.writing_analysis(installation) as rows:
        analysis.clear(rows)
