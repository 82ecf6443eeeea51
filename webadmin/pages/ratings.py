"""Rating patrons at a table where bets are not keyed, and the list of visits."""

from collections.abc import Sequence
from datetime import timedelta
from operator import attrgetter

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from domain.application import patrons
from domain.application.edits import fingerprint
from domain.application.patrons import ratings
from domain.application.reports import queries
from domain.application.tables.queries import tables_and_staff
from domain.errors import BadValue, SabotError
from domain.game.rules import PATRONS_PER_SEAT, Rules
from domain.language import _, pgettext
from domain.views.patrons.visits import Basis, VisitView
from webadmin.live import streams as live
from webadmin.pages.reports import with_defaults
from webadmin.schemas.fields import Values
from webadmin.schemas.page_requests import PageQuery, filters_in_address, from_address
from webadmin.schemas.ratings import BasisQuery, RatingForm, SeatingForm, VisitQuery
from webadmin.site.context import casino, permit, run
from webadmin.site.forms import Notice, Pages
from webadmin.site.listing import Column, Listing, wants_file

blueprint = Pages("ratings", __name__)
_QUICK_IN_MINIMUMS = (1, 2, 3, 5, 10, 20, 50, 100)
_MINUTE = timedelta(minutes=1)
_LIST: Listing[VisitView] = Listing(
    "visits",
    "ratings.report",
    [
        Column("seated_at", _("Sat down"), attrgetter("seated_at"), "time"),
        Column("patron", _("Patron"), attrgetter("who.label")),
        Column("member_number", _("Member no."), attrgetter("who.member_number")),
        Column("table", _("Table"), attrgetter("table")),
        Column("seat", _("Seat"), attrgetter("seat")),
        Column("basis", _("Basis"), attrgetter("basis")),
        Column(
            "minutes",
            _("Stayed"),
            lambda v: v.left_at and (v.left_at - v.seated_at) // _MINUTE,
            "number",
        ),
        Column("rounds", pgettext("how many", "Rounds"), attrgetter("rounds"), "number"),
        Column("average_bet", _("Average bet"), attrgetter("average_bet"), "money"),
        Column("win", _("House win"), attrgetter("win"), "money"),
        Column("theo", _("Theo"), attrgetter("theo"), "money"),
    ],
    mark="after",
    per_page=100,
)


@blueprint.get("/tables/<name>/ratings")
def table(name: str, problem: SabotError | None = None) -> str:
    (seated, unrated, descriptions), view = run(ratings.at_table, name), live.table(name)
    taken = {(each.seat, each.slot) for each in seated}
    slots = range(1, PATRONS_PER_SEAT + 1)
    free = {seat: [n for n in slots if (seat, n) not in taken] for seat in view.rules.seats}
    return render_template(
        "ratings/table.html",
        table=view,
        seated=seated,
        unrated=unrated,
        descriptions=descriptions,
        free=[(seat, left[0]) for seat, left in free.items() if left],
        quick=_quick_choices(view.rules),
        fingerprint=fingerprint,
        problem=problem,
    )


@blueprint.form("/tables/<name>/ratings/seat", patrons.seat, SeatingForm, table)
def seat(given: Values, name: str) -> Notice:
    run(patrons.seat, name, **given)
    return Notice(_("The patron is seated."), _("That seat was already taken."))


@blueprint.get("/visits/<visit_id>")
def visit(visit_id: str, problem: SabotError | None = None) -> str:
    found = run(ratings.visit, visit_id)
    return render_template(
        "ratings/visit.html",
        visit=found,
        quick=_quick_choices(live.table(found.table).rules),
        seen=fingerprint(found.rating),
        problem=problem,
    )


@blueprint.form("/visits/<visit_id>/rating", ratings.rate, RatingForm, visit)
def rate(given: Values, visit_id: str) -> Notice:
    run(ratings.rate, visit_id, **given)
    rated = run(ratings.visit, visit_id)
    facts = {"seat": rated.seat, "amount": casino().currency.brief(given["rating"].average_bet)}
    same = _("Seat {seat} was already rated at {amount}.", **facts)
    if given["leave"]:
        text = _("Seat {seat} has left, rated at {amount}.", **facts)
    else:
        text = _("Seat {seat} is rated at {amount}.", **facts)
    # A full table is several screens of a phone, so the supervisor comes back to this patron.
    place = None if rated.left_at else f"visit-{rated.id}"
    return Notice(text, same, url_for(".table", name=rated.table, _anchor=place))


@blueprint.get("/reports/ratings")
def report() -> ResponseReturnValue:
    permit(queries.rating_page)
    given, count = with_defaults(filters_in_address(VisitQuery)), 0
    form = {"given": given, "tables": run(tables_and_staff)[0], "bases": list(Basis)}

    def fetch(mark: int | None, limit: int, _oldest: bool) -> tuple[Sequence[VisitView], object]:
        nonlocal count
        basis, skipped = from_address(BasisQuery)["basis"], mark or 0
        visits, count = run(queries.rating_page, given, basis, limit, skipped)
        return visits, skipped + limit if skipped + limit < count else None

    if wants_file():
        return _LIST.file(fetch)
    try:
        shown = _LIST.show(fetch, given, from_address(PageQuery)["after"])
    except BadValue as problem:
        return render_template("ratings/report.html", **form, problem=problem), 400
    return render_template(
        "ratings/report.html", **form, shown=shown, visits=shown.rows, count=count
    )


def _quick_choices(rules: Rules) -> list[int]:
    """Multiples of the main bets' minimum, up to their maximum."""
    main = [o for kind, o in rules.bets.items() if rules.kind(kind).backs] or rules.bets.values()
    least, most = min(offer.minimum for offer in main), max(offer.maximum for offer in main)
    return sorted({casino().currency.minor(min(most, n * least)) for n in _QUICK_IN_MINIMUMS})
