"""Reports, the tray entries behind them, their files, and signing a day off."""

from collections.abc import Mapping
from datetime import date, timedelta
from urllib.parse import urlencode

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from domain.application.access import Actor, Permission
from domain.application.edits import fingerprint
from domain.application.reports import days
from domain.errors import BadValue, NotFound, SabotError
from domain.files.report_exports import ReportFile
from domain.files.round_exports import MEDIA_TYPES
from domain.game.bets import KINDS
from domain.model.ledger import LEDGER, SLIP_FLOWS
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.views.directory import names
from domain.views.patrons.identities import identity, labels
from domain.views.reports.chance import curve_of
from domain.views.reports.figures import NAMES, OTHER_FLOWS, SUMS
from domain.views.reports.parameters import DIMENSIONS, FILTERS, PARAMETERS
from domain.views.reports.query import ReportQuery
from domain.views.reports.report import report_of
from domain.views.reports.sums import tray_tables
from domain.views.reports.tray_entries import MOST_ENTRIES, tray_entries
from webadmin.drawing.chart import chart_of
from webadmin.site.context import actor, casino
from webadmin.site.forms import submit, typed

blueprint = Blueprint("reports", __name__, url_prefix="/reports")
_MOST_LINES = 1000
_DAYS_AT_FIRST = 7
_OF_TRAYS = (*OTHER_FLOWS, "waived", "counted_win", "variance")
_ROUNDS_BEHIND = {"voids": {"status": "void"}, "corrections": {"flag": "corrected"}}
_ENTRIES_BEHIND = {
    **dict.fromkeys(("drop", "hold"), "buy_ins"),
    **{LEDGER[flow].figure: "slips" for flow in SLIP_FLOWS},
    **dict.fromkeys(("counted_win", "variance"), "counts"),
    "waived": "waivers",
}


@blueprint.get("")
def report() -> ResponseReturnValue:
    casino().permit(actor(), Permission.AUDIT)
    given = _given()
    if not request.args:
        given["from_day"] = str(_today() - timedelta(days=_DAYS_AT_FIRST - 1))
    try:
        return _page(given)
    except BadValue as problem:
        return render_template("reports/report.html", **_form(given), problem=problem), 400


@blueprint.get("/trays")
def trays() -> str:
    with days.reporting(casino(), actor(), _given()) as (sql, query):
        _check_patron(sql, query)
        entries = tray_entries(sql, query)
        patrons = labels(sql, [query.patron, *(b["patron"] for b in entries.get("buy_ins", []))])
    return render_template(
        "reports/trays.html", query=query, entries=entries, patrons=patrons, most=MOST_ENTRIES
    )


@blueprint.get("/export")
def download() -> Response:
    who, given = actor(), request.args
    return as_file(
        who, ReportFile(given.get("format") or "csv", given.get("of") or "lines"), _given()
    )


@blueprint.post("/<day>/sign-off")
def sign_off(day: str) -> ResponseReturnValue:
    casino().permit(actor(), Permission.SUPERVISE)
    chosen = days.day_named(casino(), day)

    def command() -> str:
        # As with the figures, a request that does not say what it was shown asks for no check.
        accepted = request.form.get("unfinished") if typed("accept") else ""
        seen = request.form.get("fingerprint"), accepted if "unfinished" in request.form else None
        days.sign_off(casino(), actor(), chosen, *seen)
        return url_for(".report", day=chosen)

    return submit(command, "The day is signed off.", lambda problem: _page({"day": day}, problem))


def as_file(who: Actor, file: ReportFile, given: Mapping[str, str | None]) -> Response:
    name = f"sabot-report{'-adjustments' * (file.of != 'lines')}.{file.format}"
    return Response(
        file.chunks(days.report(casino(), who, given), casino().currency),
        content_type=MEDIA_TYPES[file.format],
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def _page(given: dict[str, str], problem: SabotError | None = None) -> str:
    with days.reporting(casino(), actor(), given) as (sql, query):
        _check_patron(sql, query)
        found, day = report_of(sql, query), query.day
        waiting = (
            days.unfinished(casino(), AggregateCache(sql), day) if day and day < _today() else []
        )
        lines, chart = found.lines[:_MOST_LINES], chart_of(curve_of(sql, query))
        patrons = labels(sql, [query.patron, *(line.key.get("patron") for line in lines)])
    applying = [n for n in NAMES if any(getattr(line.figures, n) is not None for line in lines)]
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
        chart=chart,
        patrons=patrons,
        day=day,
        unfinished=[each for each in waiting if query.table in (None, each.table)],
        accepted=fingerprint(waiting),
        signed_days={str(each): signed for each, signed in found.days.items()},
        span=day and casino().installation.calendar.span(day),
        today=_today(),
        behind=_behind,
        narrowed=_narrowed,
        problem=problem,
    )


def _check_patron(sql: Connection, query: ReportQuery) -> None:
    if number := query.patron:
        try:
            identity(sql, number)
        except NotFound:
            raise BadValue(f"No member has the number {number[:40]!r}.", "patron") from None


def _form(given: dict[str, str]) -> dict[str, object]:
    with casino().query(actor(), Permission.AUDIT) as sql:
        choices = {"tables": names(sql, Table), "dealers": names(sql, Staff)}
    return {"given": given, "kinds": list(KINDS), "dimensions": DIMENSIONS, **choices}


def _given() -> dict[str, str]:
    """The form sends `by` once for each box that is ticked."""
    texts = {name: request.args.get(name, "").strip() for name in PARAMETERS}
    texts["by"] = ",".join(request.args.getlist("by"))
    return {name: text for name, text in texts.items() if text}


def _today() -> date:
    return casino().installation.calendar.day_of(casino().clock())


def _narrowed(query: ReportQuery, key: Mapping[str, str | None]) -> dict[str, str]:
    """The filters that select one line of a report."""
    filters = {name: getattr(query, name) for name in FILTERS if name != "day"} | dict(key)
    if filters.get("day"):
        del filters["from_day"], filters["to_day"]
    return {name: str(value) for name, value in filters.items() if value}


def _behind(query: ReportQuery, key: Mapping[str, str | None], figure: str) -> str | None:
    """The list that a figure was added up from. No list can ask for "no dealer" or "no patron"."""
    if None in key.values():
        return None
    filters = _narrowed(query, key)
    if figure in _ENTRIES_BEHIND:
        return f"{url_for('.trays')}?{urlencode(filters)}#{_ENTRIES_BEHIND[figure]}"
    filters |= _ROUNDS_BEHIND.get(figure, {"status": "settled"})
    return f"{url_for('rounds.search')}?{urlencode(filters)}"
