"""Looking at patrons and their play."""

from dataclasses import replace
from datetime import date

from domain.application.access import Permission
from domain.application.contexts import QueryContext
from domain.application.use_cases import query, rows_query
from domain.model.patron import MemberStatus
from domain.views.patrons import play
from domain.views.patrons.identities import (
    MOST_FOUND,
    Identity,
    Listed,
    find_members,
    find_patrons,
    identity,
)
from domain.views.patrons.standing import Standing, standing
from domain.views.patrons.visits import VisitView

merged_into = rows_query(Permission.AUDIT, play.merged_into)


@query(Permission.AUDIT)
def search(
    context: QueryContext,
    search: str,
    status: MemberStatus | None = None,
    from_day: date | None = None,
    to_day: date | None = None,
    most: int = MOST_FOUND,
) -> list[Listed]:
    sat_down = context.casino.installation.calendar.between(from_day, to_day)
    return find_patrons(context.sql, search, status, context.today, sat_down, most)


@query(Permission.ENROL)
def member_list(context: QueryContext, search: str) -> list[tuple[Identity, Standing]]:
    """Who the members are and their status, and nothing of their play."""
    members = find_members(context.sql, search)
    return [(who, standing(context.sql, who.id, context.today)) for who in members]


@query(Permission.ENROL)
def member(context: QueryContext, patron_id: str) -> tuple[Identity, Standing]:
    who = identity(context.sql, patron_id)
    return who, _for_the_cage(standing(context.sql, who.id, context.today))


@query(Permission.AUDIT)
def standing_of(context: QueryContext, patron_id: str) -> Standing:
    return standing(context.sql, identity(context.sql, patron_id).id, context.today)


@query(Permission.ENROL)
def visible_standing(context: QueryContext, patron_id: str) -> Standing:
    """The cage is not shown the pit's notes and description."""
    found = standing(context.sql, identity(context.sql, patron_id).id, context.today)
    return found if context.actor.may(Permission.AUDIT) else _for_the_cage(found)


def _for_the_cage(found: Standing) -> Standing:
    return replace(found, notes=[], description="")


@query(Permission.AUDIT)
def account(context: QueryContext, patron_id: str) -> play.PatronAccount:
    return play.patron_account(context.sql, patron_id, context.casino.clock())


@query(Permission.AUDIT)
def visits(
    context: QueryContext, patron_id: str, after: str | None, limit: int
) -> tuple[list[VisitView], str | None]:
    return play.visit_page(context.sql, identity(context.sql, patron_id), after, limit)


@query(Permission.AUDIT)
def bets(
    context: QueryContext, patron_id: str, after: str | None, rounds: int
) -> tuple[list[play.PatronBet], str | None]:
    return play.bet_page(context.sql, identity(context.sql, patron_id), after, rounds)
