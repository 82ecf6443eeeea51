"""Rulings on held rounds, and corrections of paid ones."""

from marshmallow import fields

from domain.application.rounds import rulings
from domain.application.rounds.queries import round_state
from domain.application.two_people import by_approver
from domain.game.drawing import Place
from domain.model.round_state import Status
from domain.views.rounds.round_view import RoundView
from webadmin.api.replies import Reply
from webadmin.api.round_state import (
    Adjustment,
    BetInDoubt,
    Outcome,
    Proposal,
    RoundState,
    Stakes,
)
from webadmin.api.routes import Routes
from webadmin.schemas.fields import Choice, Face, Values, about, many
from webadmin.schemas.rulings import Agreement, Draft, Objection, Submission, ruling_of
from webadmin.site.approvers import approver
from webadmin.site.context import run

routes = Routes("rulings", "Where money is at stake, two people agree on the very same ruling.")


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
    status = Choice(Status)
    cards = fields.Dict(Choice(Place), Face(allow_none=True), attribute="layout")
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


routes.get("/rounds/<round_id>/ruling", round_state, RulingOptions).direct(
    "ruling_options", "The rulings that fit a round, and any that waits for a second person."
)


@routes.post("/rounds/<round_id>/ruling/preview", rulings.preview, Preview, Draft)
def preview_ruling(given: Values, round_id: str) -> rulings.Preview:
    """The hand and each seat's money as a ruling would leave them. Changes nothing."""
    return run(rulings.preview, round_id, ruling_of(given))


@routes.post("/rounds/<round_id>/ruling", rulings.submit, Submitted, Submission)
def submit_ruling(given: Values, round_id: str) -> dict[str, object]:
    """Carry out a ruling if the people present suffice, or else leave it as a proposal."""
    carried_out = run(
        rulings.submit, round_id, ruling_of(given), given["revision"], approver(given)
    )
    return {"carried_out": carried_out, "round": run(round_state, round_id)}


@routes.post("/rounds/<round_id>/ruling/agree", by_approver, RoundState, Agreement)
def agree_to_ruling(given: Values, round_id: str) -> RoundView:
    """Be the second person to a proposal, or let an `approver` be."""
    run(by_approver, approver(given), rulings.agree, round_id, given["revision"])
    return run(round_state, round_id)


@routes.post("/rounds/<round_id>/ruling/decline", by_approver, RoundState, Objection)
def decline_ruling(given: Values, round_id: str) -> RoundView:
    """Turn down a proposal, or let an `approver` do so."""
    revision, reason = given["revision"], given["reason"]
    run(by_approver, approver(given), rulings.decline, round_id, revision, reason)
    return run(round_state, round_id)
