"""Making the read rows again from the log."""

from collections.abc import Callable
from uuid import UUID

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.model.base import Aggregate
from domain.store.workspace import Workspace
from domain.views.rows.projection import project, reset_read_rows


def rebuild_read_rows(casino: Casino, actor: Actor, progress: Callable[[int], None]) -> int:
    """In one transaction, so it changes all or nothing. Returns the number of events."""
    with casino.command(actor, Permission.MANAGE) as work:
        sql, after = work.tx.sql, 0
        space = Workspace(sql)
        reset_read_rows(sql)
        while page := sql.execute(
            "SELECT rowid, originator_id FROM stored_events"
            " WHERE rowid > ? AND originator_version = 1 ORDER BY rowid LIMIT 200",
            (after,),
        ):
            project(sql, [space.get(Aggregate, UUID(identity)) for _, identity in page])
            after = page[-1][0]
            progress(after)
        return work.tx.position
