"""Alerts: the open ones live, and those that were closed."""

import logging
from typing import Any

from flask import Response, render_template, request, url_for
from flask.blueprints import BlueprintSetupState
from markupsafe import Markup

from domain.application.alerts import answers, queries
from domain.errors import SabotError
from domain.language import _
from webadmin.live import streams as live
from webadmin.schemas.alerts import ClosedAlertQuery, Closing
from webadmin.schemas.fields import Request, Values
from webadmin.schemas.page_requests import PageQuery, from_address
from webadmin.site.context import run, while_signed_in
from webadmin.site.forms import Notice, Pages

blueprint = Pages("alerts", __name__, url_prefix="/alerts")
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
    open_list = Markup(_open_list())
    closed = run(queries.closed, from_address(ClosedAlertQuery)["before"], _CLOSED_PER_PAGE + 1)
    return render_template(
        "alerts/alerts.html",
        open_list=open_list,
        here=_here(),
        closed=closed[:_CLOSED_PER_PAGE],
        has_more=len(closed) > _CLOSED_PER_PAGE,
        problem=problem,
    )


@blueprint.get("/stream")
def stream() -> Response:
    allowed = while_signed_in(queries.still_open)
    return live.stream(_open_list, None, allowed, rest_seconds=_REST_SECONDS)


@blueprint.form("/<alert_id>/acknowledge", answers.acknowledge, Request, alerts)
def acknowledge(given: Values, alert_id: str) -> Notice:
    run(answers.acknowledge, alert_id)
    already = _("That alert had already been acknowledged or closed.")
    return Notice(_("The alert is acknowledged."), already, url_for(".alerts", **_here()))


@blueprint.form("/<alert_id>/close", answers.close, Closing, alerts)
def close(given: Values, alert_id: str) -> Notice:
    run(answers.close, alert_id, given["note"])
    return Notice(_("The alert is closed."), to=url_for(".alerts", **_here()))


def _here() -> dict[str, Any]:
    """Which open alerts are in view. The stream and each form keep to them."""
    return {name: text for name in ("table", "open_before") if (text := request.args.get(name))}


def _open_list() -> str:
    here, before = _here(), from_address(PageQuery)["open_before"]
    found = run(queries.still_open, here.get("table"), before, _OPEN_PER_PAGE + 1)
    return render_template(
        "alerts/open.html",
        alerts=found.alerts[:_OPEN_PER_PAGE],
        has_more=len(found.alerts) > _OPEN_PER_PAGE,
        count=found.in_all,
        table=found.table,
        here=here,
    )
