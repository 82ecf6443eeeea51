"""The log of significant events."""

from collections.abc import Sequence
from operator import attrgetter

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from domain.application.audit.queries import significant_events
from domain.application.tables.queries import tables_and_staff
from domain.language import _
from domain.model.patron import short_name
from domain.views.log.significant import SignificantEvent
from domain.views.rows.significant_rows import Significance
from webadmin.schemas.audit import SignificantQuery, log_filter
from webadmin.schemas.page_requests import filters_in_address, from_address
from webadmin.site.context import permit, run
from webadmin.site.listing import Column, Listing, wants_file

blueprint = Blueprint("log", __name__)
_LIST: Listing[SignificantEvent] = Listing(
    "log",
    "log.log",
    [
        Column("at", _("Time"), attrgetter("entry.at"), "time"),
        Column("kind", _("Kind"), attrgetter("kind")),
        Column("concerns", _("Concerns"), lambda event: event.table or event.subject),
        *(Column(name, None, attrgetter(name)) for name in ("shoe", "number")),
        Column("text", _("What happened"), attrgetter("entry.sentence")),
        Column("dealer", _("Dealer"), attrgetter("dealer")),
        Column("approver", _("Approver"), attrgetter("approver")),
        *(Column(name, None, attrgetter(f"entry.{name}")) for name in ("by", "position")),
    ],
    indexed="at",
)


@blueprint.get("/log")
def log() -> ResponseReturnValue:
    permit(significant_events)
    asked = from_address(SignificantQuery)
    wanted = log_filter(asked)

    def fetch(
        mark: int | None, limit: int, oldest: bool
    ) -> tuple[Sequence[SignificantEvent], object]:
        page = run(significant_events, wanted, mark, limit, oldest)
        return page.events, page.next

    if wants_file():
        return _LIST.file(fetch)
    tables, staff = run(tables_and_staff)
    given = filters_in_address(SignificantQuery)
    return render_template(
        "log.html",
        shown=_LIST.show(fetch, given, asked["before"]),
        given=given,
        kinds=list(Significance),
        alias_of=short_name,
        tables=tables,
        staff=staff,
    )
