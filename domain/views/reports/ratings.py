"""The ratings report: a line for each visit, in the gaming day on which it began."""

from sqlalchemy import func

from domain.clock import utc_text
from domain.errors import BadValue
from domain.gaming_day import Calendar
from domain.language import _
from domain.store.database import Connection
from domain.store.statements import Query, first_value
from domain.views.patrons.visits import HAS_BASIS, VISITS, Basis, VisitView, visit_views
from domain.views.reports.query import ReportQuery
from domain.views.reports.size import check_size
from domain.views.rows.schema import ids_of, visits

MOST_VISITS = 100_000
_visit = visits.c


def visits_in(
    sql: Connection, query: ReportQuery, calendar: Calendar, basis: Basis | None = None
) -> list[VisitView]:
    """Oldest first."""
    wanted = _selected(query, calendar, basis)
    check_size(_count(sql, wanted), MOST_VISITS)
    return list(visit_views(sql, wanted.order_by(_visit.seated_at, _visit.id)))


def latest_visits(
    sql: Connection,
    query: ReportQuery,
    calendar: Calendar,
    basis: Basis | None,
    most: int,
    skipped: int = 0,
) -> tuple[list[VisitView], int]:
    """Newest first, with how many there are in all."""
    wanted = _selected(query, calendar, basis)
    page = wanted.order_by(_visit.seated_at.desc(), _visit.id).limit(most).offset(skipped)
    return list(visit_views(sql, page)), _count(sql, wanted)


def _count(sql: Connection, wanted: Query) -> int:
    return first_value(sql, wanted.with_only_columns(func.count())) or 0


def _selected(query: ReportQuery, calendar: Calendar, basis: Basis | None) -> Query:
    for name in ("dealer", "kind"):
        if getattr(query, name):
            raise BadValue(_("A visit has no one dealer or kind of bet to filter by."), name)
    if query.order:
        raise BadValue(_("Ratings are in order of time. Only their page sorts them."), "sort")
    conditions = [HAS_BASIS[basis]] if basis else []
    if query.from_day:
        conditions.append(_visit.seated_at >= utc_text(calendar.span(query.from_day)[0]))
    if query.to_day:
        conditions.append(_visit.seated_at < utc_text(calendar.span(query.to_day)[1]))
    if query.table:
        conditions.append(_visit.table_name == query.table)
    if query.pit:
        conditions.append(_visit.table_name.in_(query.tables_of_pit))
    if query.patron:
        conditions.append(_visit.patron.in_(ids_of(query.patron)))
    return VISITS.where(*conditions)
