"""A table's own page, and its shoes."""

from flask import Response, render_template, request
from markupsafe import Markup

from domain.application.audit import integrity
from domain.application.patrons.seats import sitters
from domain.application.protection.edges import shoe_edges
from domain.application.rounds import rulings
from domain.application.tables import limits, queries
from domain.errors import SabotError
from domain.game.cards import DECK
from domain.game.rules import BUILT_IN
from domain.language import _
from domain.model.shoe import Shoe
from webadmin.drawing.protection_charts import edge_chart
from webadmin.drawing.roads import Roads
from webadmin.live import streams as live
from webadmin.schemas.dealing import ManualEntry
from webadmin.schemas.fields import Values
from webadmin.schemas.page_requests import PageQuery, from_address
from webadmin.schemas.tables import LimitsForm
from webadmin.site.context import may, permit, run, while_signed_in
from webadmin.site.forms import Notice, Pages

blueprint = Pages("tables", __name__, url_prefix="/tables/<name>")
_RECENT_ROUNDS = 12
_SHOES_PER_PAGE = 8
_REST_SECONDS = 0.2
_ALERTS_SHOWN = 5


@blueprint.get("")
def table(name: str, problem: SabotError | None = None) -> str:
    permit(queries.activity)
    state, view = Markup(_state(name)), live.table(name)
    latest = view.shoe.number if view.shoe else 0
    newest = min(from_address(PageQuery)["shoe"] or latest, latest)
    shoes = run(queries.shoes, view.name, newest, _SHOES_PER_PAGE)
    facts = {"table": view, "state": state, "shoes": shoes, "problem": problem}
    return render_template("tables/table.html", **facts)


@blueprint.get("/stream")
def stream(name: str) -> Response:
    access = while_signed_in(queries.activity)
    return live.stream(lambda: _state(name), name, access, rest_seconds=_REST_SECONDS)


@blueprint.form("/manual-entry", rulings.set_manual_entry, ManualEntry, table)
def manual_entry(given: Values, name: str) -> Notice:
    run(rulings.set_manual_entry, name, given["allowed"], given["reason"])
    if given["allowed"]:
        return Notice(_("Manual entry is on."), _("Manual entry was already on."))
    return Notice(_("Manual entry is off."), _("Manual entry was already off."))


@blueprint.form("/limits", limits.set_limits, LimitsForm, table)
def set_limits(given: Values, name: str) -> Notice:
    run(limits.set_limits, name, **given)
    preset = given["preset"] or _("Usual limits")
    return Notice(
        _("The limits are set to “{preset}”, from the next round.", preset=preset),
        _("The limits are already set to “{preset}”.", preset=preset),
    )


@blueprint.get("/shoes/<int(max=999999999):number>")
def shoe(name: str, number: int) -> str:
    fault = run(integrity.check_shown, Shoe.id_of(name, number))
    if fault and "unverified" not in request.args:
        return render_template("proof/unverified.html", subject="shoe", fault=fault)
    account, rounds = run(queries.shoe_and_rounds, name, number)
    return render_template(
        "tables/shoe.html",
        shoe=account,
        rounds=rounds,
        roads=Roads(account.results),
        edges=list(map(edge_chart, run(shoe_edges, name, number)))
        if may("PROTECT") and not fault
        else [],
        deck=DECK,
        fault=fault,
    )


def _state(name: str) -> str:
    view = live.table(name)
    activity = run(queries.activity, view.name, _RECENT_ROUNDS, _ALERTS_SHOWN)
    roads = Roads(view.shoe.results if view.shoe else [])
    return render_template(
        "tables/state.html",
        table=view,
        roads=roads,
        choices=run(limits.choices, view.name),
        sitters=run(sitters, view.name) if view.limits.kept else {},
        built_in=BUILT_IN,
        **activity._asdict(),
    )
