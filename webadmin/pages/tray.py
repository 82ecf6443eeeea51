"""A table's tray: what it should hold, its counts, its buy-ins and the commission owed."""

from secrets import token_hex
from typing import Any

from flask import Response, render_template, url_for
from markupsafe import Markup

from domain.application.books import procedures
from domain.application.money import buy_ins, commission, counts, queries, slips
from domain.application.patrons import programmes, seats
from domain.application.patrons.identities import names_for
from domain.errors import SabotError
from domain.language import _, joined
from domain.model.buy_in import BuyIn
from domain.model.ledger import LISTINGS
from domain.model.tray import Purpose
from domain.views.money.trays import denominations
from webadmin.live import streams as live
from webadmin.schemas.fields import Values
from webadmin.schemas.money import (
    ClearingForm,
    Counting,
    CountQuery,
    ProgrammeForm,
    SlipRequest,
    Voiding,
)
from webadmin.schemas.page_requests import from_address
from webadmin.site.approvers import second_person
from webadmin.site.context import casino, run, while_signed_in
from webadmin.site.forms import Notice, Pages

blueprint = Pages("tray", __name__)
_COUNTS_PER_PAGE = 20
_REST_SECONDS = 0.4
_COUNTED = {Purpose.OPEN: _("The table is open."), Purpose.CLOSE: _("The table is closed.")}


@blueprint.get("/tables/<name>/tray")
def tray(name: str, problem: SabotError | None = None) -> str:
    state, table = Markup(_state(name)), live.table(name)
    return render_template(
        "money/tray.html",
        table=table,
        state=state,
        counts=run(queries.counts, name, from_address(CountQuery)["before"], _COUNTS_PER_PAGE),
        denominations=denominations(table.rules, casino().currency),
        sitters=run(seats.sitters, name),
        programmes=run(procedures.practice).programmes,
        key=token_hex(16),
        problem=problem,
    )


@blueprint.get("/tables/<name>/tray/stream")
def stream(name: str) -> Response:
    access = while_signed_in(queries.entries)
    return live.stream(lambda: _state(name), name, access, rest_seconds=_REST_SECONDS)


@blueprint.get("/tables/<name>/tray/<int:period>")
def count_sheet(name: str, period: int) -> str:
    counted = run(queries.count, name, period)
    return render_template("money/count.html", count=counted, **_entries(name, period))


@blueprint.form("/tables/<name>/tray/count", counts.count, Counting, tray)
def count(given: Values, name: str) -> Notice:
    purpose, chips, period = given["purpose"], given["chips"], given["period"]
    variance = run(
        counts.count, name, purpose, chips, period, second_person(given), given["rolling"]
    )
    done = _COUNTED.get(purpose, _("The count is signed."))
    if not variance:
        is_swapped = run(queries.count, name, max(1, period)).rolling_variance
        swapped = _("The total is right, but not its share of rolling chips.")
        return Notice(joined([is_swapped and swapped, done]), needs_attention=bool(is_swapped))
    amount = casino().currency.shown(abs(variance))
    short = _("The tray is {amount} short.", amount=amount)
    over = _("The tray is {amount} over.", amount=amount)
    return Notice(joined([short if variance < 0 else over, done]), needs_attention=True)


@blueprint.form("/tables/<name>/tray/slips", slips.request_slip, SlipRequest, tray)
def request_slip(given: Values, name: str) -> Notice:
    number = run(
        slips.request_slip,
        name,
        given["kind"],
        given["chips"] or {},
        given["key"],
        given["rolling"],
    )
    again = _(
        "This form had already requested slip {number}. No second slip was made.", number=number
    )
    return Notice(_("The slip is requested."), again, url_for("slips.slip", number=number))


@blueprint.form("/tables/<name>/tray/commission", commission.collect_commission, ClearingForm, tray)
def clear_commission(given: Values, name: str) -> Notice:
    settled = _("That seat owes no commission now, so nothing was changed.")
    if given["reason"] is None:
        run(commission.collect_commission, name, given["chair"], given["amount"])
        return Notice(_("The commission is collected."), settled)
    run(commission.waive_commission, name, given["chair"], given["amount"], given["reason"])
    return Notice(_("The commission is waived."), settled)


@blueprint.form("/tables/<name>/tray/programme", programmes.join_programme, ProgrammeForm, tray)
def set_programme(given: Values, name: str) -> Notice:
    if not given["programme"]:
        run(programmes.leave_programme, name, given["chair"])
        return Notice(_("They bet with cash chips now."))
    run(programmes.join_programme, name, given["chair"], given["programme"], given["patron"])
    return Notice(_("They bet with rolling chips now."))


@blueprint.get("/buy-ins/<buy_in_id>/void")
def voiding(buy_in_id: str, problem: SabotError | None = None) -> str:
    cash, is_counted = run(queries.entry_to_void, BuyIn, buy_in_id)
    return render_template(
        "money/void_buy_in.html", cash=cash, is_counted=is_counted, problem=problem
    )


@blueprint.form("/buy-ins/<buy_in_id>/void", buy_ins.void_buy_in, Voiding, voiding)
def void_buy_in(given: Values, buy_in_id: str) -> Notice:
    page = url_for(".tray", name=run(queries.entry, BuyIn, buy_in_id).table)
    run(buy_ins.void_buy_in, buy_in_id, given["reason"], second_person(given))
    return Notice(_("The buy-in is void."), _("That buy-in was already void."), page)


def _state(name: str) -> str:
    listed, table = _entries(name, None), live.table(name)
    return render_template("money/tray_state.html", table=table, tray=table.tray, **listed)


def _entries(table: str, period: int | None) -> dict[str, Any]:
    listed = {each: run(queries.entries, table, flow, period) for flow, each in LISTINGS.items()}
    listed = {each: entries for each, entries in listed.items() if entries or each.when_empty}
    patrons = (entry.patron for entries in listed.values() for entry in entries)
    return {"listed": listed, "patrons": run(names_for, patrons)}
