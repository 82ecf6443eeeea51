"""Alerts."""

from marshmallow import Schema, fields

from domain.application import alerts
from domain.application.access import Permission
from domain.model.alert import AlertKind
from domain.model.table import Table
from domain.views.alerts import as_they_stand, closed_alerts, open_alerts
from domain.views.directory import get_by_name
from webadmin.api.callers import Call
from webadmin.api.routes import Routes
from webadmin.api.values import Reply, Text, Time, about, choice, listing, page_size, position

routes = Routes("alerts", "What needs a person.")


class OpenAlertQuery(Schema):
    table = Text(40, load_default=None)
    before = position(load_default=None, metadata=about("The last `position` of the page before."))
    limit = page_size(200)


class ClosedAlertQuery(Schema):
    before = position(load_default=None, metadata=about("The last `position` of the page before."))
    limit = page_size()


class Closing(Schema):
    note = Text(400, required=True)


class Alert(Reply):
    id = fields.String()
    position = fields.Integer(metadata=about("Its place in the log."))
    kind = choice(AlertKind)
    table = fields.String(allow_none=True)
    round_id = fields.String(allow_none=True)
    raised_at = Time()
    text = fields.String()
    acknowledged_by = fields.String(allow_none=True)
    closed_by = fields.String(allow_none=True)
    closing_note = fields.String(allow_none=True)
    awaits_ruling = fields.Boolean(metadata=about("If so, only a ruling or a refusal closes it."))
    update = fields.String(allow_none=True, metadata=about("What has overtaken an open alert."))


AlertList = listing("alerts", Alert)


@routes.get("/alerts", Permission.AUDIT, AlertList, OpenAlertQuery)
def list_open_alerts(call: Call) -> dict[str, object]:
    """The open alerts, newest first."""
    with call.casino.read(call.actor, Permission.AUDIT) as cache:
        table = get_by_name(cache, Table, call["table"]).name if call["table"] else None
        found = open_alerts(cache.sql, table, call["limit"], call["before"])
        return {"alerts": as_they_stand(cache, found)}


@routes.get("/alerts/closed", Permission.AUDIT, AlertList, ClosedAlertQuery)
def list_closed_alerts(call: Call) -> dict[str, object]:
    """The closed alerts, newest first."""
    with call.casino.query(call.actor, Permission.AUDIT) as sql:
        return {"alerts": closed_alerts(sql, call["before"], call["limit"])}


@routes.post("/alerts/<alert_id>/acknowledge", Permission.SUPERVISE)
def acknowledge_alert(call: Call, alert_id: str) -> None:
    """Say that somebody is seeing to it."""
    alerts.acknowledge(call.casino, call.actor, alert_id)


@routes.post("/alerts/<alert_id>/close", Permission.SUPERVISE, takes=Closing)
def close_alert(call: Call, alert_id: str) -> None:
    """Close an alert with a note. That of a held round or a waiting proposal cannot be."""
    alerts.close(call.casino, call.actor, alert_id, call["note"])
