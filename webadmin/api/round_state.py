"""A round as a screen shows it, which is what most commands reply with."""

from marshmallow import fields

from domain.game.drawing import Place, Side
from domain.game.outcome import Winner
from domain.model.deal import Fate
from domain.model.round_state import Flag, Status
from domain.model.ruling import Action
from webadmin.api.replies import Money, Reply, Time
from webadmin.schemas.fields import Choice, Face, about, many


class CardState(Reply):
    face = Face(allow_none=True, metadata=about("Null while it is unread or concealed."))
    concealed = fields.Boolean()
    keyed = fields.Boolean()


class ExtraCard(Reply):
    face = Face(allow_none=True, metadata=about("Null unless it was burned."))
    ruled = Choice(Fate, allow_none=True)
    fate = Choice(Fate, allow_none=True)


class Score(Reply):
    total = fields.Integer()
    cards = fields.Integer()
    pair = fields.Boolean()
    natural = fields.Boolean()


class Outcome(Reply):
    winner = Choice(Winner)
    player = fields.Nested(Score)
    banker = fields.Nested(Score)


class SeatSlot(Reply):
    seat = fields.String()
    slot = fields.Integer(metadata=about("Tells apart the patrons who share a seat."))


class SpotStake(SeatSlot):
    kind = fields.String()
    stake = Money()


class BetState(SpotStake):
    label = fields.String()
    net = Money(allow_none=True, metadata=about("Null until the round closes."))
    commission = Money()
    working = fields.String(allow_none=True, metadata=about("How the net was reached."))
    entered_by = fields.List(fields.String(), metadata=about("Anybody but the round's dealers."))
    rolling = fields.Boolean(metadata=about("Its stake is in rolling chips."))


class StakeChange(SeatSlot):
    kind = fields.String()
    before = Money()
    after = Money()


class BetInDoubt(Reply):
    number = fields.Integer(metadata=about("A ruling names it in `stand` or in `strike`."))
    at = Time()
    by = fields.String(allow_none=True)
    changes = many(StakeChange)
    text = fields.String()


class SeatMoney(SeatSlot):
    take = Money()
    pay = Money(metadata=about("What to hand over: after commission, unless that is marked."))
    commission = Money()
    rolling = fields.Boolean(metadata=about("`take` is in rolling chips. `pay` never is."))


class Adjustment(SeatSlot):
    before = Money()
    after = Money()
    marked = Money(metadata=about("Commission that is left owing, and so not taken from `due`."))
    due = Money(metadata=about("In chips. Positive: pay the patron. Negative: collect."))
    rolling = Money(metadata=about("The part of `due` that is in rolling chips."))


class Stakes(fields.List[object]):
    """The domain keeps stakes by spot. JSON has no such keys."""

    def __init__(self) -> None:
        super().__init__(fields.Nested(SpotStake))

    def get_value(self, obj: object, attr: str, *args: object, **kwargs: object) -> list[object]:
        return [{**spot._asdict(), "stake": stake} for spot, stake in getattr(obj, attr).items()]


class Proposal(Reply):
    action = Choice(Action)
    reason = fields.String()
    cards = fields.Dict(Choice(Place), Face())
    stakes = Stakes()
    queued = fields.Integer(allow_none=True)
    burn_rest = fields.Boolean()
    stand = fields.List(fields.Integer())
    strike = fields.List(fields.Integer())


class Note(Reply):
    at = Time()
    by = fields.String(allow_none=True)
    text = fields.String()


class Review(Reply):
    at = Time()
    by = fields.String()


class Declined(Reply):
    at = Time()
    author = fields.String()
    by = fields.String()
    action = fields.String()
    reason = fields.String()


class Debt(SeatSlot):
    number = fields.Integer()
    amount = Money(metadata=about("Positive: pay the patron. Negative: collect."))
    is_stake = fields.Boolean(metadata=about("A void's stake: return it, and pay nothing."))
    rolling = fields.Boolean(metadata=about("It is in rolling chips."))
    since = Time()
    cleared_at = Time(allow_none=True)
    cleared_by = fields.String(allow_none=True)
    asked_by = fields.String(allow_none=True, metadata=about("Set if it was written off."))
    reason = fields.String(allow_none=True, metadata=about("Why it was written off."))


class TerminalTotals(Reply):
    bets = fields.Integer()
    staked = Money()
    net = Money(allow_none=True, metadata=about("The patrons'. Null until the round closes."))


class RoundState(Reply):
    id = fields.String()
    table = fields.String()
    shoe = fields.Integer()
    number = fields.Integer()
    status = Choice(Status)
    opened_at = Time()
    closed_at = Time(allow_none=True)
    dealer = fields.String(allow_none=True)
    currency = fields.String(attribute="currency.code")
    takes_bets = fields.Boolean()
    betting_closes_at = Time(allow_none=True, metadata=about("If the table has a countdown."))
    cards = fields.Dict(
        Choice(Place), fields.Nested(CardState), metadata=about("By place: P1, B1, P2, B2, P3, B3.")
    )
    totals = fields.Dict(Choice(Side), fields.Integer(allow_none=True), metadata=about("By side."))
    decisions = fields.List(fields.String(), metadata=about("Who draws, and why."))
    outcome = fields.Nested(Outcome, allow_none=True)
    unplaced = many(CardState, metadata=about("Cards that wait for a supervisor to place them."))
    extras = many(ExtraCard)
    flags = fields.List(Choice(Flag))
    holds = fields.List(fields.String(), metadata=about("Why it is held."))
    bets = many(BetState)
    bets_in_doubt = many(BetInDoubt, metadata=about("They may have come after the first card."))
    staked = Money()
    terminals = fields.Nested(TerminalTotals, metadata=about("No other field includes their bets."))
    seats = many(SeatMoney, metadata=about("Empty until it is settled."))
    adjustments = many(Adjustment, metadata=about("What the latest correction changed."))
    revision = fields.Integer(metadata=about("A ruling names the revision that its author saw."))
    actions = fields.List(Choice(Action), metadata=about("The rulings that fit."))
    proposed_by = fields.String(allow_none=True)
    proposal = fields.Nested(Proposal, allow_none=True)
    notes = many(Note)
    reviewed_by = fields.String(allow_none=True, metadata=about("The latest of `reviews`."))
    reviews = many(Review)
    declined = fields.Nested(Declined, allow_none=True, metadata=about("The latest proposal."))
    debts = many(Debt, metadata=about("What its rulings left to pay or collect."))
    can_reopen_betting = fields.Boolean()
