"""The floor: every table at a glance, with those that need a person first."""

from dataclasses import dataclass
from typing import cast

from flask import Blueprint, Response, current_app, redirect, render_template
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from domain.application.tables import queries
from domain.language import _, ngettext
from domain.model.round_state import Status
from domain.model.situation import LinkState
from domain.views.tables.day_totals import DayTotal
from domain.views.tables.table_view import TableView
from webadmin.drawing.roads import Roads
from webadmin.live import streams as live
from webadmin.schemas.page_requests import PageQuery, from_address
from webadmin.site.context import may, run, signed_in, while_signed_in
from webadmin.site.language import reader_language
from webadmin.site.pits import chosen_pit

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
        _("Round held"): table.held_count,
        _("Supervisor called"): table.supervisor_called,
        _("Ruling awaited"): table.awaiting_ruling and not table.held_count,
        _("Not settled up"): table.owing,
        _("Link down"): table.link.state is LinkState.DOWN,
        _("Not recording"): table.link.state is LinkState.BEHIND,
        ngettext("{count} alert", "{count} alerts", table.urgent_alerts): table.urgent_alerts,
    }
    return [Need(rank, text) for rank, (text, so) in enumerate(wanted.items()) if so]


@blueprint.app_template_filter()
def at_stake(table: TableView) -> int:
    """On the open round, and on held ones that play has moved on from."""
    rounds = {each.id: each for each in (*table.awaiting_ruling, table.round) if each}
    undecided = (each for each in rounds.values() if each.status in (Status.OPEN, Status.HELD))
    return sum(each.staked + each.terminals.staked for each in undecided)


@blueprint.get("/")
def floor() -> ResponseReturnValue:
    if current_app.extensions["demo"] and not signed_in():
        return redirect("/demo/")
    if may("COUNT"):  # a cashier may not see the tables
        return redirect("/count-room")
    pit, page = chosen_pit(), from_address(PageQuery)["page"]
    return render_template("floor/floor.html", board=Markup(_board(pit)), pit=pit, page=page)


@blueprint.get("/stream")
def stream() -> Response:
    access = while_signed_in(queries.floor)
    return live.stream(lambda: _board(chosen_pit()), None, access, rest_seconds=_REST_SECONDS)


def _board(pit: str | None) -> str:
    table_names, day, totals, alerts = run(queries.floor)
    if pit:
        table_names = run(queries.tables_in, pit)
        totals = {name: totals[name] for name in table_names if name in totals}
    tables = [(table, needs(table)) for table in live.tables(table_names)]
    tables.sort(key=lambda t: (not t[1], t[1] and t[1][0].rank, not t[0].settings.in_use))
    pages = max(1, -(-len(tables) // TILES_PER_PAGE))
    page = min(from_address(PageQuery)["page"] or 1, pages)
    shown = tables[(page - 1) * TILES_PER_PAGE : page * TILES_PER_PAGE]
    needy = {table.name for table, its_needs in tables if its_needs}
    return render_template(
        "floor/board.html",
        tiles=[_tile(table, totals.get(table.name, DayTotal())) for table, _needs in shown],
        names=table_names,
        needy=needy,
        day=day,
        totals=list(totals.values()),
        alerts=alerts,
        pit=pit,
        page=page,
        pages=pages,
    )


def _tile(table: TableView, today: DayTotal) -> Markup:
    """Drawn once for each change, whoever is watching."""
    drawn = cast(
        dict[tuple[str, bool, str], tuple[TableView, DayTotal, Markup]],
        current_app.extensions.setdefault("floor_tiles", {}),
    )
    key = table.name, may("AUDIT"), reader_language().tag
    kept = drawn.get(key)
    if kept is None or kept[0] is not table or kept[1] != today:
        roads = Roads(table.shoe.results if table.shoe else [])
        facts = {"table": table, "today": today, "needs": needs(table), "roads": roads}
        kept = drawn[key] = table, today, Markup(render_template("floor/tile.html", **facts))
    return kept[2]
