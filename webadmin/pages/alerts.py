"""Alerts: the open ones live, and those that were closed."""

import logging
from typing import Any

from flask import Blueprint, Response, render_template, request, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from domain.application.access import Permission
from domain.application.alerts import answers
from domain.errors import SabotError
from domain.model.table import Table
from domain.views.alerts import as_they_stand, closed_alerts, count_open, open_alerts
from domain.views.directory import get_by_name
from webadmin.live import streams as live
from webadmin.site.context import actor, casino, while_signed_in
from webadmin.site.forms import Caution, query_number, submit, typed

blueprint = Blueprint("alerts", __name__, url_prefix="/alerts")
_CLOSED_PER_PAGE = 25
_OPEN_PER_PAGE = 100
_REST_SECONDS = 0.4
log = logging.getLogger(__name__)


@blueprint.record_once
def restore_proposals(setup: BlueprintSetupState) -> None:
    try:
        answers.restore_proposals(setup.app.extensions["casino"])
    except SabotError as error:  # the site must still start, to say what is wrong
        log.error("Could not look for proposals that wait without an alert: %s", error)


@blueprint.get("")
def alerts(problem: SabotError | None = None) -> str:
    with casino().query(actor(), Permission.AUDIT) as sql:
        closed = closed_alerts(sql, query_number("before"), _CLOSED_PER_PAGE + 1)
    return render_template(
        "alerts/alerts.html",
        open_list=Markup(_open_list()),
        here=_here(),
        closed=closed[:_CLOSED_PER_PAGE],
        has_more=len(closed) > _CLOSED_PER_PAGE,
        problem=problem,
    )


@blueprint.get("/stream")
def stream() -> Response:
    allowed = while_signed_in(Permission.AUDIT)
    return live.stream(_open_list, None, allowed, rest_seconds=_REST_SECONDS)


@blueprint.post("/<alert_id>/acknowledge")
def acknowledge(alert_id: str) -> ResponseReturnValue:
    def command() -> str | Caution:
        page = url_for(".alerts", **_here())
        if answers.acknowledge(casino(), actor(), alert_id):
            return page
        return Caution(page, "That alert had already been acknowledged or closed.")

    return submit(command, "The alert is acknowledged.", alerts, Permission.SUPERVISE)


@blueprint.post("/<alert_id>/close")
def close(alert_id: str) -> ResponseReturnValue:
    def command() -> str:
        answers.close(casino(), actor(), alert_id, typed("note"))
        return url_for(".alerts", **_here())

    return submit(command, "The alert is closed.", alerts, Permission.SUPERVISE)


def _here() -> dict[str, Any]:
    """Which open alerts are in view. The stream and each form keep to them."""
    return {name: text for name in ("table", "open_before") if (text := request.args.get(name))}


def _open_list() -> str:
    here = _here()
    with casino().read(actor(), Permission.AUDIT) as cache:
        table = get_by_name(cache, Table, here["table"]).name if "table" in here else None
        found = open_alerts(cache.sql, table, _OPEN_PER_PAGE + 1, query_number("open_before"))
        shown, count = as_they_stand(cache, found[:_OPEN_PER_PAGE]), count_open(cache.sql)
    return render_template(
        "alerts/open.html",
        alerts=shown,
        has_more=len(found) > _OPEN_PER_PAGE,
        count=count,
        table=table,
        here=here,
    )
