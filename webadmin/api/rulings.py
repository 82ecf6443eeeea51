"""Rulings on held rounds, and corrections of paid ones."""

from marshmallow import Schema, fields, validate

from domain.application.access import Permission
from domain.application.rounds import rulings
from domain.errors import BadValue
from domain.game.drawing import Place
from domain.model.book import MAX_ENTRIES
from domain.model.round_state import Status
from domain.model.ruling import Action, Ruling
from domain.views.rounds.round_view import RoundView
from webadmin.api.bets import SpotName, spot
from webadmin.api.callers import Approvable, Call
from webadmin.api.round_state import (
    Adjustment,
    BetInDoubt,
    Outcome,
    Proposal,
    RoundState,
    Stakes,
    round_state,
)
from webadmin.api.routes import Routes
from webadmin.api.values import (
    MAX_POSITION,
    Face,
    Reply,
    Stake,
    Switch,
    Text,
    about,
    choice,
    many,
    whole,
)

routes = Routes("rulings", "Where money is at stake, two people agree on the very same ruling.")
_MOST_CORRECTED_BETS = 1000


class CorrectedStake(SpotName):
    stake = Stake(required=True, metadata=about("0 takes the bet away."))


def _entry_numbers(meaning: str) -> fields.List[int]:
    limit = validate.Length(max=MAX_ENTRIES)
    return fields.List(
        whole(1, MAX_ENTRIES), load_default=list, validate=limit, metadata=about(meaning)
    )


class Draft(Schema):
    action = choice(Action, required=True)
    reason = Text(300, load_default="")
    cards = fields.Nested(
        Schema.from_dict({place.value: Face() for place in Place}, name="CardsByPlace"),
        load_default=dict,
        metadata=about("`key_in`: the missing cards. `correct_cards`: the whole hand."),
    )
    stakes = many(
        CorrectedStake,
        load_default=list,
        validate=validate.Length(max=_MOST_CORRECTED_BETS),
        metadata=about("`correct_bets`: the new stake of each spot that changes."),
    )
    queued = whole(
        0, 1000, load_default=None, metadata=about("How many unplaced cards were this hand's.")
    )
    burn_rest = Switch(
        load_default=False,
        metadata=about("Burn the other unplaced cards, rather than deal them as the next rounds."),
    )
    stand = _entry_numbers("The numbers of the `bets_in_doubt` that came in time.")
    strike = _entry_numbers("The numbers of those that did not.")


class Agreement(Approvable):
    revision = whole(0, MAX_POSITION, required=True, metadata=about("As the caller last saw it."))


class Objection(Agreement):
    reason = Text(300, required=True)


class Submission(Objection, Draft):
    pass


class Option(Reply):
    action = fields.String(attribute="value")
    label = fields.String()


class RulingOptions(Reply):
    revision = fields.Integer()
    holds = fields.List(fields.String())
    bets_in_doubt = many(BetInDoubt)
    options = many(Option, attribute="actions")
    proposed_by = fields.String(allow_none=True)
    proposal = fields.Nested(Proposal, allow_none=True)


class Preview(Reply):
    revision = fields.Integer()
    status = choice(Status)
    cards = fields.Dict(choice(Place), Face(allow_none=True), attribute="layout")
    outcome = fields.Nested(Outcome, allow_none=True)
    stakes = Stakes()
    seats = many(Adjustment)
    released = fields.List(Face(allow_none=True), metadata=about("Dealt as the next rounds."))
    put_aside = fields.List(Face(allow_none=True), metadata=about("In no hand, now or later."))
    needs_two_people = fields.Boolean()
    warning = fields.String(allow_none=True, metadata=about("If the shoe gave another result."))


class Submitted(Reply):
    carried_out = fields.Boolean(metadata=about("If not, it waits as the round's `proposal`."))
    round = fields.Nested(RoundState)


@routes.get("/rounds/<round_id>/ruling", Permission.VIEW, RulingOptions)
def ruling_options(call: Call, round_id: str) -> RoundView:
    """The rulings that fit a round, and any that waits for a second person."""
    return round_state(call, round_id)


@routes.post("/rounds/<round_id>/ruling/preview", Permission.VIEW, Preview, Draft)
def preview_ruling(call: Call, round_id: str) -> rulings.Preview:
    """The hand and each seat's money as a ruling would leave them. Changes nothing."""
    return rulings.preview(call.casino, call.actor, round_id, ruling_of(call))


@routes.post("/rounds/<round_id>/ruling", Permission.DEAL, Submitted, Submission)
def submit_ruling(call: Call, round_id: str) -> dict[str, object]:
    """Carry out a ruling if the people present suffice, or else leave it as a proposal."""
    carried_out = rulings.submit(
        call.casino, call.actor, round_id, ruling_of(call), call["revision"], call.approver()
    )
    return {"carried_out": carried_out, "round": round_state(call, round_id)}


@routes.post("/rounds/<round_id>/ruling/agree", Permission.DEAL, RoundState, Agreement)
def agree_to_ruling(call: Call, round_id: str) -> RoundView:
    """Be the second person to a proposal, or let an `approver` be."""
    rulings.agree(call.casino, call.approver() or call.actor, round_id, call["revision"])
    return round_state(call, round_id)


@routes.post("/rounds/<round_id>/ruling/decline", Permission.DEAL, RoundState, Objection)
def decline_ruling(call: Call, round_id: str) -> RoundView:
    """Turn down a proposal, or let an `approver` do so."""
    objector = call.approver() or call.actor
    rulings.decline(call.casino, objector, round_id, call["revision"], call["reason"])
    return round_state(call, round_id)


def ruling_of(call: Call) -> Ruling:
    stakes = {spot(bet): bet["stake"] for bet in call["stakes"]}
    if len(stakes) < len(call["stakes"]):
        raise BadValue("stakes: A spot is named twice.", "stakes")
    cards = {Place(place): card for place, card in call["cards"].items()}
    return Ruling(
        call["action"],
        call["reason"],
        cards,
        stakes,
        queued=call["queued"],
        burn_rest=call["burn_rest"],
        stand=frozenset(call["stand"]),
        strike=frozenset(call["strike"]),
    )
