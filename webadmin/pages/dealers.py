"""The dealers' report."""

from operator import attrgetter

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from domain.application.reports.dealers import dealers
from domain.application.tables.queries import tables_and_staff
from domain.language import _, pgettext
from domain.views.reports.dealers import DealerLine
from webadmin.pages.reports import with_defaults
from webadmin.schemas.page_requests import PageQuery, filters_in_address, from_address
from webadmin.schemas.reports import DealerFilters
from webadmin.site.context import permit, run
from webadmin.site.listing import Column, Listing, at_hand, wants_file, whole

blueprint = Blueprint("dealers", __name__)
_FIGURES = {
    "rounds": pgettext("how many", "Rounds"),
    "rounds_per_hour": _("Per hour"),
    "holds": _("Held"),
    "corrections": _("Corrected"),
    "voids": _("Voids"),
    "late_bets": _("Late bets"),
}
_LIST: Listing[DealerLine] = at_hand(
    "dealers",
    "dealers.report",
    [
        Column("dealer", _("Dealer"), attrgetter("dealer")),
        *(Column(name, heading, attrgetter(name), "number") for name, heading in _FIGURES.items()),
    ],
)


@blueprint.get("/reports/dealers")
def report() -> ResponseReturnValue:
    permit(dealers)
    given = with_defaults(filters_in_address(DealerFilters))
    lines = whole(run(dealers, given))
    if wants_file():
        return _LIST.file(lines)
    shown = _LIST.show(lines, given, from_address(PageQuery)["after"])
    return render_template("reports/dealers.html", shown=shown, tables=run(tables_and_staff)[0])
