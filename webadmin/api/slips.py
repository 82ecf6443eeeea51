"""Fills and credits."""

from marshmallow import Schema, fields, validate

from domain.application.access import Permission
from domain.application.money import slips as slips_
from domain.model.ledger import SLIP_FLOWS
from domain.model.slip import SlipStatus
from domain.model.tray import Flow
from domain.views.money.slips import SlipFilter, SlipView, slip_view, slips
from webadmin.api.callers import Approvable, Call
from webadmin.api.chips import GivenChips, Stacks, given_chips
from webadmin.api.routes import Routes
from webadmin.api.values import (
    Money,
    Reply,
    Text,
    Time,
    about,
    choice,
    listing,
    page_size,
    position,
)

routes = Routes("slips", "Chips from the cage (a fill) and to it (a credit), numbered gaplessly.")
_KINDS = [flow.value for flow in SLIP_FLOWS]


class SlipRequest(GivenChips):
    key = Text(80, required=True, metadata=about("New for each request, the same for its retries."))
    kind = fields.String(required=True, validate=validate.OneOf(_KINDS))


class Voiding(Approvable):
    reason = Text(300, required=True)


class SlipQuery(Schema):
    table = Text(40, load_default=None)
    day = fields.Date(load_default=None, metadata=about("The gaming day on which the chips moved."))
    status = choice(SlipStatus, load_default=None)
    before = position(load_default=None, metadata=about("The last `number` of the page before."))
    limit = page_size()


class Slip(Reply):
    number = fields.Integer()
    table = fields.String()
    kind = fields.String(validate=validate.OneOf(_KINDS))
    chips = Stacks()
    amount = Money()
    status = choice(SlipStatus)
    requested_by = fields.String()
    requested_at = Time()
    confirmed_by = fields.String(allow_none=True)
    confirmed_at = Time(allow_none=True)
    gaming_day = fields.Date(allow_none=True)
    voided_by = fields.String(allow_none=True)
    voided_at = Time(allow_none=True)
    void_reason = fields.String(allow_none=True)


@routes.get("/slips", Permission.VIEW, listing("slips", Slip), SlipQuery)
def list_slips(call: Call) -> dict[str, object]:
    """Newest first."""
    wanted = SlipFilter(call["table"], call["day"], call["status"])
    with call.casino.query(call.actor, Permission.VIEW) as sql:
        return {"slips": slips(sql, wanted, call["before"], call["limit"])}


@routes.get("/slips/<int:number>", Permission.VIEW, Slip)
def get_slip(call: Call, number: int) -> SlipView:
    """One slip."""
    with call.casino.read(call.actor, Permission.VIEW) as cache:
        return slip_view(cache, number)


@routes.post("/tables/<name>/slips", Permission.DEAL, Slip, SlipRequest)
def request_slip(call: Call, name: str) -> SlipView:
    """Request a fill or a credit. The tray changes only when somebody else confirms it."""
    slip = Flow(call["kind"]), given_chips(call) or {}, call["key"]
    return get_slip(call, slips_.request_slip(call.casino, call.actor, name, *slip))


@routes.post("/slips/<int:number>/confirm", Permission.DEAL, Slip, Approvable)
def confirm_slip(call: Call, number: int) -> SlipView:
    """Say that the chips have moved. With an `approver`, it is they who confirm."""
    slips_.confirm_slip(call.casino, call.approver() or call.actor, number)
    return get_slip(call, number)


@routes.post("/slips/<int:number>/void", Permission.DEAL, Slip, Voiding)
def void_slip(call: Call, number: int) -> SlipView:
    """A supervisor voids a slip. Once it is confirmed, that takes a caller and an `approver`."""
    slips_.void_slip(call.casino, call.actor, number, call["reason"], call.approver())
    return get_slip(call, number)
