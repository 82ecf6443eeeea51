"""What the dealer sends from the table, bets included."""

from domain.game.drawing import Place, Side
from domain.game.rules import PATRONS_PER_SEAT
from domain.model.book import Spot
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


def spot(values: Values) -> Spot:
    return Spot(values["seat"], values["kind"], values["slot"])
