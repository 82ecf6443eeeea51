"""Finding rounds, and what reviewers add to them."""

from typing import Any

from marshmallow import fields

from domain.application.rounds import queries, review
from domain.application.rounds.queries import round_state
from domain.game.outcome import Winner
from domain.model.round_state import Flag, Status
from domain.views.rounds.search import RoundPage
from webadmin.api.replies import JSON_SCHEMAS, Money, Reply, Time
from webadmin.api.round_state import RoundState
from webadmin.api.routes import Routes
from webadmin.schemas.fields import Choice, Face, Values, about, many
from webadmin.schemas.rounds import NewNote, RoundQuery
from webadmin.site.context import run

routes = Routes("rounds", "Round records: the same as in `sabot replay` and `sabot export`.")


def _written(kind: type, nullable: bool = False) -> fields.String:
    """A record is text already, so these fields only describe it."""
    facts = {name: fact for name, fact in JSON_SCHEMAS[kind].items() if name != "type"}
    return fields.String(allow_none=nullable, metadata=facts)


class BetRecord(Reply):
    seat = fields.String()
    slot = fields.Integer()
    patron = fields.String(allow_none=True)
    kind = fields.String()
    stake = _written(Money)
    net = _written(Money, nullable=True)
    rolling = fields.Boolean(metadata=about("Given only if true: the stake is in rolling chips."))
    terminal = fields.Integer(metadata=about("Given with `reference`, only for a terminal's bet."))
    reference = fields.String()

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.required = field_name not in ("rolling", "terminal", "reference")


class RoundRecord(Reply):
    id = fields.String()
    table = fields.String()
    shoe = fields.Integer()
    number = fields.Integer()
    status = Choice(Status)
    opened_at = _written(Time)
    closed_at = _written(Time, nullable=True)
    dealer = fields.String(allow_none=True)
    player = fields.List(_written(Face, nullable=True))
    banker = fields.List(_written(Face, nullable=True))
    player_total = fields.Integer(allow_none=True)
    banker_total = fields.Integer(allow_none=True)
    winner = Choice(Winner, allow_none=True)
    player_pair = fields.Boolean(allow_none=True)
    banker_pair = fields.Boolean(allow_none=True)
    flags = fields.List(Choice(Flag))
    currency = fields.String()
    bets = many(BetRecord)
    keyed = fields.Boolean(metadata=about("Given only if false: its bets were not keyed."))

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.required = field_name != "keyed"


class RoundList(Reply):
    rounds = many(RoundRecord, attribute="records")
    next = fields.String(allow_none=True, metadata=about("Pass it as `after`. Null at the end."))


@routes.get("/rounds", queries.search, RoundList, RoundQuery)
def list_rounds(given: Values) -> RoundPage:
    """A page of the rounds that match every filter. One with no card and no bet is not listed."""
    return run(queries.search, given, given["after"], given["limit"], given["order"] == "newest")


routes.get("/rounds/<round_id>", queries.record, RoundRecord).direct(
    "get_round", "The round record."
)
routes.get("/rounds/<round_id>/state", round_state, RoundState).direct(
    "get_round_state",
    "A round as a screen shows it: why it is held, what to take and pay, and its notes.",
)
routes.post("/rounds/<round_id>/notes", review.add_note, RoundState, NewNote).direct(
    "add_note", "Add a note to a round.", then=round_state
)
routes.post("/rounds/<round_id>/review", review.mark_reviewed, RoundState).direct(
    "mark_reviewed",
    "Mark a round as reviewed. A later ruling takes the mark away.",
    then=round_state,
)
