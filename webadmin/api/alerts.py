"""Alerts."""

from marshmallow import fields

from domain.application import alerts
from domain.application.alerts import queries
from domain.model.alert import AlertKind, Severity
from domain.views.alerts import AlertFilter, AlertView
from webadmin.api.replies import Reply, Time, listing
from webadmin.api.routes import Routes
from webadmin.schemas.alerts import ClosedAlertQuery, Closing, ClosingMany, OpenAlertQuery
from webadmin.schemas.fields import Choice, Values, about
from webadmin.site.context import run

routes = Routes("alerts", "What needs a person.")


class Alert(Reply):
    id = fields.String()
    position = fields.Integer(metadata=about("Its place in the log."))
    kind = Choice(AlertKind)
    severity = Choice(Severity, metadata=about("`urgent` needs somebody now."))
    table = fields.String(allow_none=True)
    round_id = fields.String(allow_none=True)
    finding = fields.String(allow_none=True, metadata=about("The id of the finding behind it."))
    patron_id = fields.String(
        attribute="patron.id",
        dump_default=None,
        allow_none=True,
        metadata=about("Of an alert about one patron's status or cash."),
    )
    raised_at = Time()
    text = fields.String()
    acknowledged_by = fields.String(allow_none=True)
    closed_by = fields.String(allow_none=True)
    closing_note = fields.String(allow_none=True)
    awaits_ruling = fields.Boolean(metadata=about("If so, only a ruling or a refusal closes it."))
    update = fields.String(allow_none=True, metadata=about("What has overtaken an open alert."))


class ClosedAlerts(Reply):
    closed = fields.List(fields.String())
    closed_already = fields.List(fields.String())
    awaiting_ruling = fields.List(fields.String(), metadata=about("These stay open."))


AlertList = listing("alerts", Alert)


@routes.get("/alerts", queries.still_open, AlertList, OpenAlertQuery)
def list_open_alerts(given: Values) -> dict[str, list[AlertView]]:
    """The open alerts, newest first."""
    before, limit = given.pop("before"), given.pop("limit")
    return {"alerts": run(queries.still_open, AlertFilter(**given), before, limit)}


@routes.get("/alerts/closed", queries.closed, AlertList, ClosedAlertQuery)
def list_closed_alerts(given: Values) -> dict[str, list[AlertView]]:
    """The closed alerts, newest first."""
    before, limit = given.pop("before"), given.pop("limit")
    return {"alerts": run(queries.closed, before, limit, AlertFilter(**given))}


@routes.post("/alerts/close", alerts.close_many, ClosedAlerts, ClosingMany)
def close_alerts(given: Values) -> dict[str, list[str]]:
    """Close these alerts with one note. If any is unknown or not the caller's, none is closed."""
    return run(alerts.close_many, **given)._asdict()


routes.post("/alerts/<alert_id>/acknowledge", alerts.acknowledge).direct(
    "acknowledge_alert", "Say that somebody is seeing to it."
)
routes.post("/alerts/<alert_id>/close", alerts.close, takes=Closing).direct(
    "close_alert",
    "Close an alert with a note. That of a held round or a waiting proposal cannot be.",
)
