"""Reports, the tray entries behind them, their files, and signing a day off."""

from calendar import monthrange
from collections.abc import Mapping
from datetime import date, timedelta
from urllib.parse import urlencode

from flask import Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from domain.application.books import reports as books
from domain.application.edits import fingerprint
from domain.application.reports import days, queries
from domain.application.reports.dealers import dealers
from domain.application.rounds.queries import kinds_of_bet
from domain.application.tables.queries import tables_and_staff
from domain.errors import BadValue, SabotError
from domain.files.report_exports import ReportFile
from domain.files.round_exports import MEDIA_TYPES
from domain.language import _
from domain.model.ledger import LEDGER
from domain.views.patrons.visits import Basis
from domain.views.reports.figures import NAMES, OF_TERMINALS, OPTIONAL, OTHER_FLOWS, SUMS
from domain.views.reports.parameters import BOOKS, DIMENSIONS, FILTERS
from domain.views.reports.query import ReportQuery
from domain.views.reports.sums import tray_tables
from domain.views.reports.tray_entries import MOST_ENTRIES
from webadmin.drawing.chart import chart_of
from webadmin.schemas.fields import Values
from webadmin.schemas.page_requests import filters_in_address, from_address
from webadmin.schemas.ratings import BasisQuery
from webadmin.schemas.reports import ReportParameters, SigningForm
from webadmin.site.context import casino, permit, run
from webadmin.site.forms import Notice, Pages
from webadmin.site.pits import chosen_pit

blueprint = Pages("reports", __name__, url_prefix="/reports")
_MOST_LINES = 1000
_DAYS_AT_FIRST = 7
_OF_TRAYS = (
    *OTHER_FLOWS,
    *(name for name in OPTIONAL if name not in OF_TERMINALS),
    "waived",
    "counted_win",
    "variance",
)
_ROUNDS_BEHIND = {"voids": {"status": "void"}, "corrections": {"flag": "corrected"}}
_ENTRIES_BEHIND = {
    **{m.figure: m.listing.name if m.listing else "slips" for m in LEDGER.values()},
    "hold": "buy-ins",
    **dict.fromkeys(("counted_win", "variance"), "counts"),
    "waived": "waivers",
}


@blueprint.get("")
def report() -> ResponseReturnValue:
    permit(queries.sheet)
    given = with_defaults(_given())
    try:
        return _page(given)
    except BadValue as problem:
        return render_template("reports/report.html", **_form(given), problem=problem), 400


@blueprint.get("/trays")
def trays() -> str:
    query, entries, patrons = run(queries.entries, _given())
    return render_template(
        "reports/trays.html",
        query=query,
        entries=entries,
        patrons=patrons,
        most=MOST_ENTRIES,
        bet_labels=run(kinds_of_bet),
    )


@blueprint.get("/export")
def download() -> Response:
    permit(days.report)
    file = ReportFile(request.args.get("format") or "csv", request.args.get("of") or "lines")
    basis = from_address(BasisQuery)["basis"] if file.of == "ratings" else None
    return as_file(file, _given(), basis)


def _day_page(day: str, problem: SabotError) -> str:
    return _page({"day": day}, problem)


@blueprint.form("/<day>/sign-off", days.sign_off, SigningForm, _day_page)
def sign_off(given: Values, day: str) -> Notice:
    chosen = days.day_named(casino(), day)
    run(days.sign_off, chosen, given.get("fingerprint"), given["accepted"])
    return Notice(_("The day is signed off."), to=url_for(".report", day=chosen))


def with_defaults(given: dict[str, str]) -> dict[str, str]:
    """From the menu, it is the last week in the screen's pit. A link gives just what it says."""
    if not request.args:
        today = casino().installation.calendar.day_of(casino().clock())
        given["from_day"] = str(today - timedelta(days=_DAYS_AT_FIRST - 1))
    pit = chosen_pit() if "pit" in request.args or not request.args else None
    return given | {"pit": pit} if pit else given


