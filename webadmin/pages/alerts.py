"""Alerts: the open ones live, and those that were closed."""

from flask import Blueprint, Response, render_template, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from domain.application import alerts as answers
from domain.application.access import Permission
from domain.errors import SabotError
from domain.views.alerts import closed_alerts, count_open, open_alerts
from webadmin import live
from webadmin.context import actor, casino, while_signed_in
from webadmin.forms import query_number, submit, typed

blueprint = Blueprint("alerts", __name__, url_prefix="/alerts")
_CLOSED_PER_PAGE = 25
_OPEN_SHOWN = 100
_REST_SECONDS = 0.4


@blueprint.get("")
def alerts(problem: SabotError | None = None) -> str:
    with casino().query(actor(), Permission.AUDIT) as sql:
        closed = closed_alerts(sql, query_number("before"), _CLOSED_PER_PAGE + 1)
    return render_template(
        "alerts/alerts.html",
        open_list=Markup(_open_list()),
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
    def command() -> str:
        answers.acknowledge(casino(), actor(), alert_id)
        return url_for(".alerts")

    return submit(command, "The alert is acknowledged.", alerts)


@blueprint.post("/<alert_id>/close")
def close(alert_id: str) -> ResponseReturnValue:
    def command() -> str:
        answers.close(casino(), actor(), alert_id, typed("note"))
        return url_for(".alerts")

    return submit(command, "The alert is closed.", alerts)


def _open_list() -> str:
    with casino().query(actor(), Permission.AUDIT) as sql:
        shown, count = open_alerts(sql, limit=_OPEN_SHOWN), count_open(sql)
    return render_template("alerts/open.html", alerts=shown, count=count)
