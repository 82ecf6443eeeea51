"""Boxes as an auditor sees them: what was keyed, what was counted, and why the two differ."""

from operator import attrgetter

from flask import render_template
from flask.typing import ResponseReturnValue

from domain.application.books import count_room
from domain.application.tables.queries import tables_and_staff
from domain.errors import SabotError
from domain.language import _
from domain.views.books.boxes import MOST_LISTED, BoxStatus, ListedBox
from webadmin.schemas.books import BoxQuery, Explaining, box_filter
from webadmin.schemas.fields import Values
from webadmin.schemas.page_requests import PageQuery, filters_in_address, from_address
from webadmin.site.context import permit, run
from webadmin.site.forms import Notice, Pages
from webadmin.site.listing import Column, Listing, at_hand, wants_file, whole

blueprint = Pages("boxes", __name__)
_LIST: Listing[ListedBox] = at_hand(
    "boxes",
    "boxes.listing",
    [
        Column("day", _("Gaming day"), lambda box: str(box.label.gaming_day)),
        Column("shift", _("Shift"), attrgetter("label.shift")),
        Column("table", _("Table"), attrgetter("label.table")),
        Column("box", _("Box"), attrgetter("label.number"), "time"),
        Column("status", _("Status"), attrgetter("status")),
        Column("counts", _("Counts"), attrgetter("label.counts"), "number"),
        Column("box_count", _("Box count"), attrgetter("total"), "money"),
        Column("variance", _("Variance"), attrgetter("variance"), "money"),
    ],
)


@blueprint.get("/boxes")
def listing() -> ResponseReturnValue:
    permit(count_room.boxes)
    found = run(count_room.boxes, box_filter(from_address(BoxQuery)))
    if wants_file():
        return _LIST.file(whole(found))
    return render_template(
        "books/boxes.html",
        shown=_LIST.show(
            whole(found), filters_in_address(BoxQuery), from_address(PageQuery)["after"]
        ),
        cut_at=len(found) if len(found) == MOST_LISTED else None,
        tables=run(tables_and_staff)[0],
        statuses=list(BoxStatus),
    )


@blueprint.get("/tables/<name>/boxes/<int:number>")
def box(name: str, number: int, problem: SabotError | None = None) -> str:
    return render_template("books/box.html", box=run(count_room.box, name, number), problem=problem)


@blueprint.form("/tables/<name>/boxes/<int:number>", count_room.explain_variance, Explaining, box)
def explain(given: Values, name: str, number: int) -> Notice:
    run(count_room.explain_variance, name, number, **given)
    return Notice(_("The variance is explained."))
