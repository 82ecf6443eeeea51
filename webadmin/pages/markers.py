"""Markers: the list, and each as it is printed for the patron to sign."""

from operator import attrgetter
from secrets import token_hex

from flask import render_template
from flask.typing import ResponseReturnValue

from domain.application.money import markers, queries
from domain.application.tables.queries import tables_and_staff
from domain.errors import SabotError
from domain.language import _
from domain.model.marker import MarkerStatus
from domain.views.money.markers import MarkerView
from webadmin.schemas.fields import Request, Values
from webadmin.schemas.money import MarkerQuery, Outstanding, Repayment, Voiding, marker_filter
from webadmin.schemas.page_requests import filters_in_address, from_address
from webadmin.site.approvers import second_person
from webadmin.site.context import run
from webadmin.site.forms import Notice, Pages
from webadmin.site.listing import Column, Listing, keyed, wants_file

blueprint = Pages("markers", __name__, url_prefix="/markers")
_LIST: Listing[MarkerView] = Listing(
    "markers",
    "markers.listing",
    [
        Column("number", _("Marker"), attrgetter("number"), "time"),
        Column("issued_at", _("Issued"), attrgetter("issued_at"), "time"),
        Column("table", _("Table"), attrgetter("table")),
        Column("patron", _("Patron"), attrgetter("patron")),
        Column("tender", _("Tender"), attrgetter("tender")),
        Column("amount", _("Amount"), attrgetter("amount"), "money"),
        Column("outstanding", _("Outstanding"), attrgetter("outstanding"), "money"),
        Column("status", _("Status"), attrgetter("status")),
        Column("transferred", None, attrgetter("transferred"), "money"),
        Column("gaming_day", None, lambda marker: str(marker.gaming_day)),
        *(
            Column(n, None, attrgetter(n))
            for n in ("dealer", "approved_by", "received_by", "void_reason")
        ),
    ],
    indexed="number",
)


@blueprint.get("")
def listing() -> ResponseReturnValue:
    tables, asked = run(tables_and_staff)[0], from_address(MarkerQuery)

    def read(mark: int | None, limit: int, oldest_first: bool) -> list[MarkerView]:
        return run(queries.markers, marker_filter(asked), mark, limit, oldest_first)

    fetch = keyed(read, attrgetter("number"))
    if wants_file():
        return _LIST.file(fetch)
    shown = _LIST.show(fetch, filters_in_address(MarkerQuery), asked["before"])
    return render_template(
        "money/markers.html",
        shown=shown,
        patrons=run(queries.signatories, shown.rows),
        tables=tables,
        statuses=list(MarkerStatus),
    )


@blueprint.get("/<int:number>")
def marker(number: int, problem: SabotError | None = None) -> str:
    view = run(queries.marker, number)
    return render_template(
        "money/marker.html",
        marker=view,
        who=run(queries.signatories, [view]).get(number),
        period=run(queries.present_period, view.table),
        key=token_hex(16),
        problem=problem,
    )


@blueprint.form("/<int:number>/repayments", markers.repay_marker, Repayment, marker)
def repay(given: Values, number: int) -> Notice:
    run(markers.repay_marker, number, given["amount"], given["key"], given["outstanding"])
    return Notice(_("The repayment is entered."), _("That repayment was already entered."))


@blueprint.form("/<int:number>/transfer", markers.transfer_marker, Outstanding, marker)
def transfer(given: Values, number: int) -> Notice:
    run(markers.transfer_marker, number, given["outstanding"])
    return Notice(_("The marker is transferred to the cage."), _("It was already transferred."))


@blueprint.form("/<int:number>/cage", markers.receive_marker, Request, marker)
def receive(given: Values, number: int) -> Notice:
    run(markers.receive_marker, number)
    return Notice(_("The marker is signed for."), _("The cage had already signed it."))


@blueprint.form("/<int:number>/void", markers.void_marker, Voiding, marker)
def void(given: Values, number: int) -> Notice:
    run(markers.void_marker, number, given["reason"], second_person(given))
    return Notice(_("The marker is void."), _("That marker was already void."))


@blueprint.form(
    "/<int:number>/repayments/<int:repayment>/void", markers.void_repayment, Voiding, marker
)
def void_repayment(given: Values, number: int, repayment: int) -> Notice:
    run(markers.void_repayment, number, repayment, given["reason"], second_person(given))
    return Notice(_("The repayment is void."), _("This repayment is already void."))
