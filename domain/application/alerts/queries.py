"""Looking at alerts."""

from typing import NamedTuple

from domain.application.access import Permission
from domain.application.contexts import QueryContext
from domain.application.use_cases import query, rows_query
from domain.views.alerts import AlertView, as_they_stand, closed_alerts, count_open, open_alerts

open_count = rows_query(Permission.AUDIT, count_open)
closed = rows_query(Permission.AUDIT, closed_alerts)


class OpenAlerts(NamedTuple):
    alerts: list[AlertView]
    table: str | None  # as it is stored
    in_all: int


@query(Permission.AUDIT, brief=True)
def still_open(
    context: QueryContext, table: str | None, before: int | None, limit: int
) -> OpenAlerts:
    table = context.table(table).name if table else None
    found = open_alerts(context.sql, table, limit, before)
    return OpenAlerts(as_they_stand(context.cache, found), table, count_open(context.sql))
