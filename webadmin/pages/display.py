"""The patrons' display. Nobody signs in: its address is its secret."""

from functools import partial

from flask import Blueprint, Response, render_template

from domain.application.staff.sessions import display_table
from domain.application.tables.branding import shown_brand
from domain.errors import NotFound
from domain.language import _
from domain.model.round_events import BetsChanged, TerminalTaken
from webadmin.drawing import felt
from webadmin.drawing.roads import Roads
from webadmin.live import streams as live
from webadmin.site.context import access_by, casino

blueprint = Blueprint("display", __name__, url_prefix="/display/<secret>")
_DEAD_LINK = _("This display link is not valid, or has been revoked.")
_BETS = {BetsChanged.TOPIC, TerminalTaken.TOPIC}  # a display shows none


@blueprint.get("")
def page(secret: str) -> str:
    name = _table_of(secret)
    return render_template("display/page.html", name=name, secret=secret, content=_render(name))


@blueprint.get("/stream")
def stream(secret: str) -> Response:
    name = _table_of(secret)
    draw, access = partial(_render, name), access_by(secret)
    return live.stream(draw, name, access, _DEAD_LINK, shared_as="display", ignores=_BETS)


def _table_of(secret: str) -> str:
    name = display_table(casino(), secret)
    if name is None:
        raise NotFound(_DEAD_LINK)
    return name


def _render(name: str) -> str:
    table = live.table(name)
    return render_template(
        "display/live.html",
        table=table,
        brand=shown_brand(casino()),
        currency=casino().currency,
        boxes=felt.boxes(table.rules),
        roads=Roads(table.shoe.results if table.shoe else []),
    )
