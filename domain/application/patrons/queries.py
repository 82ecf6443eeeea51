"""Looking at patrons and their play."""

from domain.application.access import Permission
from domain.application.contexts import QueryContext
from domain.application.use_cases import query, rows_query
from domain.views.patrons import play
from domain.views.patrons.identities import find_patrons, identity
from domain.views.patrons.visits import VisitView

search = rows_query(Permission.AUDIT, find_patrons)
merged_into = rows_query(Permission.AUDIT, play.merged_into)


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
