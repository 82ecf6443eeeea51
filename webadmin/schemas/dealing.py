"""What the dealer sends from the table, bets included."""

from marshmallow import post_load, validate

from domain.application.rounds.terminals import MOST_IN_A_BATCH, TerminalBet
from domain.game.drawing import Place, Side
from domain.game.rules import PATRONS_PER_SEAT
from domain.model.book import Spot
from domain.model.terminal import MOST_TERMINALS
from webadmin.schemas.fields import (
    Choice,
    Face,
    Request,
    Stake,
    Switch,
    Text,
    Values,
    Whole,
    about,
    many,
    request_key,
)
from webadmin.schemas.staff import Approvable


class NewShoe(Request):
    batch = Text(40, required=True, metadata=about("The batch number of the cards."))


class BurnCard(Request):
    card = Face(required=True, attribute="face")


class SupervisorCall(Request):
    reason = Text(300, load_default="")


class ManualEntry(Approvable):
    allowed = Switch(required=True)
    reason = Text(300, load_default="", metadata=about("Needed to allow it."))


class Turn(Request):
    side = Choice(Side, load_default=None, metadata=about("Without it, both hands."))


class KeyedCard(Request):
    place = Choice(Place, required=True)
    card = Face(required=True, attribute="face")


class Hold(Request):
    reason = Text(300, required=True)


class SpotName(Request):
    seat = Text(40, required=True, metadata=about("One of the table's `rules.seats`."))
    kind = Text(40, required=True, metadata=about("One of the table's `rules.bets`."))
    slot = Whole(1, PATRONS_PER_SEAT, load_default=1)


class Ticket(Approvable):
    key = request_key()
    approval = Text(
        80,
        load_default=None,
        metadata=about("From the refusal that the `approver` read. They then approve only that."),
    )


class BetRemoval(Ticket, SpotName):
    pass


class Bet(Ticket, SpotName):
    stake = Stake(required=True)


class Repeat(Ticket):
    seat = Text(40, load_default=None, metadata=about("Without it, every seat."))


class GivenTerminalBet(Request):
    key = request_key()
    terminal = Whole(1, MOST_TERMINALS, required=True)
    reference = Text(
        80,
        required=True,
        metadata=about("The caller's own for its patron. The log keeps it for good."),
    )
    member_number = Text(40, load_default="")
    kind = Text(40, required=True)
    stake = Stake(required=True)
    replace = Switch(
        load_default=False, metadata=about("Set the stake instead of adding. 0 removes it.")
    )

    @post_load
    def _as_bet(self, values: Values, **kwargs: object) -> TerminalBet:
        return TerminalBet(**values)


class TerminalBets(Request):
    bets = many(GivenTerminalBet, required=True, validate=validate.Length(1, MOST_IN_A_BATCH))


def spot(values: Values) -> Spot:
    return Spot(values["seat"], values["kind"], values["slot"])
