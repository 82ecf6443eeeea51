"""The tray: counts, buy-ins and marked commission."""

from marshmallow import Schema, fields

from domain.application.access import Actor, Permission
from domain.application.money import buy_ins as buy_ins_
from domain.application.money import commission as commission_
from domain.application.money import counts as counts_
from domain.errors import BadValue
from domain.model.ledger import LEDGER
from domain.model.table import Table
from domain.model.tray import Purpose
from domain.views.directory import get_by_name
from domain.views.money.trays import (
    BuyInView,
    CountView,
    TrayView,
    buy_in,
    buy_ins,
    counts,
    tray_view,
)
from webadmin.api.callers import Approvable, Call
from webadmin.api.chips import ChairName, GivenChips, Stacks, chair, given_chips
from webadmin.api.routes import Routes
from webadmin.api.slips import Slip, Voiding
from webadmin.api.values import (
    Money,
    Reply,
    Stake,
    Text,
    Time,
    about,
    choice,
    listing,
    many,
    page_size,
    position,
    whole,
)

routes = Routes("trays", "A tray's life is a run of periods, each ended by a count.")


class Counting(GivenChips, Approvable):
    purpose = choice(Purpose, required=True)
    period = whole(0, 10**9, required=True, metadata=about("The tray's, as the signers saw it."))


class Purchase(ChairName):
    key = Text(80, required=True, metadata=about("New for each request, the same for its retries."))
    amount = Stake(required=True)


class Collection(ChairName):
    amount = Stake(required=True, metadata=about("All that is owed, as the caller saw it."))


class Waiver(Collection, Voiding):
    pass


class CountQuery(Schema):
    before = position(load_default=None, metadata=about("The last `period` of the page before."))
    limit = page_size()


class BuyInQuery(Schema):
    period = position(load_default=None, metadata=about("Without it, the present one."))


_Flows = Reply.from_dict({m.figure: Money(attribute=f"flows.{m.figure}") for m in LEDGER.values()})


class Period(_Flows):  # type: ignore[valid-type, misc]
    period = fields.Integer()
    opener = Money(allow_none=True, metadata=about("Null if the tray had never been counted."))
    win = Money(metadata=about("The house's, by settled bets, with all commission."))
    waived = Money()
    more_owed = Money(metadata=about("The rise in marked commission that is still owed."))


class CommissionOwed(Reply):
    seat = fields.String()
    slot = fields.Integer()
    amount = Money()


class Tray(Period):
    is_open = fields.Boolean()
    is_closed = fields.Boolean(metadata=about("A tray that was never counted is neither."))
    since = Time(allow_none=True)
    opening_chips = Stacks()
    expected = Money(allow_none=True)
    commission_owed = many(CommissionOwed, attribute="marks")
    pending_slips = many(Slip)


class Count(Period):
    table = fields.String()
    gaming_day = fields.Date()
    since = Time()
    at = Time()
    purpose = choice(Purpose)
    dealer = fields.String()
    supervisor = fields.String()
    chips = Stacks()
    closer = Money()
    counted_win = Money(allow_none=True)
    variance = Money(metadata=about("Negative: the tray is short."))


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


@routes.get("/tables/<name>/tray", Permission.VIEW, Tray)
def get_tray(call: Call, name: str) -> TrayView:
    """What the tray should hold now, and how that is reached."""
    with call.casino.read(call.actor, Permission.VIEW) as cache:
        return tray_view(cache, get_by_name(cache, Table, name))


@routes.get("/tables/<name>/counts", Permission.VIEW, listing("counts", Count), CountQuery)
def list_counts(call: Call, name: str) -> dict[str, object]:
    """Newest first."""
    with call.casino.read(call.actor, Permission.VIEW) as cache:
        table = get_by_name(cache, Table, name).name
        return {"counts": counts(cache.sql, table, call["before"], call["limit"])}


@routes.post("/tables/<name>/counts", Permission.DEAL, Count, Counting)
def count_tray(call: Call, name: str) -> CountView:
    """Open, count or close. The caller and the `approver` are the dealer and a supervisor.

    An opening without chips takes over the closing count.
    """
    count = call["purpose"], given_chips(call), call["period"]
    counts_.count(call.casino, call.actor, name, *count, _second_person(call))
    with call.casino.read(call.actor, Permission.VIEW) as cache:
        ended = max(1, call["period"])
        return counts(cache.sql, get_by_name(cache, Table, name).name, ended + 1, 1)[0]


@routes.get("/tables/<name>/buy-ins", Permission.VIEW, listing("buy_ins", BuyIn), BuyInQuery)
def list_buy_ins(call: Call, name: str) -> dict[str, object]:
    """The buy-ins of one period, newest first."""
    with call.casino.read(call.actor, Permission.VIEW) as cache:
        table = get_by_name(cache, Table, name)
        return {"buy_ins": buy_ins(cache.sql, table.name, call["period"] or table.tray)}


@routes.post("/tables/<name>/buy-ins", Permission.DEAL, BuyIn, Purchase)
def take_buy_in(call: Call, name: str) -> BuyInView:
    """Change cash for chips. An empty seat gets an anonymous patron."""
    purchase = chair(call), call["amount"], call["key"]
    return _buy_in(call, buy_ins_.buy_in(call.casino, call.actor, name, *purchase))


@routes.post("/buy-ins/<buy_in_id>/void", Permission.DEAL, BuyIn, Voiding)
def void_buy_in(call: Call, buy_in_id: str) -> BuyInView:
    """Void a buy-in, until the tray's next count. It takes an `approver`."""
    buy_ins_.void_buy_in(call.casino, call.actor, buy_in_id, call["reason"], _second_person(call))
    return _buy_in(call, buy_in_id)


@routes.post("/tables/<name>/commission/collect", Permission.DEAL, Tray, Collection)
def collect_commission(call: Call, name: str) -> TrayView:
    """Collect what one patron owes."""
    commission_.collect_commission(call.casino, call.actor, name, chair(call), call["amount"])
    return get_tray(call, name)


@routes.post("/tables/<name>/commission/waive", Permission.DEAL, Tray, Waiver)
def waive_commission(call: Call, name: str) -> TrayView:
    """Waive what one patron owes. The caller, or else the `approver`, is a supervisor."""
    waiver = chair(call), call["amount"], call["reason"]
    commission_.waive_commission(call.casino, call.approver() or call.actor, name, *waiver)
    return get_tray(call, name)


def _second_person(call: Call) -> Actor:
    if approver := call.approver():
        return approver
    raise BadValue("This takes two people: give the other's credentials.", "approver")


def _buy_in(call: Call, identity: str) -> BuyInView:
    with call.casino.query(call.actor, Permission.VIEW) as sql:
        return buy_in(sql, identity)
