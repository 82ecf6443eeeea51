"""Settling up after a ruling."""

from marshmallow import fields

from domain.application.money import debts, queries
from domain.application.rounds.queries import round_state
from domain.views.rounds.round_view import RoundView
from webadmin.api.replies import Reply, listing
from webadmin.api.round_state import Debt, RoundState
from webadmin.api.routes import Routes
from webadmin.schemas.fields import Values, many
from webadmin.schemas.money import Settling, WriteOff
from webadmin.site.approvers import second_person
from webadmin.site.context import run

routes = Routes("debts", "What a correction leaves to pay or collect is owed until it is cleared.")


class Owing(Reply):
    round_id = fields.String()
    shoe = fields.Integer()
    number = fields.Integer()
    debts = many(Debt)


routes.get("/tables/<name>/debts", queries.owing, listing("owing", Owing)).direct(
    "list_debts", "The oldest hundred rounds at a table that are not settled up."
)
routes.post("/rounds/<round_id>/debts/settle", debts.settle, RoundState, Settling).direct(
    "settle_debts",
    "Say that these chips have moved. Refused if somebody else has cleared one of them.",
    then=round_state,
)


@routes.post("/rounds/<round_id>/debts/write-off", debts.write_off, RoundState, WriteOff)
def write_off_debt(given: Values, round_id: str) -> RoundView:
    """Say that they never will. Either the caller or the `approver` is a supervisor."""
    run(debts.write_off, round_id, given["number"], given["reason"], second_person(given))
    return run(round_state, round_id)
