"""A table's own page, and its shoes."""

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from domain.application.access import Permission
from domain.application.audit import integrity
from domain.application.rounds import rulings
from domain.errors import SabotError
from domain.game.cards import DECK
from domain.model.alert import AlertKind
from domain.model.shoe import Shoe
from domain.store.aggregate_cache import AggregateCache
from domain.views.alerts import as_they_stand, open_alerts
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import round_page
from domain.views.tables.day_totals import DayTotal, day_totals
from domain.views.tables.shoe_account import shoe_account, shoe_lines
from webadmin.drawing.roads import Roads
from webadmin.live import streams as live
from webadmin.site.context import actor, casino, may, while_signed_in
from webadmin.site.forms import Caution, query_number, submit, typed

blueprint = Blueprint("tables", __name__, url_prefix="/tables/<name>")
_RECENT_ROUNDS = 12
_SHOES_PER_PAGE = 8
_ROUNDS_OF_A_SHOE = 500  # four times what ten decks can give
_REST_SECONDS = 0.2
_ALERTS_SHOWN = 5
# The page shows the rounds themselves that these two ask a ruling for.
_NOT_RULINGS = [kind for kind in AlertKind if kind not in (AlertKind.HELD, AlertKind.PROPOSAL)]


@blueprint.get("")
def table(name: str, problem: SabotError | None = None) -> str:
    state = Markup(_state(name))
    view = live.table(name)
    latest = view.shoe.number if view.shoe else 0
    newest = min(query_number("shoe") or latest, latest)
    with casino().query(actor(), Permission.VIEW) as sql:
        shoes = shoe_lines(sql, view.name, newest, _SHOES_PER_PAGE)
    facts = {"table": view, "state": state, "shoes": shoes, "problem": problem}
    return render_template("tables/table.html", **facts)


@blueprint.get("/stream")
def stream(name: str) -> Response:
    allowed = while_signed_in(Permission.VIEW)
    return live.stream(lambda: _state(name), name, allowed, rest_seconds=_REST_SECONDS)


@blueprint.post("/manual-entry")
def manual_entry(name: str) -> ResponseReturnValue:
    allowed = typed("allowed") == "yes"
    state = "on" if allowed else "off"

    def command() -> str | Caution:
        already, page = live.table(name).manual_entry == allowed, url_for(".table", name=name)
        rulings.set_manual_entry(casino(), actor(), name, allowed, typed("reason"))
        return Caution(page, f"Manual entry was already {state}.") if already else page

    done = f"Manual entry is {state}."
    return submit(command, done, lambda problem: table(name, problem), Permission.SUPERVISE)


@blueprint.get("/shoes/<int(max=999999999):number>")
def shoe(name: str, number: int) -> str:
    fault = integrity.check_shown(casino(), actor(), Shoe.id_of(name, number))
    if fault and "unverified" not in request.args:
        return render_template("proof/unverified.html", subject="shoe", fault=fault)
    with casino().query(actor(), Permission.VIEW) as sql:
        account = shoe_account(AggregateCache(sql), casino().currency, name, number)
        wanted = RoundFilter(table=account.table, shoe=number)
        rounds = round_page(sql, wanted, limit=_ROUNDS_OF_A_SHOE, newest_first=False)
    return render_template(
        "tables/shoe.html",
        shoe=account,
        rounds=rounds,
        roads=Roads(account.results),
        deck=DECK,
        fault=fault,
    )


def _state(name: str) -> str:
    day = casino().installation.calendar.day_of(casino().clock())
    with casino().query(actor(), Permission.VIEW) as sql:
        view = live.table(name)
        recent = round_page(sql, RoundFilter(table=view.name), limit=_RECENT_ROUNDS)
        today = day_totals(sql, day).get(view.name, DayTotal())
        found = open_alerts(sql, view.name, _ALERTS_SHOWN, kinds=_NOT_RULINGS)
        alerts = as_they_stand(AggregateCache(sql), found) if may("AUDIT") else []
    return render_template(
        "tables/state.html",
        table=view,
        records=recent.records,
        day=day,
        today=today,
        alerts=alerts,
        roads=Roads(view.shoe.results if view.shoe else []),
    )
