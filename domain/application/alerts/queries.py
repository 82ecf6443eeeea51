"""Looking at alerts."""

from domain.application.access import Permission
from domain.application.contexts import QueryContext
from domain.application.use_cases import query
from domain.views import alerts
from domain.views.alerts import EVERY_ALERT, AlertFilter, AlertView, Counts, Selection


@query(Permission.AUDIT, brief=True)
def urgent_count(context: QueryContext) -> int:
    return alerts.count_open(context.sql, reader=context.clearance).urgent


@query(Permission.AUDIT, brief=True)
def counts(context: QueryContext, wanted: AlertFilter) -> Counts:
    return _selection(context, wanted).counts()


@query(Permission.AUDIT, brief=True)
def still_open(
    context: QueryContext, wanted: AlertFilter, before: int | None, limit: int
) -> list[AlertView]:
    return alerts.as_they_stand(context.cache, _selection(context, wanted).open(before, limit))


@query(Permission.AUDIT, brief=True)
def to_work(context: QueryContext, wanted: AlertFilter, skip: int, limit: int) -> list[AlertView]:
    return alerts.as_they_stand(context.cache, _selection(context, wanted).to_work(skip, limit))


@query(Permission.AUDIT)
def closed(
    context: QueryContext,
    before: int | None = None,
    limit: int = 50,
    wanted: AlertFilter = EVERY_ALERT,
    oldest_first: bool = False,
) -> list[AlertView]:
    return _selection(context, wanted).closed(before, limit, oldest_first)


def _selection(context: QueryContext, wanted: AlertFilter) -> Selection:
    calendar = context.casino.installation.calendar
    return Selection(context.cache, calendar, context.clearance, wanted)
