"""The floor: every table at a glance, with those that need a person first."""

from dataclasses import dataclass
from typing import cast

from flask import Blueprint, Response, current_app, redirect, render_template
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from domain.application.access import Permission
from domain.model.round_state import Status
from domain.model.situation import LinkState
from domain.model.table import Table
from domain.views.alerts import count_open
from domain.views.directory import names
from domain.views.tables.day_totals import DayTotal, day_totals
from domain.views.tables.table_view import TableView
from webadmin.drawing.roads import Roads
from webadmin.live import streams as live
from webadmin.site.context import actor, casino, may, signed_in, while_signed_in
from webadmin.site.formats import counted
from webadmin.site.forms import query_number

blueprint = Blueprint("floor", __name__)
TILES_PER_PAGE = 24  # the others are a name each, so that a large floor stays light on a phone
_REST_SECONDS = 0.4


@dataclass(frozen=True, slots=True)
class Need:
    rank: int  # the lower, the more urgent
    text: str


def needs(table: TableView) -> list[Need]:
    """Why this table needs a person, the most urgent first."""
    wanted = {
        "Round held": table.held_count,
        "Supervisor called": table.supervisor_called,
        "Ruling awaited": table.awaiting_ruling and not table.held_count,
        "Not settled up": table.owing,
        "Link down": table.link.state is LinkState.DOWN,
        "Not recording": table.link.state is LinkState.BEHIND,
        counted(table.open_alerts, "alert"): table.open_alerts,
    }
    return [Need(rank, text) for rank, (text, so) in enumerate(wanted.items()) if so]


@blueprint.app_template_filter()
def at_stake(table: TableView) -> int:
    """On the open round, and on held ones that play has moved on from."""
    rounds = {each.id: each for each in (*table.awaiting_ruling, table.round) if each}
    return sum(each.staked for each in rounds.values() if each.status in (Status.OPEN, Status.HELD))


@blueprint.get("/")
def floor() -> ResponseReturnValue:
    if current_app.extensions["demo"] and not signed_in():
        return redirect("/demo/")
    casino().permit(actor(), Permission.VIEW)
    return render_template("floor/floor.html", board=Markup(_board()), page=query_number("page"))


@blueprint.get("/stream")
def stream() -> Response:
    return live.stream(_board, None, while_signed_in(Permission.VIEW), rest_seconds=_REST_SECONDS)


def _board() -> str:
    day = casino().installation.calendar.day_of(casino().clock())
    with casino().query(actor(), Permission.VIEW) as sql:
        table_names, totals, alerts = names(sql, Table), day_totals(sql, day), count_open(sql)
    tables = [(table, needs(table)) for table in live.tables(table_names)]
    tables.sort(key=lambda t: (not t[1], t[1] and t[1][0].rank, not t[0].settings.in_use))
    pages = max(1, -(-len(tables) // TILES_PER_PAGE))
    page = min(query_number("page") or 1, pages)
    shown = tables[(page - 1) * TILES_PER_PAGE : page * TILES_PER_PAGE]
    needy = {table.name for table, its_needs in tables if its_needs}
    return render_template(
        "floor/board.html",
        tiles=[_tile(table, totals.get(table.name, DayTotal())) for table, _ in shown],
        names=table_names,
        needy=needy,
        day=day,
        totals=list(totals.values()),
        alerts=alerts,
        page=page,
        pages=pages,
    )


def _tile(table: TableView, today: DayTotal) -> Markup:
    """Drawn once for each change, whoever is watching."""
    drawn = cast(
        dict[tuple[str, bool], tuple[TableView, DayTotal, Markup]],
        current_app.extensions.setdefault("floor_tiles", {}),
    )
    key = table.name, may("AUDIT")
    kept = drawn.get(key)
    if kept is None or kept[0] is not table or kept[1] != today:
        roads = Roads(table.shoe.results if table.shoe else [])
        facts = {"table": table, "today": today, "needs": needs(table), "roads": roads}
        kept = drawn[key] = table, today, Markup(render_template("floor/tile.html", **facts))
    return kept[2]
