"""Visits, and their ratings."""

from domain.application.patrons import ratings
from domain.application.reports import queries
from domain.views.patrons.visits import VisitView
from webadmin.api.patrons import Visit
from webadmin.api.replies import Reply
from webadmin.api.routes import Routes
from webadmin.schemas.fields import Values, many
from webadmin.schemas.ratings import VisitQuery, VisitRating
from webadmin.site.context import run

routes = Routes("ratings", "Where bets are not keyed, a supervisor rates each visit.")


class Ratings(Reply):
    visits = many(Visit)


class TableRatings(Reply):
    seated = many(Visit)
    unrated = many(Visit)


@routes.get("/reports/ratings", queries.ratings, Ratings, VisitQuery)
def list_ratings(given: Values) -> dict[str, list[VisitView]]:
    """Every visit, keyed or rated, that began in these gaming days. Oldest first."""
    return {"visits": run(queries.ratings, given, given["basis"])}


routes.get("/tables/<name>/ratings", ratings.at_table, TableRatings).direct(
    "list_table_ratings", "The visits of those who are seated, and the latest that left unrated."
)
routes.get("/visits/<visit_id>", ratings.visit, Visit).direct("get_visit", "A visit's figures.")
routes.put("/visits/<visit_id>/rating", ratings.rate, Visit, VisitRating).direct(
    "rate_visit", "Rate a visit, during it or after. It replaces any earlier rating.", ratings.visit
)
