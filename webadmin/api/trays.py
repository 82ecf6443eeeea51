"""The tray: counts, buy-ins and marked commission."""

from marshmallow import fields

from domain.application.money import buy_ins, commission, counts, markers, queries
from domain.application.patrons import programmes
from domain.application.two_people import by_approver
from domain.model import buy_in, marker
from domain.model.ledger import LEDGER, Flow
from domain.model.marker import Tender
from domain.model.tray import Purpose
from domain.views.money.trays import CountView, EntryView, TrayView
from webadmin.api.markers import Marker
from webadmin.api.replies import Money, Reply, Time, listing
from webadmin.api.routes import Routes
from webadmin.api.slips import Slip, Stacks
from webadmin.schemas import money as schemas
from webadmin.schemas.fields import Choice, Values, about, many
from webadmin.site.approvers import approver, second_person
from webadmin.site.context import run

routes = Routes("trays", "A tray's life is a run of periods, each ended by a count.")


_Flows = Reply.from_dict({m.figure: Money(attribute=f"flows.{m.figure}") for m in LEDGER.values()})


class Period(_Flows):  # type: ignore[valid-type, misc]
    period = fields.Integer()
    opener = Money(allow_none=True, metadata=about("Null if the tray had never been counted."))
    keyed = fields.Boolean(metadata=about("If not, every figure that needs bets is null."))
    win = Money(allow_none=True, metadata=about("The house's, by bets, with all commission."))
    waived = Money(allow_none=True)
    more_owed = Money(allow_none=True, metadata=about("The rise in commission still owed."))


class CommissionOwed(Reply):
    seat = fields.String()
    slot = fields.Integer()
    amount = Money()


class OnProgramme(Reply):
    seat = fields.String()
    slot = fields.Integer()
    name = fields.String()
    rate = fields.String(metadata=about("The rebate, in percent."))


class Tray(Period):
    is_open = fields.Boolean()
    is_closed = fields.Boolean(metadata=about("A tray that was never counted is neither."))
    since = Time(allow_none=True)
    opening_chips = Stacks()
    opening_rolling_chips = Stacks()
    blind = fields.Boolean(metadata=about("If so, `win` and `expected` are withheld."))
    expected = Money(allow_none=True)
    rolling_expected = Money(allow_none=True, metadata=about("The part that is in rolling chips."))
    markers = many(Marker, metadata=about("Those that are outstanding."))
    programmes = many(OnProgramme, attribute="on_programmes")
    commission_owed = many(CommissionOwed, attribute="marks")
    pending_slips = many(Slip)


class Count(Period):
    table = fields.String()
    gaming_day = fields.Date()
    since = Time()
    at = Time()
    purpose = Choice(Purpose)
    dealer = fields.String()
    supervisor = fields.String()
    chips = Stacks()
    rolling_chips = Stacks()
    shift = fields.String(metadata=about("Empty if the house names none."))
    closer = Money()
    counted_win = Money(allow_none=True)
    hold = fields.String(allow_none=True, metadata=about("Counted win over drop, as a decimal."))
    variance = Money(allow_none=True, metadata=about("Negative: the tray is short."))
    rolling_variance = Money(allow_none=True, metadata=about("The part that is in rolling chips."))


class BuyIn(Reply):
    id = fields.String()
    table = fields.String()
    period = fields.Integer()
    gaming_day = fields.Date()
    at = Time()
    dealer = fields.String()
    seat = fields.String()
    slot = fields.Integer()
    patron = fields.String()
    amount = Money()
    void_reason = fields.String(allow_none=True)
    marker = fields.Integer(allow_none=True, metadata=about("Its number. Null for cash."))


routes.get("/tables/<name>/tray", queries.tray, Tray).direct(
    "get_tray", "What the tray should hold now, and how that is reached."
)
routes.get(
    "/tables/<name>/counts", queries.counts, listing("counts", Count), schemas.CountQuery
).direct("list_counts", "Newest first.")


@routes.post("/tables/<name>/counts", counts.count, Count, schemas.Counting)
def count_tray(given: Values, name: str) -> CountView:
    """Open, count or close. The caller and the `approver` are the dealer and a supervisor.

    An opening without chips takes over the closing count.
    """
    period = given["period"]
    counted = given["purpose"], given["chips"], period
    run(counts.count, name, *counted, second_person(given), given["rolling"])
    return run(queries.count, name, max(1, period))


@routes.get(
    "/tables/<name>/buy-ins", queries.entries, listing("buy_ins", BuyIn), schemas.BuyInQuery
)
def list_buy_ins(given: Values, name: str) -> list[EntryView]:
    """The cash buy-ins of one period, newest first."""
    return run(queries.entries, name, Flow.DROP, given["period"])


@routes.post("/tables/<name>/buy-ins", buy_ins.buy_in, BuyIn, schemas.Purchase)
def take_buy_in(given: Values, name: str) -> EntryView:
    """Change cash for chips, or issue a marker. Cash at an empty seat seats an anonymous patron."""
    purchase = name, given["chair"], given["amount"], given["key"]
    if given["tender"] is Tender.CASH:
        return run(queries.entry, buy_in.BuyIn, run(buy_ins.buy_in, *purchase))
    signed = given["tender"], second_person(given), given["patron"]
    number = run(markers.issue_marker, *purchase, *signed)
    return run(queries.entry, marker.Marker, str(marker.Marker.id_of(number)))


@routes.post("/buy-ins/<buy_in_id>/void", buy_ins.void_buy_in, BuyIn, schemas.Voiding)
def void_buy_in(given: Values, buy_in_id: str) -> EntryView:
    """Void a buy-in, until the tray's next count. It takes an `approver`."""
    run(buy_ins.void_buy_in, buy_in_id, given["reason"], second_person(given))
    return run(queries.entry, buy_in.BuyIn, buy_in_id)


routes.post(
    "/tables/<name>/commission/collect", commission.collect_commission, Tray, schemas.Collection
).direct("collect_commission", "Collect what one patron owes.", then=queries.tray)


@routes.post("/tables/<name>/commission/waive", by_approver, Tray, schemas.Waiver)
def waive_commission(given: Values, name: str) -> TrayView:
    """Waive what one patron owes. The caller, or else the `approver`, is a supervisor."""
    waiver = given["chair"], given["amount"], given["reason"]
    run(by_approver, approver(given), commission.waive_commission, name, *waiver)
    return run(queries.tray, name)


@routes.post("/tables/<name>/programmes/join", by_approver, Tray, schemas.Joining)
def join_programme(given: Values, name: str) -> TrayView:
    """Put a patron on a rolling programme. The caller, or else the `approver`, is a supervisor."""
    terms = given["chair"], given["programme"], given["patron"]
    run(by_approver, approver(given), programmes.join_programme, name, *terms)
    return run(queries.tray, name)


routes.post(
    "/tables/<name>/programmes/leave", programmes.leave_programme, Tray, schemas.ChairName
).direct("leave_programme", "A patron goes back to cash chips.", then=queries.tray)
