"""Settling up after a ruling."""

from marshmallow import Schema, fields, validate

from domain.application.access import Permission
from domain.application.money import debts
from domain.errors import BadValue
from domain.model.table import Table
from domain.views.directory import get_by_name
from domain.views.money.debts import owing_at
from domain.views.rounds.round_view import RoundView
from webadmin.api.callers import Approvable, Call
from webadmin.api.round_state import Debt, RoundState, round_state
from webadmin.api.routes import Routes
from webadmin.api.values import Reply, Text, listing, many, whole

routes = Routes("debts", "What a correction leaves to pay or collect is owed until it is cleared.")
_MOST_DEBTS = 10_000


class Settling(Schema):
    numbers = fields.List(whole(1, _MOST_DEBTS), required=True, validate=validate.Length(1, 1000))


class WriteOff(Approvable):
    number = whole(1, _MOST_DEBTS, required=True)
    reason = Text(300, required=True)


class Owing(Reply):
    round_id = fields.String()
    shoe = fields.Integer()
    number = fields.Integer()
    debts = many(Debt)


@routes.get("/tables/<name>/debts", Permission.VIEW, listing("owing", Owing))
def list_debts(call: Call, name: str) -> dict[str, object]:
    """The oldest hundred rounds at a table that are not settled up."""
    with call.casino.read(call.actor, Permission.VIEW) as cache:
        return {"owing": owing_at(cache, get_by_name(cache, Table, name).name)}


@routes.post("/rounds/<round_id>/debts/settle", Permission.DEAL, RoundState, Settling)
def settle_debts(call: Call, round_id: str) -> RoundView:
    """Say that these chips have moved. Refused if somebody else has cleared one of them."""
    debts.settle(call.casino, call.actor, round_id, call["numbers"])
    return round_state(call, round_id)


@routes.post("/rounds/<round_id>/debts/write-off", Permission.DEAL, RoundState, WriteOff)
def write_off_debt(call: Call, round_id: str) -> RoundView:
    """Say that they never will. The `approver` is a supervisor."""
    if (approver := call.approver()) is None:
        raise BadValue("approver: Writing off takes a second person, a supervisor.", "approver")
    debts.write_off(call.casino, call.actor, round_id, call["number"], call["reason"], approver)
    return round_state(call, round_id)
