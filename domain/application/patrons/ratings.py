"""Rating a visit at a table where bets are not keyed."""

from typing import NamedTuple

from domain.application.access import Permission
from domain.application.contexts import CommandContext, QueryContext
from domain.application.edits import check_unchanged
from domain.application.patrons.seats import unseat
from domain.application.rounds.play import Play
from domain.application.use_cases import command, query, rows_query
from domain.language import _
from domain.model.visit import Rating, Visit
from domain.views.directory import get_by_id
from domain.views.patrons.standing import standing
from domain.views.patrons.visits import Basis, VisitView, visit_view
from domain.views.reports.query import ReportQuery
from domain.views.reports.ratings import latest_visits

_UNRATED_SHOWN = 50

visit = rows_query(Permission.AUDIT, visit_view)


class AtTable(NamedTuple):
    seated: list[VisitView]
    unrated: list[VisitView]  # the latest of those who have left
    descriptions: dict[str, str]  # of the seated, by patron


@command(Permission.SUPERVISE)
def rate(
    context: CommandContext,
    visit_id: str,
    rating: Rating,
    seen: str | None = None,
    leave: bool = False,
) -> None:
    """`seen` is the fingerprint of the rating that the supervisor was shown.

    `leave` ends this visit, and never that of whoever has taken the chair since.
    """
    rated = get_by_id(context.tx, Visit, visit_id)
    if rating != rated.rating:
        check_unchanged(seen, _("this rating"), rated.rating)
    rated.rate(rating, context.moment)
    if leave and rated.left_at is None:
        unseat(Play.at(context, rated.table), rated.chair)


@query(Permission.AUDIT)
def at_table(context: QueryContext, name: str) -> AtTable:
    sql, table, calendar = context.sql, context.table(name), context.casino.installation.calendar
    seated = [visit_view(sql, sitting.visit) for _chair, sitting in sorted(table.seated.items())]
    here = ReportQuery(table=table.name)
    unrated, _count = latest_visits(sql, here, calendar, Basis.UNRATED, _UNRATED_SHOWN)
    looks = {v.who.id: standing(sql, v.who.id, context.today).description for v in seated}
    return AtTable(seated, [each for each in unrated if each.left_at], looks)
