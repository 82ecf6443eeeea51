"""Looking at patrons and their play."""

from domain.application.access import Permission
from domain.application.contexts import QueryContext
from domain.application.use_cases import query, rows_query
from domain.model.patron import MemberStatus
from domain.views.patrons import play
from domain.views.patrons.identities import Listed, find_patrons, identity
from domain.views.patrons.standing import Standing, standing
from domain.views.patrons.visits import VisitView

merged_into = rows_query(Permission.AUDIT, play.merged_into)


@query(Permission.AUDIT)
def search(context: QueryContext, search: str, status: MemberStatus | None = None) -> list[Listed]:
    return find_patrons(context.sql, search, status, context.today)


@query(Permission.AUDIT)
def standing_of(context: QueryContext, patron_id: str) -> Standing:
    return standing(context.sql, identity(context.sql, patron_id).id, context.today)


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
