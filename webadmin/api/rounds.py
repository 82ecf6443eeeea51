"""Finding rounds, and what reviewers add to them."""

from marshmallow import Schema, fields, validate

from domain.application.access import Permission
from domain.application.rounds import review
from domain.game.bets import KINDS
from domain.game.outcome import Winner
from domain.model.round import Round
from domain.model.round_state import Flag, Status
from domain.views.directory import get_by_id
from domain.views.rounds import record
from domain.views.rounds.round_filter import PARAMETERS, parse_filter
from domain.views.rounds.round_view import RoundView
from domain.views.rounds.search import RoundPage, round_page
from webadmin.api.callers import Call
from webadmin.api.round_state import RoundState, round_state
from webadmin.api.routes import Routes
from webadmin.api.values import (
    JSON_SCHEMAS,
    Face,
    Money,
    Reply,
    Text,
    Time,
    about,
    many,
    page_size,
)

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


class RoundRecord(Reply):
    id = fields.String()
    table = fields.String()
    shoe = fields.Integer()
    number = fields.Integer()
    status = fields.String(validate=validate.OneOf([status.value for status in Status]))
    opened_at = _written(Time)
    closed_at = _written(Time, nullable=True)
    dealer = fields.String(allow_none=True)
    player = fields.List(_written(Face, nullable=True))
    banker = fields.List(_written(Face, nullable=True))
    player_total = fields.Integer(allow_none=True)
    banker_total = fields.Integer(allow_none=True)
    winner = fields.String(allow_none=True, validate=validate.OneOf([w.value for w in Winner]))
    player_pair = fields.Boolean(allow_none=True)
    banker_pair = fields.Boolean(allow_none=True)
    flags = fields.List(fields.String(validate=validate.OneOf([flag.value for flag in Flag])))
    currency = fields.String()
    bets = many(BetRecord)


class RoundList(Reply):
    rounds = many(RoundRecord, attribute="records")
    next = fields.String(allow_none=True, metadata=about("Pass it as `after`. Null at the end."))


# For the document. It is `parse_filter` that judges them.
_FILTER_FORMS: dict[str, dict[str, object]] = {
    **{name: {"format": "date"} for name in ("day", "from_day", "to_day")},
    **{name: {"pattern": "^[0-9]{1,9}$"} for name in ("shoe", "number")},
    "winner": {"enum": [winner.value for winner in Winner]},
    "status": {"enum": [status.value for status in Status]},
    "flag": {"enum": [flag.value for flag in Flag]},
    "kind": {"enum": list(KINDS)},
}
FILTERS = {
    name: Text(80, metadata={**about(meaning), **_FILTER_FORMS.get(name, {})})
    for name, meaning in PARAMETERS.items()
}
RoundQuery = Schema.from_dict(
    {
        **FILTERS,
        "order": fields.String(
            load_default="newest", validate=validate.OneOf(["newest", "oldest"])
        ),
        "after": Text(80, load_default=None, metadata=about("The `next` of the page before.")),
        "limit": page_size(),
    },
    name="RoundQuery",
)


class NewNote(Schema):
    note = Text(1000, required=True)


@routes.get("/rounds", Permission.VIEW, RoundList, RoundQuery)
def list_rounds(call: Call) -> RoundPage:
    """A page of the rounds that match every filter. One with no card and no bet is not listed."""
    wanted = parse_filter(call.values, call.casino.currency, call.casino.installation.timezone)
    with call.casino.query(call.actor, Permission.VIEW) as sql:
        return round_page(sql, wanted, call["after"], call["limit"], call["order"] == "newest")


@routes.get("/rounds/<round_id>", Permission.VIEW, RoundRecord)
def get_round(call: Call, round_id: str) -> record.RoundRecord:
    """The round record."""
    with call.casino.read(call.actor, Permission.VIEW) as cache:
        return record.round_record(get_by_id(cache, Round, round_id))


@routes.get("/rounds/<round_id>/state", Permission.VIEW, RoundState)
def get_round_state(call: Call, round_id: str) -> RoundView:
    """A round as a screen shows it: why it is held, what to take and pay, and its notes."""
    return round_state(call, round_id)


@routes.post("/rounds/<round_id>/notes", Permission.ANNOTATE, RoundState, NewNote)
def add_note(call: Call, round_id: str) -> RoundView:
    """Add a note to a round."""
    review.add_note(call.casino, call.actor, round_id, call["note"])
    return round_state(call, round_id)


@routes.post("/rounds/<round_id>/review", Permission.ANNOTATE, RoundState)
def mark_reviewed(call: Call, round_id: str) -> RoundView:
    """Mark a round as reviewed. A later ruling takes the mark away."""
    review.mark_reviewed(call.casino, call.actor, round_id)
    return round_state(call, round_id)
