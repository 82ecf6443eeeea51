"""The ruling screen: a page for a supervisor, and the same thing in the console's dialog."""

import zlib
from typing import Any
from uuid import UUID

from flask import Blueprint, Response, render_template, request

from domain.application.audit.integrity import check_shown
from domain.application.rounds import rulings
from domain.application.rounds.queries import to_rule_on
from domain.errors import BadValue, WrongMoment
from domain.game.drawing import PLACES, Place, next_place
from domain.game.rules import PATRONS_PER_SEAT
from domain.model.book import Spot
from domain.model.ruling import Ruling
from domain.views.rounds.round_view import Adjustment, RoundView
from webadmin.drawing import felt
from webadmin.drawing.canvas import Canvas
from webadmin.drawing.hands import HANDS, hands
from webadmin.live import streams as live
from webadmin.schemas.api_requests import BadField, Parser
from webadmin.schemas.rulings import Draft, ruling_of
from webadmin.site.context import actor, run, while_signed_in

blueprint = Blueprint("ruling", __name__, url_prefix="/rounds/<round_id>/ruling")


@blueprint.context_processor
def _for_templates() -> dict[str, Any]:
    slots = range(1, PATRONS_PER_SEAT + 1)
    questions = {"touched": _touched, "place_due": _place_due}
    return {"places": PLACES, "slots": slots, **questions}


@blueprint.get("")
def page(round_id: str) -> str:
    round_, has_approver = run(to_rule_on, round_id)
    fault, content = run(check_shown, UUID(round_.id)), _render(round_, has_approver)
    return render_template("ruling/page.html", round=round_, content=content, fault=fault)


@blueprint.get("/stream")
def stream(round_id: str) -> Response:
    access, table = while_signed_in(to_rule_on), run(to_rule_on, round_id)[0].table
    return live.stream(lambda: _render(*run(to_rule_on, round_id)), table, access)


@blueprint.get("/dialog")
def dialog(round_id: str) -> str:
    settling_up = "settle-up" in request.args
    return _render(*run(to_rule_on, round_id), on_console=True, settling_up=settling_up)


@blueprint.post("/preview")
def preview(round_id: str) -> str:
    """Takes what the API's preview takes. A draft that cannot stand yet is no error here."""
    round_ = run(to_rule_on, round_id)[0]
    try:
        shown = _previewed(round_, ruling_of(Parser().parse(Draft(), location="json")))
    except BadField as error:
        shown = {"problem": error.problem}
    return render_template("ruling/preview.html", round=round_, **shown)


def _place_due(round_: RoundView) -> Place | None:
    return next_place({place: card.face for place, card in round_.cards.items()})


def _touched(round_: RoundView, preview: rulings.Preview) -> list[Adjustment]:
    """The patrons whose money or bets a correction changes."""
    before = {(Spot(bet.seat, bet.kind, bet.slot), bet.stake) for bet in round_.bets}
    moved = {(spot.seat, spot.slot) for spot, _ in before ^ set(preview.stakes.items())}
    return [patron for patron in preview.seats if patron.due or (patron.seat, patron.slot) in moved]


def _previewed(round_: RoundView, draft: Ruling) -> dict[str, Any]:
    try:
        return {"draft": draft, "preview": run(rulings.preview, round_.id, draft)}
    except (BadValue, WrongMoment) as error:
        return {"problem": error.message}


def _render(round_: RoundView, has_approver: bool, **setting: bool) -> str:
    viewer, about_proposal = actor().name, {}
    if round_.proposal:
        about_proposal = _previewed(round_, round_.proposal) | {
            "draft": round_.proposal,
            "may_agree": has_approver and viewer != round_.proposed_by,
            "needs_supervisor": not has_approver,
            "proposal_mark": zlib.crc32(ascii((round_.proposed_by, round_.proposal)).encode()),
        }
    return render_template(
        "ruling/live.html",
        round=round_,
        hands=Canvas(HANDS).draw(hands, round_),
        viewer=viewer,
        boxes=felt.boxes(round_.rules),
        **about_proposal,
        **setting,
    )
