"""Reading the log, and how the installation is doing."""

from domain.application.access import Permission
from domain.application.casino import Casino
from domain.application.contexts import QueryContext
from domain.application.use_cases import query
from domain.store.raw_log import read_head
from domain.views.log import entries
from domain.views.log.significant import LogFilter, LogPage, significant_page
from domain.views.vitals import Vitals, vitals


def log_length(casino: Casino) -> int:
    """Open to all, as the sign that the database can be read."""
    with casino.store.query() as sql:
        return read_head(sql).position


@query(Permission.AUDIT, brief=True)
def events_after(
    context: QueryContext, position: int, limit: int
) -> tuple[list[entries.LogEntry], int]:
    """With the log's last position."""
    currency, reader = context.casino.currency, context.clearance
    found = entries.entries_after(context.cache, currency, position, limit, reader)
    return found, context.cache.position


@query(Permission.VIEW, brief=True)
def round_events(context: QueryContext, round_id: str) -> list[entries.LogEntry]:
    return entries.round_history(context.cache, round_id)


@query(Permission.AUDIT)
def significant_events(
    context: QueryContext,
    wanted: LogFilter,
    before: int | None,
    limit: int = 50,
    oldest_first: bool = False,
) -> LogPage:
    return significant_page(
        context.sql, context.casino.currency, wanted, before, limit, oldest_first
    )


@query(Permission.AUDIT, brief=True)
def present_vitals(context: QueryContext) -> Vitals:
    return vitals(context.cache, context.casino.clock())
