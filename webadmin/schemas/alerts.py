"""Asking for alerts, and closing them."""

from collections.abc import Mapping

from marshmallow import fields, validate

from domain.application.alerts.answers import MOST_AT_ONCE
from domain.model.alert import AlertKind, Severity
from webadmin.schemas.fields import Choice, Days, Request, Text, Values, about, page_size, position


class AlertFilters(Days):
    pit = Text(40, load_default=None, metadata=about("At its tables, or at no table."))
    table = Text(40, load_default=None)
    kind = Choice(AlertKind, load_default=None)
    severity = Choice(Severity, load_default=None)


class ClosedAlertQuery(AlertFilters):
    before = position("The last `position` of the page before.")
    limit = page_size()


class OpenAlertQuery(ClosedAlertQuery):
    limit = page_size(200)


class Closing(Request):
    note = Text(400, required=True)


class ClosingMany(Closing):
    alerts = fields.List(
        Text(40), required=True, validate=validate.Length(1, MOST_AT_ONCE), metadata=about("Ids.")
    )


class ClosingTicked(Closing):
    def read_form(self, form: Mapping[str, str]) -> Values:
        return {"alerts": [n.removeprefix("alert-") for n in form if n.startswith("alert-")]}
