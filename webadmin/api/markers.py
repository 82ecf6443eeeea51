"""Markers. One is issued as a buy-in, with a `tender`."""

from marshmallow import fields

from domain.application.money import markers, queries
from domain.application.two_people import by_approver
from domain.model.marker import MarkerStatus, Tender
from domain.views.money.markers import MarkerView
from webadmin.api.replies import Money, Reply, Time, listing
from webadmin.api.routes import Routes
from webadmin.schemas import money as schemas
from webadmin.schemas.fields import Choice, Values, about, many
from webadmin.site.approvers import approver, second_person
from webadmin.site.context import run

routes = Routes("markers", "Chips against a signature. To issue one, give a buy-in a `tender`.")


class MarkerRepayment(Reply):
    number = fields.Integer()
    at = Time()
    by = fields.String()
    amount = Money()
    void_reason = fields.String(allow_none=True)


class Marker(Reply):
    number = fields.Integer()
    tender = Choice(Tender)
    status = Choice(MarkerStatus)
    table = fields.String()
    seat = fields.String()
    slot = fields.Integer()
    patron = fields.String()
    amount = Money()
    outstanding = Money(metadata=about("At the table."))
    gaming_day = fields.Date()
    issued_at = Time()
    dealer = fields.String()
    approved_by = fields.String()
    repayments = many(MarkerRepayment)
    transferred = Money(allow_none=True)
    transferred_by = fields.String(allow_none=True)
    transferred_at = Time(allow_none=True)
    received_by = fields.String(allow_none=True, metadata=about("The cashier who signed for it."))
    voided_by = fields.String(allow_none=True)
    void_reason = fields.String(allow_none=True)


@routes.get("/markers", queries.markers, listing("markers", Marker), schemas.MarkerQuery)
def list_markers(given: Values) -> list[MarkerView]:
    """Newest first."""
    return run(queries.markers, schemas.marker_filter(given), given["before"], given["limit"])


routes.get("/markers/<int:number>", queries.marker, Marker).direct("get_marker", "One marker.")
routes.post("/markers/<int:number>/cage", markers.receive_marker, Marker).direct(
    "receive_marker", "A cashier signs for a marker that was transferred.", then=queries.marker
)


@routes.post("/markers/<int:number>/repayments", markers.repay_marker, Marker, schemas.Repayment)
def repay_marker(given: Values, number: int) -> MarkerView:
    """Take cash chips for all of it, or a part."""
    run(markers.repay_marker, number, given["amount"], given["key"], given["outstanding"])
    return run(queries.marker, number)


@routes.post("/markers/<int:number>/transfer", by_approver, Marker, schemas.Outstanding)
def transfer_marker(given: Values, number: int) -> MarkerView:
    """Send what is left to the cage. The caller, or else the `approver`, is a supervisor."""
    run(by_approver, approver(given), markers.transfer_marker, number, given["outstanding"])
    return run(queries.marker, number)


@routes.post("/markers/<int:number>/void", markers.void_marker, Marker, schemas.Voiding)
def void_marker(given: Values, number: int) -> MarkerView:
    """Void it, until the tray's next count. It takes an `approver`."""
    run(markers.void_marker, number, given["reason"], second_person(given))
    return run(queries.marker, number)


@routes.post(
    "/markers/<int:number>/repayments/<int:repayment>/void",
    markers.void_repayment,
    Marker,
    schemas.Voiding,
)
def void_repayment(given: Values, number: int, repayment: int) -> MarkerView:
    """Void a repayment, until the tray's next count. It takes an `approver`."""
    run(markers.void_repayment, number, repayment, given["reason"], second_person(given))
    return run(queries.marker, number)
