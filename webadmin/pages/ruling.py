"""The ruling screen: a page for a supervisor, and the same thing in the console's dialog."""

import zlib
from typing import Any
from uuid import UUID

from flask import Blueprint, Response, render_template, request

from domain.application.access import Actor, Permission
from domain.application.audit.integrity import check_shown
from domain.application.rounds import rulings
from domain.errors import BadValue, WrongMoment
from domain.game.bets import KINDS
from domain.game.drawing import PLACES, Place, next_place
from domain.game.rules import PATRONS_PER_SEAT
from domain.model.book import Spot
from domain.model.round import Round
from domain.model.staff import Role, Staff
from domain.views.directory import get_by_id, get_by_name
from domain.views.rounds.round_view import Adjustment, RoundView, round_view
from webadmin.api.callers import Call
from webadmin.api.parsing import Parser
from webadmin.api.rulings import Draft, ruling_of
from webadmin.drawing import felt
from webadmin.live import streams as live
from webadmin.site.context import actor, casino, while_signed_in

blueprint = Blueprint("ruling", __name__, url_prefix="/rounds/<round_id>/ruling")


@blueprint.context_processor
def _for_templates() -> dict[str, Any]:
    slots = range(1, PATRONS_PER_SEAT + 1)
    questions = {"touched": _touched, "place_due": _place_due}
    return {"places": PLACES, "kinds": KINDS, "slots": slots, **questions}


@blueprint.get("")
def page(round_id: str) -> str:
    viewer = actor()
    round_ = _round(round_id, viewer)
    fault = check_shown(casino(), viewer, UUID(round_.id))
    content = _render(round_, viewer)
    return render_template("ruling/page.html", round=round_, content=content, fault=fault)


@blueprint.get("/stream")
def stream(round_id: str) -> Response:
    viewer = actor()
    allowed = while_signed_in(Permission.DEAL)
    table = _round(round_id, viewer).table
    return live.stream(lambda: _render(_round(round_id, viewer), viewer), table, allowed)


@blueprint.get("/dialog")
def dialog(round_id: str) -> str:
    viewer = actor()
    round_ = _round(round_id, viewer)
    return _render(round_, viewer, on_console=True, settling_up="settle-up" in request.args)


@blueprint.post("/preview")
def preview(round_id: str) -> str:
    """Takes what the API's preview takes. A draft that cannot stand yet is no error here."""
    viewer = actor()
    round_ = _round(round_id, viewer)
    shown: dict[str, Any]
    try:
        draft = ruling_of(Call(casino(), viewer, Parser().parse(Draft(), request, location="json")))
        shown = {"draft": draft, "preview": rulings.preview(casino(), viewer, round_id, draft)}
    except (BadValue, WrongMoment) as error:
        shown = {"problem": str(error).removeprefix(f"{error.field}: ")}
    return render_template("ruling/preview.html", round=round_, **shown)


def _place_due(round_: RoundView) -> Place | None:
    return next_place({place: card.face for place, card in round_.cards.items()})


def _touched(round_: RoundView, preview: rulings.Preview) -> list[Adjustment]:
    """The patrons whose money or bets a correction changes."""
    before = {(Spot(bet.seat, bet.kind, bet.slot), bet.stake) for bet in round_.bets}
    moved = {(spot.seat, spot.slot) for spot, _ in before ^ set(preview.stakes.items())}
    return [patron for patron in preview.seats if patron.due or (patron.seat, patron.slot) in moved]


def _round(round_id: str, viewer: Actor) -> RoundView:
    with casino().read(viewer, Permission.DEAL) as cache:
        return round_view(get_by_id(cache, Round, round_id))


def _render(round_: RoundView, viewer: Actor, **setting: bool) -> str:
    return render_template(
        "ruling/live.html",
        round=round_,
        viewer=viewer.name,
        boxes=felt.boxes(round_.rules),
        **_about_proposal(round_, viewer),
        **setting,
    )


def _about_proposal(round_: RoundView, viewer: Actor) -> dict[str, Any]:
    """Only to choose what to offer. The application decides who may agree."""
    if round_.proposal is None or round_.proposed_by is None:
        return {}
    with casino().read(viewer, Permission.DEAL) as cache:
        roles = {
            name: get_by_name(cache, Staff, name).role for name in (round_.proposed_by, viewer.name)
        }
    approvers = {name for name, role in roles.items() if role is Role.SUPERVISOR} - round_.involved
    facts: dict[str, Any] = {
        "draft": round_.proposal,
        "may_agree": bool(approvers) and viewer.name != round_.proposed_by,
        "needs_supervisor": not approvers,
        "proposal_mark": zlib.crc32(ascii((round_.proposed_by, round_.proposal)).encode()),
    }
    try:
        return facts | {"preview": rulings.preview(casino(), viewer, round_.id, round_.proposal)}
    except (BadValue, WrongMoment) as error:
        return facts | {"problem": str(error)}
