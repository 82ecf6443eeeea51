"""A report with all that its page shows, and what lies behind its figures."""

from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple

from domain.application.access import Permission
from domain.application.contexts import QueryContext
from domain.application.reports import days
from domain.application.use_cases import query
from domain.errors import BadValue, NotFound
from domain.language import _
from domain.views.patrons.identities import identity, labels
from domain.views.patrons.visits import Basis, VisitView
from domain.views.reports.chance import Point, curve_of
from domain.views.reports.query import ReportQuery, parse_query
from domain.views.reports.ratings import latest_visits, visits_in
from domain.views.reports.report import Report, report_of
from domain.views.reports.tray_entries import tray_entries
from domain.views.reports.unfinished import Unfinished

Given = Mapping[str, str | None]


class ReportSheet(NamedTuple):
    report: Report
    curve: list[Point]
    patrons: dict[str, str]  # what to call them, by id
    unfinished: list[Unfinished]  # if it is of one day, and that is over
    today: date


@query(Permission.AUDIT)
def sheet(context: QueryContext, given: Given, most_lines: int) -> ReportSheet:
    sql, wanted = context.sql, of_known_patron(context, given)
    report, day, today = report_of(sql, wanted), wanted.day, context.today
    waiting = days.unfinished(context.casino, context.cache, day) if day and day < today else []
    shown = (line.key.get("patron") for line in report.lines[:most_lines])
    patrons = labels(sql, [wanted.patron, *shown])
    return ReportSheet(report, curve_of(sql, wanted), patrons, waiting, today)


@query(Permission.AUDIT)
def entries(
    context: QueryContext, given: Given
) -> tuple[ReportQuery, dict[str, list[dict[str, Any]]], dict[str, str]]:
    """What was asked, the trays' entries, and what to call their patrons."""
    wanted = of_known_patron(context, given)
    found = tray_entries(context.sql, wanted)
    patrons = (row.get("patron") for rows in found.values() for row in rows)
    return wanted, found, labels(context.sql, [wanted.patron, *patrons])


@query(Permission.AUDIT)
def curve(context: QueryContext, given: Given) -> list[Point]:
    return curve_of(context.sql, _parsed(context, given))


@query(Permission.AUDIT)
def unfinished(context: QueryContext, day: str) -> list[Unfinished]:
    return days.unfinished(context.casino, context.cache, days.day_named(context.casino, day))


@query(Permission.AUDIT)
def ratings(context: QueryContext, given: Given, basis: Basis | None = None) -> list[VisitView]:
    """Every visit that matches, oldest first."""
    if given.get("by"):
        raise BadValue(_("Ratings have a line for each visit, and cannot be grouped."), "by")
    calendar = context.casino.installation.calendar
    return visits_in(context.sql, of_known_patron(context, given), calendar, basis)


@query(Permission.AUDIT)
def rating_page(
    context: QueryContext, given: Given, basis: Basis | None, most: int, skipped: int
) -> tuple[list[VisitView], int]:
    """Newest first, with how many match in all."""
    wanted, calendar = of_known_patron(context, given), context.casino.installation.calendar
    return latest_visits(context.sql, wanted, calendar, basis, most, skipped)


def _parsed(context: QueryContext, given: Given) -> ReportQuery:
    casino = context.casino
    return parse_query(context.sql, given, casino.currency, casino.installation.timezone)


def of_known_patron(context: QueryContext, given: Given) -> ReportQuery:
    wanted = _parsed(context, given)
    if wanted.patron:
        try:
            identity(context.sql, wanted.patron)
        except NotFound:
            text = _("No member has the number {number}.", number=repr(wanted.patron[:40]))
            raise BadValue(text, "patron") from None
    return wanted
