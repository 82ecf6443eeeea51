"""A table as its console sees it."""

from typing import Any

from marshmallow import fields

from domain.game.drawing import Place
from domain.game.outcome import Winner
from domain.model.situation import LinkState
from domain.views.tables.prompt import Step
from webadmin.api.replies import Money, Reply
from webadmin.api.round_state import RoundState
from webadmin.schemas.fields import Choice, Face, about, many
from webadmin.site.context import casino


class RulesAmount(Money):
    """Rules state their amounts in the currency's major unit."""

    def _serialize(self, value: Any, *args: Any, **kwargs: Any) -> str | None:
        return super()._serialize(None if value is None else casino().currency.minor(value))


class Offer(Reply):
    odds = fields.Dict(
        fields.String(),
        fields.Decimal(as_string=True, metadata={"type": "string"}),
        metadata=about("Net odds, to one, for each way to win."),
    )
    minimum = RulesAmount()
    maximum = RulesAmount()
    cap = RulesAmount(allow_none=True, metadata=about("On all of a round's stakes on this bet."))


class Rules(Reply):
    name = fields.String()
    decks = fields.Integer()
    seats = fields.List(fields.String())
    chips = fields.List(RulesAmount())
    commission_percent = fields.Decimal(as_string=True, metadata={"type": "string"})
    conceals = fields.Boolean(metadata=about("Whether faces are withheld until they are turned."))
    max_gap = RulesAmount(allow_none=True, metadata=about("Between Player and Banker money."))
    bets = fields.Dict(fields.String(), fields.Nested(Offer), metadata=about("By kind of bet."))


class Result(Reply):
    winner = Choice(Winner)
    player_pair = fields.Boolean()
    banker_pair = fields.Boolean()


class ShoeState(Reply):
    number = fields.Integer()
    batch = fields.String(allow_none=True)
    start_recorded = fields.Boolean(metadata=about("If not, `cards_left` is an upper bound."))
    cards_in_all = fields.Integer()
    cards_left = fields.Integer()
    burned = fields.Integer()
    burning = fields.Boolean()
    turned_card = Face(allow_none=True)
    rounds = fields.Integer()
    cut_card_out = fields.Boolean()
    is_finished = fields.Boolean(metadata=about("The latest round is the last."))
    results = many(Result)


class Link(Reply):
    state = Choice(LinkState)
    text = fields.String()


class Prompt(Reply):
    step = Choice(Step)
    text = fields.String()
    reason = fields.String()
    place = Choice(Place, allow_none=True, metadata=about("Where the next card goes."))


class TableSummary(Reply):
    name = fields.String()
    in_use = fields.Boolean(attribute="settings.in_use")
    keyed = fields.Boolean(attribute="settings.keyed", metadata=about("Whether its bets are."))
    pit = fields.String(attribute="settings.pit", metadata=about("Empty if it is in none."))
    preset = fields.String(attribute="limits.preset", allow_none=True)
    seats_taken = fields.Integer()
    dealer = fields.String(allow_none=True)
    manual_entry = fields.Boolean()
    link = fields.Nested(Link)
    prompt = fields.Nested(Prompt)
    takes_bets = fields.Boolean()
    betting_obstacle = fields.String(allow_none=True)
    supervisor_called = fields.Boolean()
    held_count = fields.Integer()
    open_alerts = fields.Integer()
    urgent_alerts = fields.Integer()


class TableState(TableSummary):
    rules = fields.Nested(Rules, metadata=about("Of the round in play, or else of the next."))
    shoe = fields.Nested(ShoeState, allow_none=True)
    round = fields.Nested(RoundState, allow_none=True, metadata=about("This shoe's latest."))
    can_move_on = fields.Boolean(metadata=about("To the next round, or to a new shoe."))
    can_repeat = fields.Boolean()
    awaiting_ruling = many(RoundState)
