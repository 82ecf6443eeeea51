"""Bets."""

from typing import Any

from marshmallow import Schema

from domain.application.access import Permission
from domain.application.rounds import betting
from domain.game.rules import PATRONS_PER_SEAT
from domain.model.book import Spot
from domain.views.rounds.round_view import RoundView
from webadmin.api.callers import Approvable, Call
from webadmin.api.round_state import RoundState, round_state
from webadmin.api.routes import Routes
from webadmin.api.values import Stake, Text, about, whole

routes = Routes("bets", "Each request names its round and carries a key, so a retry is harmless.")


class SpotName(Schema):
    seat = Text(40, required=True, metadata=about("One of the table's `rules.seats`."))
    kind = Text(40, required=True, metadata=about("One of the table's `rules.bets`."))
    slot = whole(1, PATRONS_PER_SEAT, load_default=1)


class Ticket(Approvable):
    key = Text(80, required=True, metadata=about("New for each request, the same for its retries."))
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


@routes.post("/rounds/<round_id>/bets", Permission.DEAL, RoundState, Bet)
def place_bet(call: Call, round_id: str) -> RoundView:
    """Add a stake to a spot. An `approver` lets it pass the table's limits."""
    betting.place(call.casino, _ticket(call, round_id), spot(call.values), call["stake"])
    return round_state(call, round_id)


@routes.post("/rounds/<round_id>/bets/change", Permission.DEAL, RoundState, Bet)
def change_bet(call: Call, round_id: str) -> RoundView:
    """Set a spot's stake."""
    betting.change(call.casino, _ticket(call, round_id), spot(call.values), call["stake"])
    return round_state(call, round_id)


@routes.post("/rounds/<round_id>/bets/remove", Permission.DEAL, RoundState, BetRemoval)
def remove_bet(call: Call, round_id: str) -> RoundView:
    """Take a bet away."""
    betting.change(call.casino, _ticket(call, round_id), spot(call.values), 0)
    return round_state(call, round_id)


@routes.post("/rounds/<round_id>/bets/undo", Permission.DEAL, RoundState, Ticket)
def undo_bet(call: Call, round_id: str) -> RoundView:
    """Take back the caller's own latest request."""
    betting.undo(call.casino, _ticket(call, round_id))
    return round_state(call, round_id)


@routes.post("/rounds/<round_id>/bets/repeat", Permission.DEAL, RoundState, Repeat)
def repeat_bets(call: Call, round_id: str) -> RoundView:
    """Lay the last round's bets again. A spot that has a bet is left alone."""
    betting.repeat(call.casino, _ticket(call, round_id), call["seat"])
    return round_state(call, round_id)


def spot(values: dict[str, Any]) -> Spot:
    return Spot(values["seat"], values["kind"], values["slot"])


def _ticket(call: Call, round_id: str) -> betting.Ticket:
    return betting.Ticket(
        call.actor, round_id, call["key"], call.approver(), call["approval"], call.is_from_browser
    )
