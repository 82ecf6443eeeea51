"""The books' reports: master, cash, rolling and the journal."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from domain.application.books import procedures, reports
from domain.application.tables.queries import tables_and_staff
from domain.errors import BadValue
from domain.views.books.practice import logging_threshold
from domain.views.books.rolling import by_patron
from webadmin.pages.reports import with_defaults
from webadmin.schemas.books import BookFilters
from webadmin.schemas.page_requests import filters_in_address
from webadmin.site.context import casino, permit, run

blueprint = Blueprint("books", __name__, url_prefix="/reports")
_MOST_LINES = 2000


@blueprint.get("/master")
def master() -> ResponseReturnValue:
    return _page("master", reports.master)


@blueprint.get("/cash")
def cash() -> ResponseReturnValue:
    permit(reports.cash)
    logged_from = logging_threshold(run(procedures.practice), casino().installation)
    return _page("cash", reports.cash, logged_from=logged_from)


@blueprint.get("/rolling")
def rolling() -> ResponseReturnValue:
    return _page("rolling", reports.rolling, by_patron=by_patron)


@blueprint.get("/journal")
def journal() -> ResponseReturnValue:
    return _page("journal", reports.general_journal)


def _page(of: str, report: Callable[..., Any], **more: object) -> ResponseReturnValue:
    permit(report)
    given = with_defaults(filters_in_address(BookFilters))
    more |= {"of": of, "given": given, "tables": run(tables_and_staff)[0], "most": _MOST_LINES}
    try:
        return render_template(f"books/{of}.html", found=run(report, given), **more)
    except BadValue as problem:
        return render_template(f"books/{of}.html", found=None, problem=problem, **more), 400
