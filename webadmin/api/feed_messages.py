"""The data of each kind of message on the feed."""

from marshmallow import fields

from domain.game.drawing import Place
from domain.game.outcome import Winner
from domain.model.doubts import Doubt
from domain.model.round_state import Status
from domain.model.ruling import Action
from domain.views.feed.messages import Kind, Stage
from webadmin.api.replies import Money, Reply, Time
from webadmin.api.round_state import SpotStake
from webadmin.api.table_state import Offer
from webadmin.schemas.fields import Choice, Face, about, many

_CLOSED = Status.SETTLED, Status.VOID


def _cards() -> fields.Dict:
    return fields.Dict(Choice(Place), Face(allow_none=True), metadata=about("The hand, by place."))


def _limits() -> fields.Dict:
    meaning = about("By kind of bet.")
    return fields.Dict(fields.String(), fields.Nested(Offer), attribute="offers", metadata=meaning)


def _closes_at() -> Time:
    return Time(allow_none=True, metadata=about("With a countdown. A card may close it sooner."))


class AtTable(Reply):
    table = fields.String()
    shoe = fields.Integer(allow_none=True)
    round = fields.String(allow_none=True, metadata=about("Null: this is about no one round."))
    at = Time()


class InRound(Reply):
    table = fields.String()
    shoe = fields.Integer()
    round = fields.String(metadata=about("The round's id."))
    number = fields.Integer(metadata=about("Of the round in its shoe."))
    at = Time()


class RoundMessage(InRound):
    """A round has opened. If its first card opened it, `betting_closed` follows at once."""

    dealer = fields.String(allow_none=True)
    currency = fields.String()
    keyed = fields.Boolean(metadata=about("If not, this table's bets are never entered."))
    limits = _limits()
    betting_closes_at = _closes_at()


class BettingClosedMessage(InRound):
    """No more bets."""


class BettingReopenedMessage(InRound):
    """The dealer takes bets again. No card has left the shoe."""

    betting_closes_at = _closes_at()


class CardMessage(InRound):
    """A card has taken its place. If its face is not yet known or shown, it is told again."""

    place = Choice(Place)
    face = Face(allow_none=True, metadata=about("Null while it is unread or concealed."))
    concealed = fields.Boolean()


class HeldMessage(InRound):
    """The round waits for a supervisor, and its table takes no bets. Each doubt is a message."""

    doubt = Choice(Doubt)
    text = fields.String(allow_none=True)


class RuledMessage(InRound):
    """A ruling has ended any hold, and these cards replace all that were told before."""

    action = Choice(Action)
    cards = _cards()
    approver = fields.String(allow_none=True)
    reason = fields.String(allow_none=True)


class _Ending(InRound):
    status = Choice(_CLOSED)
    cards = _cards()
    winner = Choice(Winner, allow_none=True, attribute="outcome.winner", dump_default=None)
    player_total = fields.Integer(
        allow_none=True, attribute="outcome.player.total", dump_default=None
    )
    banker_total = fields.Integer(
        allow_none=True, attribute="outcome.banker.total", dump_default=None
    )
    player_pair = fields.Boolean(
        allow_none=True, attribute="outcome.player.pair", dump_default=None
    )
    banker_pair = fields.Boolean(
        allow_none=True, attribute="outcome.banker.pair", dump_default=None
    )


class ResultMessage(_Ending):
    """The round has settled."""


class VoidMessage(_Ending):
    """The round is void, and never had a result."""


class CorrectedMessage(_Ending):
    """This replaces the round's result. If its status is `void`, there is none any more."""


class SettledBet(SpotStake):
    net = Money(metadata=about("Won or lost, after commission and without the stake."))
    commission = Money()
    change = Money(metadata=about("`net`, less the net of the round's settlement before."))
    patron = fields.String(allow_none=True, metadata=about("For the back office."))
    terminal = fields.Integer(allow_none=True)
    reference = fields.String(allow_none=True, metadata=about("The device's, for its patron."))


class SettlementMessage(InRound):
    """What became of the bets. One follows each `result`, `void` and `corrected`."""

    status = Choice(_CLOSED)
    currency = fields.String()
    bets = many(SettledBet, metadata=about("One that a ruling took away has a stake of 0."))
    win = Money(allow_none=True, metadata=about("The house's, for the back office."))


class ShoeMessage(AtTable):
    """A shoe has started, reached its cut card or ended."""

    stage = Choice(Stage)
    last_round = fields.Integer(allow_none=True, metadata=about("Its number, with `cut_card`."))


class LimitsMessage(AtTable):
    """The table's bets, odds or limits change with its next round."""

    limits = _limits()


SCHEMAS: dict[Kind, Reply] = {
    Kind.ROUND: RoundMessage(),
    Kind.BETTING_CLOSED: BettingClosedMessage(),
    Kind.BETTING_REOPENED: BettingReopenedMessage(),
    Kind.CARD: CardMessage(),
    Kind.HELD: HeldMessage(),
    Kind.RULED: RuledMessage(),
    Kind.RESULT: ResultMessage(),
    Kind.VOID: VoidMessage(),
    Kind.CORRECTED: CorrectedMessage(),
    Kind.SETTLEMENT: SettlementMessage(),
    Kind.SHOE: ShoeMessage(),
    Kind.LIMITS: LimitsMessage(),
}