def as_file(
    file: ReportFile, given: Mapping[str, str | None], basis: Basis | None = None
) -> Response:
    name = f"sabot-report{f'-{file.of}' * (file.of != 'lines')}.{file.format}"
    currency, calendar = casino().currency, casino().installation.calendar
    if file.of in BOOKS:
        chunks = file.sheet_chunks(run(books.sheet, file.of, given))
    elif file.of == "ratings":
        chunks = file.visit_chunks(run(queries.ratings, given, basis), currency, calendar)
    elif file.of == "dealers":
        chunks = file.dealer_chunks(run(dealers, given))
    else:
        chunks = file.chunks(run(days.report, given), currency)
    return Response(
        chunks,
        content_type=MEDIA_TYPES[file.format],
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def _page(given: dict[str, str], problem: SabotError | None = None) -> str:
    found, curve, patrons, waiting, today = run(queries.sheet, given, _MOST_LINES)
    query, day, lines = found.query, found.query.day, found.lines[:_MOST_LINES]
    applying = [n for n in NAMES if any(getattr(line.figures, n) is not None for line in lines)]
    if found.total.unkeyed_rounds is not None:  # a dash says that it takes bets, or a count
        applying = [n for n in NAMES if n in applying or n in ("turnover", "win", "theo")]
    applying += [name for name in OPTIONAL if name in found.total.extra_names]
    if "counts" in tray_tables(query):  # a dash says that nobody counted
        applying += ["counted_win", "variance"]
    return render_template(
        "reports/report.html",
        **_form(given),
        report=found,
        query=query,
        lines=lines,
        play_columns=[name for name in applying if name not in _OF_TRAYS],
        tray_columns=[name for name in _OF_TRAYS if name in applying],
        sums=SUMS,
        chart=chart_of(curve),
        patrons=patrons,
        day=day,
        unfinished=[each for each in waiting if query.covers(each.table)],
        accepted=fingerprint(waiting),
        signed_days={str(each): signed for each, signed in found.days.items()},
        span=day and casino().installation.calendar.span(day),
        today=today,
        behind=_behind,
        narrowed=_narrowed,
        sorted_by=lambda sort: f"{url_for('.report')}?{urlencode(given | {'sort': sort})}",
        problem=problem,
    )


def _form(given: dict[str, str]) -> dict[str, object]:
    tables, dealers = run(tables_and_staff)
    choices = {"tables": tables, "dealers": dealers, "dimensions": DIMENSIONS}
    return {"given": given, "bet_labels": run(kinds_of_bet), **choices}


def _given() -> dict[str, str]:
    """The form sends `by` once for each box that is ticked."""
    by = ",".join(request.args.getlist("by"))
    return filters_in_address(ReportParameters) | ({"by": by} if by else {})


def _narrowed(query: ReportQuery, key: Mapping[str, str | None]) -> dict[str, str]:
    """The filters that select one line of a report."""
    filters = {name: getattr(query, name) for name in FILTERS if name != "day"} | dict(key)
    if month := filters.pop("month", None):
        first = date.fromisoformat(f"{month}-01")
        last = first.replace(day=monthrange(first.year, first.month)[1])
        filters["from_day"] = max(first, query.from_day or first)
        filters["to_day"] = min(last, query.to_day or last)
    if filters.get("day"):
        del filters["from_day"], filters["to_day"]
    return {name: str(value) for name, value in filters.items() if value}


def _behind(query: ReportQuery, key: Mapping[str, str | None], figure: str) -> str | None:
    """The list that a figure was added up from. None can ask for "no dealer", or for an hour."""
    if None in key.values() or "hour" in key:
        return None
    filters = _narrowed(query, key)
    if figure in _ENTRIES_BEHIND:
        return f"{url_for('.trays')}?{urlencode(filters)}#{_ENTRIES_BEHIND[figure]}"
    filters |= _ROUNDS_BEHIND.get(figure, {"status": "settled"})
    return f"{url_for('rounds.search')}?{urlencode(filters)}"
