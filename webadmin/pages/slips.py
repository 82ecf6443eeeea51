"""Fill and credit slips: the list, and each as it is printed."""

from operator import attrgetter

from flask import render_template
from flask.typing import ResponseReturnValue

from domain.application.books.procedures import practice
from domain.application.money import queries
from domain.application.money.slips import confirm_slip, sign_slip_for_cage, void_slip
from domain.application.tables.queries import tables_and_staff
from domain.errors import SabotError
from domain.language import _
from domain.model.ledger import LEDGER, SLIP_FLOWS, Flow
from domain.model.slip import SlipStatus
from domain.views.money.slips import SlipView
from webadmin.schemas.fields import Request, Values
from webadmin.schemas.money import SlipQuery, Voiding, slip_filter
from webadmin.schemas.page_requests import filters_in_address, from_address
from webadmin.site.approvers import approver
from webadmin.site.context import run
from webadmin.site.forms import Notice, Pages
from webadmin.site.listing import Column, Listing, keyed, wants_file

blueprint = Pages("slips", __name__, url_prefix="/slips")


def _amounts(flow: Flow) -> Column[SlipView]:
    def amount(slip: SlipView) -> int | None:
        return slip.amount if slip.kind is flow else None

    return Column(flow.value, LEDGER[flow].slip, amount, "money")


_LIST: Listing[SlipView] = Listing(
    "slips",
    "slips.listing",
    [
        Column("number", _("Slip"), attrgetter("number"), "time"),
        Column("requested_at", _("Requested"), attrgetter("requested_at"), "time"),
        Column("table", _("Table"), attrgetter("table")),
        *map(_amounts, SLIP_FLOWS),
        Column("status", _("Status"), attrgetter("status")),
        Column("requested_by", _("Requested by"), attrgetter("requested_by")),
        Column("confirmed_by", _("Confirmed by"), attrgetter("confirmed_by")),
        Column("voided_by", _("Voided"), attrgetter("voided_by")),
        Column("void_reason", None, attrgetter("void_reason")),
        Column("gaming_day", None, lambda slip: str(slip.gaming_day or "")),
        Column("cage_signed_by", None, attrgetter("cage_signed_by")),
    ],
    indexed="number",
)


@blueprint.get("")
def listing() -> ResponseReturnValue:
    tables, asked = run(tables_and_staff)[0], from_address(SlipQuery)

    def read(mark: int | None, limit: int, oldest_first: bool) -> list[SlipView]:
        return run(queries.slips, slip_filter(asked), mark, limit, oldest_first)

    fetch = keyed(read, attrgetter("number"))
    if wants_file():
        return _LIST.file(fetch)
    given = filters_in_address(SlipQuery)
    return render_template(
        "money/slips.html",
        shown=_LIST.show(fetch, given, asked["before"]),
        given=given,
        tables=tables,
        statuses=list(SlipStatus),
    )


@blueprint.get("/<int:number>")
def slip(number: int, problem: SabotError | None = None) -> str:
    view, can_void = run(queries.slip, number)
    cage_signs = run(practice).cage_signs
    return render_template(
        "money/slip.html", slip=view, can_void=can_void, cage_signs=cage_signs, problem=problem
    )


@blueprint.form("/<int:number>/cage", sign_slip_for_cage, Request, slip)
def sign_for_cage(given: Values, number: int) -> Notice:
    run(sign_slip_for_cage, number)
    return Notice(_("The slip is signed for the cage."), _("The cage had already signed it."))


@blueprint.form("/<int:number>/confirm", confirm_slip, Request, slip)
def confirm(given: Values, number: int) -> Notice:
    run(confirm_slip, number)
    already = _("Slip {number} was already confirmed.", number=number)
    return Notice(_("The slip is confirmed."), already)


@blueprint.form("/<int:number>/void", void_slip, Voiding, slip)
def void(given: Values, number: int) -> Notice:
    run(void_slip, number, given["reason"], approver(given))
    return Notice(_("The slip is void."), _("Slip {number} was already void.", number=number))
