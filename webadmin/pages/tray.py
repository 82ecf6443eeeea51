"""A table's tray: what it should hold, its counts, its buy-ins and the commission owed."""

from secrets import token_hex
from typing import Any

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from domain.application.access import Permission
from domain.application.money import buy_ins as buy_ins_
from domain.application.money import counts as counts_
from domain.application.money import slips as slips_
from domain.application.money.commission import collect_commission, waive_commission
from domain.application.patrons.identities import names_for
from domain.errors import NotFound, SabotError
from domain.model.book import Chair
from domain.model.tray import Flow, Purpose
from domain.views.money.trays import buy_in, buy_ins, counts, denominations
from domain.views.rows.ledger_rows import last_slip_number
from webadmin.live import streams as live
from webadmin.site.context import actor, casino, while_signed_in
from webadmin.site.forms import Caution, choice, query_number, submit, typed
from webadmin.site.money_forms import (
    amount,
    asker_and_supervisor,
    second_person,
    typed_chips,
    whole_number,
)

blueprint = Blueprint("tray", __name__)
_COUNTS_PER_PAGE = 20
_REST_SECONDS = 0.4
_COUNTED: dict[str, str] = {
    Purpose.OPEN: "The table is open.",
    Purpose.CLOSE: "The table is closed.",
}


@blueprint.get("/tables/<name>/tray")
def tray(name: str, problem: SabotError | None = None) -> str:
    state, table = Markup(_state(name)), live.table(name)
    with casino().query(actor(), Permission.VIEW) as sql:
        past = counts(sql, table.name, query_number("before"), _COUNTS_PER_PAGE)
    return render_template(
        "money/tray.html",
        table=table,
        state=state,
        counts=past,
        denominations=denominations(table.rules, casino().currency),
        key=token_hex(16),
        problem=problem,
    )


@blueprint.get("/tables/<name>/tray/stream")
def stream(name: str) -> Response:
    allowed = while_signed_in(Permission.VIEW)
    return live.stream(lambda: _state(name), name, allowed, rest_seconds=_REST_SECONDS)


@blueprint.get("/tables/<name>/tray/<int:period>")
def count_sheet(name: str, period: int) -> ResponseReturnValue:
    casino().permit(actor(), Permission.VIEW)
    table = live.table(name)
    if not 0 < period < table.tray.period:
        raise NotFound(f"{table.name} has no count {period}.")
    with casino().query(actor(), Permission.VIEW) as sql:
        (counted,) = counts(sql, table.name, period + 1, 1)
    return render_template("money/count.html", count=counted, **_cash(table.name, period))


@blueprint.post("/tables/<name>/tray/count")
def count(name: str) -> ResponseReturnValue:
    done = _COUNTED.get(typed("purpose"), "The count is signed.")

    def command() -> str | Caution:
        purpose, page = choice(Purpose, "purpose", typed("purpose")), url_for(".tray", name=name)
        counted = purpose, typed_chips("count"), whole_number("period"), second_person()
        if variance := counts_.count(casino(), actor(), name, *counted):
            off = f"{casino().currency.shown(abs(variance))} {'short' if variance < 0 else 'over'}"
            return Caution(page, f"The tray is {off}. {done}")
        return page

    return submit(command, done, lambda problem: tray(name, problem), Permission.DEAL)


@blueprint.post("/tables/<name>/tray/slips")
def request_slip(name: str) -> ResponseReturnValue:
    def command() -> str | Caution:
        slip = choice(Flow, "kind", typed("kind")), typed_chips("slip") or {}, typed("key")
        with casino().query(actor(), Permission.DEAL) as sql:
            last = last_slip_number(sql)
        number = slips_.request_slip(casino(), actor(), name, *slip)
        page = url_for("slips.slip", number=number)
        again = f"This form had already requested slip {number}. No second slip was made."
        return page if number > last else Caution(page, again)

    return submit(
        command, "The slip is requested.", lambda problem: tray(name, problem), Permission.DEAL
    )


@blueprint.post("/tables/<name>/tray/commission")
def clear_commission(name: str) -> ResponseReturnValue:
    waiving = "reason" in request.form

    def command() -> str | Caution:
        mark = Chair(typed("seat"), whole_number("slot")), amount("amount")
        if waiving:
            cleared = waive_commission(casino(), actor(), name, *mark, typed("reason"))
        else:
            cleared = collect_commission(casino(), actor(), name, *mark)
        page = url_for(".tray", name=name)
        settled = "That seat owes no commission now, so nothing was changed."
        return page if cleared else Caution(page, settled)

    done = f"The commission is {'waived' if waiving else 'collected'}."
    return submit(command, done, lambda problem: tray(name, problem), Permission.DEAL)


@blueprint.get("/buy-ins/<buy_in_id>/void")
def voiding(buy_in_id: str, problem: SabotError | None = None) -> str:
    with casino().read(actor(), Permission.DEAL) as cache:
        cash = buy_in(cache.sql, buy_in_id)
    is_counted = cash.period != live.table(cash.table).tray.period
    return render_template(
        "money/void_buy_in.html", cash=cash, is_counted=is_counted, problem=problem
    )


@blueprint.post("/buy-ins/<buy_in_id>/void")
def void_buy_in(buy_in_id: str) -> ResponseReturnValue:
    def command() -> str | Caution:
        with casino().query(actor(), Permission.DEAL) as sql:
            cash = buy_in(sql, buy_in_id)
        asker, supervisor = asker_and_supervisor()
        buy_ins_.void_buy_in(casino(), asker, buy_in_id, typed("reason"), supervisor)
        page = url_for(".tray", name=cash.table)
        return Caution(page, "That buy-in was already void.") if cash.void_reason else page

    return submit(
        command, "The buy-in is void.", lambda problem: voiding(buy_in_id, problem), Permission.DEAL
    )


def _state(name: str) -> str:
    casino().permit(actor(), Permission.VIEW)
    table = live.table(name)
    cash = _cash(table.name, table.tray.period)
    return render_template("money/tray_state.html", table=table, tray=table.tray, **cash)


def _cash(table: str, period: int) -> dict[str, Any]:
    with casino().query(actor(), Permission.VIEW) as sql:
        taken = buy_ins(sql, table, period)
    names = names_for(casino(), actor(), (cash.patron for cash in taken))
    return {"buy_ins": taken, "patrons": names}
