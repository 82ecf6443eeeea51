"""Fill and credit slips: the list, and each as it is printed."""

from flask import render_template

from domain.application.money import queries
from domain.application.money.slips import confirm_slip, void_slip
from domain.application.tables.queries import tables_and_staff
from domain.errors import SabotError
from domain.language import _
from domain.model.slip import SlipStatus
from domain.views.money.slips import SlipFilter
from webadmin.schemas.fields import Request, Values
from webadmin.schemas.money import SlipQuery, Voiding
from webadmin.schemas.page_requests import filters_in_address, from_address
from webadmin.site.approvers import approver
from webadmin.site.context import run
from webadmin.site.forms import Notice, Pages

blueprint = Pages("slips", __name__, url_prefix="/slips")
_PER_PAGE = 50


@blueprint.get("")
def listing() -> str:
    tables, asked = run(tables_and_staff)[0], from_address(SlipQuery)
    wanted = SlipFilter(asked["table"], asked["day"], asked["status"])
    found = run(queries.slips, wanted, asked["before"], _PER_PAGE + 1)
    return render_template(
        "money/slips.html",
        slips=found[:_PER_PAGE],
        has_more=len(found) > _PER_PAGE,
        given=filters_in_address(SlipQuery),
        tables=tables,
        statuses=list(SlipStatus),
    )


@blueprint.get("/<int:number>")
def slip(number: int, problem: SabotError | None = None) -> str:
    view, can_void = run(queries.slip, number)
    return render_template("money/slip.html", slip=view, can_void=can_void, problem=problem)


@blueprint.form("/<int:number>/confirm", confirm_slip, Request, slip)
def confirm(given: Values, number: int) -> Notice:
    run(confirm_slip, number)
    already = _("Slip {number} was already confirmed.", number=number)
    return Notice(_("The slip is confirmed."), already)


@blueprint.form("/<int:number>/void", void_slip, Voiding, slip)
def void(given: Values, number: int) -> Notice:
    run(void_slip, number, given["reason"], approver(given))
    return Notice(_("The slip is void."), _("Slip {number} was already void.", number=number))
