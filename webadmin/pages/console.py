"""The dealer's console. It is drawn here, and sends its commands to the API."""

from collections.abc import Callable
from datetime import datetime, timedelta

from flask import Blueprint, Response, jsonify, render_template, request
from flask.typing import ResponseReturnValue

from domain.application.access import Actor
from domain.application.patrons import seats as seating
from domain.application.rounds import betting, dealing, queries
from domain.application.staff.badges import check_may_take_screen
from domain.application.tables import queries as tables
from domain.errors import BadValue, SabotError
from domain.views.tables.table_view import TableView
from shoe_driver.protocols import protocol_of
from webadmin.api.errors import refusal
from webadmin.drawing import console
from webadmin.drawing.canvas import Canvas
from webadmin.live import streams as live
from webadmin.live.patches import Sections, as_html
from webadmin.schemas.page_requests import from_form
from webadmin.schemas.staff import Credentials
from webadmin.site.approvers import holder_of
from webadmin.site.context import actor, casino, permit, run, sign_in, while_signed_in

blueprint = Blueprint("console", __name__, url_prefix="/tables/<name>/console")
_LONGEST_LULL = timedelta(minutes=5)


@blueprint.get("")
def page(name: str) -> str:
    permit(queries.recent)
    content = as_html(_renderer(name)())
    return render_template(
        "console/page.html", table=live.table(name), content=content, currency=casino().currency
    )


@blueprint.get("/stream")
def stream(name: str) -> Response:
    viewer, views, clock = actor(), live.hub().views, casino().clock
    access = while_signed_in(queries.recent, lambda: _is_dealing(viewer, views.view(name), clock()))
    live.table(name)  # refuses a table that does not exist
    return live.stream(_renderer(name), name, access, shared_as="console")


@blueprint.post("/amount")
def read_amount(name: str) -> ResponseReturnValue:
    """Reads a typed stake as a bet would, so that a slip is refused before any spot is tapped."""
    currency = casino().currency
    try:
        permit(betting.place)
        stake = currency.parse(request.form["amount"])
    except SabotError as error:
        return refusal(error)
    return jsonify(stake=currency.plain(stake), shown=currency.brief(stake))


@blueprint.get("/payouts")
def payouts(name: str) -> ResponseReturnValue:
    permit(queries.recent)
    if not (stake := request.args.get("stake")):
        return ""
    try:
        worked = run(tables.payouts, name, casino().currency.parse(stake))
    except BadValue as problem:
        return render_template("console/payouts.html", problem=problem), 422
    return render_template("console/payouts.html", worked=worked)


@blueprint.post("/hand-over")
def hand_over(name: str) -> ResponseReturnValue:
    """The relief takes the table, and this browser with it."""
    try:
        permit(dealing.sign_in)
        relief = holder_of(given := from_form(Credentials), "password")
        check_may_take_screen(relief, given["password"])
        dealing.sign_in(casino(), relief, name)
        sign_in(relief)
    except SabotError as error:
        return refusal(error)
    return jsonify(dealer=relief.name)


def _is_dealing(viewer: Actor, table: TableView, now: datetime) -> bool:
    """Whether an open console is a sign of life: its user has the table, and play goes on."""
    if table.dealer != viewer.name or table.round is None:
        return False
    last_played = table.round.closed_at or table.round.opened_at
    return now - last_played < _LONGEST_LULL


def _renderer(name: str) -> Callable[[], Sections]:
    canvas, viewer, house = Canvas(*console.TEMPLATES), actor(), casino()

    def draw() -> Sections:
        table, recent = live.table_with_recent_rounds(name)
        scene = console.Scene(
            table,
            recent,
            seating.sitters(house, viewer, name) if table.tray.seated else {},
            viewer.name,
            house.currency,
            protocol_of(table.settings.reader).gives_places and not table.manual_entry,
            lately=house.clock() - _LONGEST_LULL,
        )
        return canvas.draw(console.console, scene)

    return draw
