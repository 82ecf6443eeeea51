"""Alerts."""

from marshmallow import fields

from domain.application import alerts
from domain.application.alerts import queries
from domain.model.alert import AlertKind
from webadmin.api.replies import Reply, Time, listing
from webadmin.api.routes import Routes
from webadmin.schemas.alerts import ClosedAlertQuery, Closing, OpenAlertQuery
from webadmin.schemas.fields import Choice, about

routes = Routes("alerts", "What needs a person.")


class Alert(Reply):
    id = fields.String()
    position = fields.Integer(metadata=about("Its place in the log."))
    kind = Choice(AlertKind)
    table = fields.String(allow_none=True)
    round_id = fields.String(allow_none=True)
    finding = fields.String(allow_none=True, metadata=about("The id of the finding behind it."))
    raised_at = Time()
    text = fields.String()
    acknowledged_by = fields.String(allow_none=True)
    closed_by = fields.String(allow_none=True)
    closing_note = fields.String(allow_none=True)
    awaits_ruling = fields.Boolean(metadata=about("If so, only a ruling or a refusal closes it."))
    update = fields.String(allow_none=True, metadata=about("What has overtaken an open alert."))


AlertList = listing("alerts", Alert)


routes.get("/alerts", queries.still_open, AlertList, OpenAlertQuery).direct(
    "list_open_alerts", "The open alerts, newest first."
)
routes.get("/alerts/closed", queries.closed, AlertList, ClosedAlertQuery).direct(
    "list_closed_alerts", "The closed alerts, newest first."
)
routes.post("/alerts/<alert_id>/acknowledge", alerts.acknowledge).direct(
    "acknowledge_alert", "Say that somebody is seeing to it."
)
routes.post("/alerts/<alert_id>/close", alerts.close, takes=Closing).direct(
    "close_alert",
    "Close an alert with a note. That of a held round or a waiting proposal cannot be.",
)
