"""Fill and credit slips: the list, and each as it is printed."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from domain.application.access import Permission
from domain.application.money.slips import confirm_slip, void_slip
from domain.errors import SabotError
from domain.model.slip import SlipStatus
from domain.model.table import Table
from domain.views.directory import get_by_name, names
from domain.views.money.slips import SlipFilter, slip_view, slips
from domain.views.rounds.round_filter import parse_filter
from webadmin.site.context import actor, casino
from webadmin.site.forms import Caution, choice, query_number, submit, typed
from webadmin.site.money_forms import asker_and_supervisor

blueprint = Blueprint("slips", __name__, url_prefix="/slips")
_PER_PAGE = 50


@blueprint.get("")
def listing() -> str:
    given = {name: text for name in ("table", "day", "status") if (text := request.args.get(name))}
    with casino().query(actor(), Permission.VIEW) as sql:
        where = parse_filter(
            given | {"status": ""}, casino().currency, casino().installation.timezone
        )
        status = choice(SlipStatus, "status", given["status"]) if "status" in given else None
        wanted = SlipFilter(where.table, where.from_day, status)
        found = slips(sql, wanted, query_number("before"), _PER_PAGE + 1)
        tables = names(sql, Table)
    return render_template(
        "money/slips.html",
        slips=found[:_PER_PAGE],
        has_more=len(found) > _PER_PAGE,
        given=given,
        tables=tables,
        statuses=list(SlipStatus),
    )


@blueprint.get("/<int:number>")
def slip(number: int, problem: SabotError | None = None) -> str:
    with casino().read(actor(), Permission.VIEW) as cache:
        view = slip_view(cache, number)
        period = get_by_name(cache, Table, view.table).tray
    can_void = view.status is not SlipStatus.VOID and view.period in (None, period)
    return render_template("money/slip.html", slip=view, can_void=can_void, problem=problem)


@blueprint.post("/<int:number>/confirm")
def confirm(number: int) -> ResponseReturnValue:
    def command() -> str | Caution:
        outcome = _unless_already(number, SlipStatus.CONFIRMED)
        confirm_slip(casino(), actor(), number)
        return outcome

    return submit(
        command, "The slip is confirmed.", lambda problem: slip(number, problem), Permission.DEAL
    )


@blueprint.post("/<int:number>/void")
def void(number: int) -> ResponseReturnValue:
    def command() -> str | Caution:
        outcome = _unless_already(number, SlipStatus.VOID)
        asker, supervisor = asker_and_supervisor() if typed("signer") else (actor(), None)
        void_slip(casino(), asker, number, typed("reason"), supervisor)
        return outcome

    return submit(
        command, "The slip is void.", lambda problem: slip(number, problem), Permission.DEAL
    )


def _unless_already(number: int, status: SlipStatus) -> str | Caution:
    """A repeated request is harmless, but must not read as chips moving a second time."""
    with casino().read(actor(), Permission.VIEW) as cache:
        already = slip_view(cache, number).status is status
    page = url_for(".slip", number=number)
    return Caution(page, f"Slip {number} was already {status}.") if already else page
