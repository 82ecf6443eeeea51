"""The patrons' display. Nobody signs in: its address is its secret."""

from collections.abc import Callable

from flask import Blueprint, Response, render_template

from domain.application.staff.sessions import display_table
from domain.errors import NotFound
from domain.language import _
from domain.model.round_events import BetsChanged, TerminalTaken
from webadmin.drawing import display
from webadmin.drawing.canvas import Canvas
from webadmin.live import streams as live
from webadmin.live.patches import Sections, as_html
from webadmin.site.context import access_by, casino

blueprint = Blueprint("display", __name__, url_prefix="/display/<secret>")
_DEAD_LINK = _("This display link is not valid, or has been revoked.")
_BETS = {BetsChanged.TOPIC, TerminalTaken.TOPIC}  # a display shows none


@blueprint.get("")
def page(secret: str) -> str:
    name = _table_of(secret)
    content = as_html(_renderer(name)())
    return render_template("display/page.html", name=name, secret=secret, content=content)


@blueprint.get("/stream")
def stream(secret: str) -> Response:
    name = _table_of(secret)
    draw, access = _renderer(name), access_by(secret)
    return live.stream(draw, name, access, _DEAD_LINK, shared_as="display", ignores=_BETS)


def _table_of(secret: str) -> str:
    name = display_table(casino(), secret)
    if name is None:
        raise NotFound(_DEAD_LINK)
    return name


def _renderer(name: str) -> Callable[[], Sections]:
    canvas, currency = Canvas(*display.TEMPLATES), casino().currency
    return lambda: canvas.draw(display.display, live.table(name), live.brand(), currency)
