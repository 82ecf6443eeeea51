"""Looking at alerts."""

from typing import NamedTuple

from domain.application.access import Permission
from domain.application.contexts import QueryContext
from domain.application.use_cases import query
from domain.views.alerts import AlertView, as_they_stand, closed_alerts, count_open, open_alerts


@query(Permission.AUDIT, brief=True)
def open_count(context: QueryContext) -> int:
    return count_open(context.sql, reader=context.clearance)


@query(Permission.AUDIT)
def closed(context: QueryContext, before: int | None = None, limit: int = 50) -> list[AlertView]:
    return closed_alerts(context.sql, before, limit, context.clearance)


class OpenAlerts(NamedTuple):
    alerts: list[AlertView]
    table: str | None  # as it is stored
    in_all: int


@query(Permission.AUDIT, brief=True)
def still_open(
    context: QueryContext, table: str | None, before: int | None, limit: int
) -> OpenAlerts:
    table = context.table(table).name if table else None
    found = open_alerts(context.sql, table, limit, before, reader=context.clearance)
    in_all = count_open(context.sql, reader=context.clearance)
    return OpenAlerts(as_they_stand(context.cache, found), table, in_all)
