"""Alerts: the open ones live, and those that were closed."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter

from flask import Response, make_response, render_template, request, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from domain.application.alerts import answers, queries
from domain.application.tables.queries import pits, tables_and_staff
from domain.errors import SabotError
from domain.language import _, joined, ngettext
from domain.model.alert import AlertKind, Severity
from domain.views.alerts import AlertFilter, AlertView
from webadmin.live import streams as live
from webadmin.schemas.alerts import AlertFilters, Closing, ClosingTicked
from webadmin.schemas.fields import Request, Values
from webadmin.schemas.page_requests import PageQuery, filters_in_address, from_address
from webadmin.site.context import permit, run, while_signed_in
from webadmin.site.forms import Notice, Pages
from webadmin.site.listing import Column, Fetch, Listing, keyed, wants_file
from webadmin.site.pits import chosen_pit

blueprint = Pages("alerts", __name__, url_prefix="/alerts")
_LATELY_CLOSED = 5
_REST_SECONDS = 0.4
_COLUMNS: list[Column[AlertView]] = [
    Column("raised_at", _("Raised"), attrgetter("raised_at"), "time"),
    Column("severity", _("Severity"), attrgetter("severity")),
    Column("kind", _("Kind"), attrgetter("kind")),
    Column("table", _("Table"), attrgetter("table")),
    Column("text", _("Alert"), attrgetter("text")),
    *(Column(name, None, attrgetter(name)) for name in ("acknowledged_by", "round_id", "id")),
]
_ANSWER: list[Column[AlertView]] = [
    Column("closed_by", _("Closed by"), attrgetter("closed_by")),
    Column("closing_note", _("Note"), attrgetter("closing_note")),
]
_OPEN = Listing("alerts", "alerts.alerts", _COLUMNS, mark="after", per_page=200, most_sorted=2000)
_CLOSED = Listing("closed-alerts", "alerts.closed", _COLUMNS + _ANSWER, "raised_at")
log = logging.getLogger(__name__)


@blueprint.record_once
def restore_proposals(setup: BlueprintSetupState) -> None:
    try:
        answers.restore_proposals(setup.app.extensions["casino"])
    except SabotError as error:  # the site must still start, to say what is wrong
        log.error("Could not look for proposals that wait without an alert: %s", error)


@blueprint.get("")
def alerts(problem: SabotError | None = None) -> str | Response:
    permit(queries.to_work)
    wanted, given = _asked()
    if from_address(PageQuery)["before"] and not problem:  # as the first release paged them
        return make_response(closed())
    if wants_file():
        return _OPEN.file(_open(wanted))
    open_list, shown = _open_list()
    return render_template(
        "alerts/alerts.html",
        **_choices(wanted),
        open_list=Markup(open_list),
        shown=shown,
        here=_here(given),
        closed=_closed(wanted)(None, _LATELY_CLOSED, False)[0],
        problem=problem,
    )


@blueprint.get("/closed")
def closed() -> ResponseReturnValue:
    permit(queries.closed)
    wanted, given = _asked()
    if wants_file():
        return _CLOSED.file(_closed(wanted))
    shown = _CLOSED.show(_closed(wanted), given, from_address(PageQuery)["before"])
    return render_template("alerts/closed.html", shown=shown, **_choices(wanted))


@blueprint.get("/stream")
def stream() -> Response:
    access = while_signed_in(queries.to_work)
    return live.stream(lambda: _open_list()[0], None, access, rest_seconds=_REST_SECONDS)


@blueprint.form("/<alert_id>/acknowledge", answers.acknowledge, Request, alerts)
def acknowledge(given: Values, alert_id: str) -> Notice:
    back = _back()
    run(answers.acknowledge, alert_id)
    already = _("That alert had already been acknowledged or closed.")
    return Notice(_("The alert is acknowledged."), already, back)


@blueprint.form("/<alert_id>/close", answers.close, Closing, alerts)
def close(given: Values, alert_id: str) -> Notice:
    back = _back()
    run(answers.close, alert_id, given["note"])
    return Notice(_("The alert is closed."), to=back)


@blueprint.form("/close", answers.close_many, ClosingTicked, alerts)
def close_ticked(given: Values) -> Notice:
    back = _back()
    done, earlier, waiting = map(len, run(answers.close_many, **given))
    left = [
        earlier
        and ngettext("{count} was closed already.", "{count} were closed already.", earlier),
        waiting and ngettext("{count} awaits a ruling.", "{count} await a ruling.", waiting),
    ]
    text = ngettext("{count} alert is closed.", "{count} alerts are closed.", done)
    return Notice(joined([text, *left]), joined(left), back, needs_attention=bool(waiting))


def _asked() -> tuple[AlertFilter, dict[str, str]]:
    """A link to one table's alerts must find them, whichever pit the screen remembers."""
    values, given = from_address(AlertFilters), filters_in_address(AlertFilters)
    pit = chosen_pit() if "pit" in request.args or not values["table"] else None
    given |= {"pit": pit or ""} if pit or "pit" in request.args else {}
    return replace(AlertFilter(**values), pit=pit), given


def _here(given: dict[str, str]) -> dict[str, str]:
    """Which open alerts are in view. The stream and each form keep to them."""
    place = {name: text for name in ("sort", "after", "page") if (text := request.args.get(name))}
    return given | place


def _back() -> str:
    return url_for(".alerts", **_here(_asked()[1]))  # type: ignore[arg-type]


def _choices(wanted: AlertFilter) -> dict[str, object]:
    tables = run(pits)[wanted.pit] if wanted.pit else run(tables_and_staff)[0]
    kinds = sorted(AlertKind, key=attrgetter("label"))
    return {"pit": wanted.pit, "tables": tables, "kinds": kinds, "severities": list(Severity)}


def _open(wanted: AlertFilter) -> Fetch[AlertView]:
    def fetch(mark: int | None, limit: int, _oldest: bool) -> tuple[Sequence[AlertView], object]:
        found = run(queries.to_work, wanted, mark or 0, limit + 1)
        return found[:limit], (mark or 0) + limit if len(found) > limit else None

    return fetch


def _closed(wanted: AlertFilter) -> Fetch[AlertView]:
    def read(mark: int | None, limit: int, oldest_first: bool) -> list[AlertView]:
        return run(queries.closed, mark, limit, wanted, oldest_first)

    return keyed(read, attrgetter("position"))


def _open_list() -> tuple[str, object]:
    wanted, given = _asked()
    shown = _OPEN.show(_open(wanted), given, from_address(PageQuery)["after"])
    html = render_template(
        "alerts/open.html",
        shown=shown,
        # In an order that somebody chose, every alert keeps its place.
        groups=[[each] for each in shown.rows] if shown.order else _repeats(shown.rows),
        counts=run(queries.counts, wanted),
        urgent_in_all=run(queries.urgent_count),
        here=_here(given),
    )
    return html, shown


def _repeats(listed: Iterable[AlertView]) -> list[list[AlertView]]:
    groups: dict[tuple[str, str | None], list[AlertView]] = {}
    for alert in listed:
        groups.setdefault((alert.kind, alert.table), []).append(alert)
    return list(groups.values())
