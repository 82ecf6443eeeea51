"""Fills and credits."""

from typing import Any

from marshmallow import fields

from domain.application.money import queries, slips
from domain.application.two_people import by_approver
from domain.model.ledger import SLIP_FLOWS
from domain.model.slip import SlipStatus
from domain.model.tray import stacks_of
from domain.views.money.slips import SlipView
from webadmin.api.replies import Money, Reply, Time, listing
from webadmin.api.routes import Routes
from webadmin.schemas.fields import Choice, Values, about
from webadmin.schemas.money import SlipQuery, SlipRequest, Voiding, slip_filter
from webadmin.schemas.staff import Approvable
from webadmin.site.approvers import approver
from webadmin.site.context import run

routes = Routes("slips", "Chips from the cage (a fill) and to it (a credit), numbered gaplessly.")


class Stack(Reply):
    denomination = Money(metadata=about("Small change is counted in single minor units."))
    count = fields.Integer()


class Stacks(fields.List[Any]):
    def __init__(self) -> None:
        super().__init__(fields.Nested(Stack))

    def _serialize(self, value: Any, *args: Any, **kwargs: Any) -> list[Any] | None:
        return super()._serialize(stacks_of(value), *args, **kwargs)


class Slip(Reply):
    number = fields.Integer()
    table = fields.String()
    kind = Choice(SLIP_FLOWS)
    chips = Stacks()
    rolling_chips = Stacks()
    amount = Money()
    status = Choice(SlipStatus)
    requested_by = fields.String()
    requested_at = Time()
    cage_signed_by = fields.String(allow_none=True)
    cage_signed_at = Time(allow_none=True)
    confirmed_by = fields.String(allow_none=True)
    confirmed_at = Time(allow_none=True)
    gaming_day = fields.Date(allow_none=True)
    voided_by = fields.String(allow_none=True)
    voided_at = Time(allow_none=True)
    void_reason = fields.String(allow_none=True)


@routes.get("/slips", queries.slips, listing("slips", Slip), SlipQuery)
def list_slips(given: Values) -> dict[str, object]:
    """Newest first."""
    wanted = slip_filter(given)
    return {"slips": run(queries.slips, wanted, given["before"], given["limit"])}


@routes.get("/slips/<int:number>", queries.slip, Slip)
def get_slip(number: int) -> SlipView:
    """One slip."""
    return run(queries.slip, number)[0]


@routes.post("/tables/<name>/slips", slips.request_slip, Slip, SlipRequest)
def request_slip(given: Values, name: str) -> SlipView:
    """Request a fill or a credit. The tray changes only when somebody else confirms it."""
    slip = given["kind"], given["chips"] or {}, given["key"], given["rolling"]
    return get_slip(run(slips.request_slip, name, *slip))


@routes.post("/slips/<int:number>/cage", slips.sign_slip_for_cage, Slip)
def sign_slip_for_cage(number: int) -> SlipView:
    """A cashier says that the cage has handed the chips out, or has them."""
    run(slips.sign_slip_for_cage, number)
    return get_slip(number)


@routes.post("/slips/<int:number>/confirm", by_approver, Slip, Approvable)
def confirm_slip(given: Values, number: int) -> SlipView:
    """Say that the chips have moved. With an `approver`, it is they who confirm."""
    run(by_approver, approver(given), slips.confirm_slip, number)
    return get_slip(number)


@routes.post("/slips/<int:number>/void", slips.void_slip, Slip, Voiding)
def void_slip(given: Values, number: int) -> SlipView:
    """A supervisor voids a slip. Once it is confirmed, that takes a caller and an `approver`."""
    run(slips.void_slip, number, given["reason"], approver(given))
    return get_slip(number)
