"""Bets."""

from functools import partial

from marshmallow import fields

from domain.application.rounds import betting, terminals
from domain.application.rounds.queries import round_for_bettor
from webadmin.api.callers import is_from_browser
from webadmin.api.replies import Reply, listing
from webadmin.api.round_state import RoundState
from webadmin.api.routes import Routes
from webadmin.schemas.dealing import Bet, BetRemoval, Repeat, TerminalBets, Ticket, spot
from webadmin.schemas.fields import Values, about
from webadmin.site.approvers import approver
from webadmin.site.context import actor, casino, run

routes = Routes("bets", "Each request names its round and carries a key, so a retry is harmless.")
_bet_route = partial(routes.post, reply=RoundState, then=round_for_bettor)


@_bet_route("/rounds/<round_id>/bets", betting.place, takes=Bet)
def place_bet(given: Values, round_id: str) -> None:
    """Add a stake to a spot. An `approver` lets it pass the table's limits."""
    betting.place(casino(), _ticket(given, round_id), spot(given), given["stake"])


@_bet_route("/rounds/<round_id>/bets/change", betting.change, takes=Bet)
def change_bet(given: Values, round_id: str) -> None:
    """Set a spot's stake."""
    betting.change(casino(), _ticket(given, round_id), spot(given), given["stake"])


@_bet_route("/rounds/<round_id>/bets/remove", betting.change, takes=BetRemoval)
def remove_bet(given: Values, round_id: str) -> None:
    """Take a bet away."""
    betting.change(casino(), _ticket(given, round_id), spot(given), 0)


@_bet_route("/rounds/<round_id>/bets/undo", betting.undo, takes=Ticket)
def undo_bet(given: Values, round_id: str) -> None:
    """Take back the caller's own latest request."""
    betting.undo(casino(), _ticket(given, round_id))


@_bet_route("/rounds/<round_id>/bets/repeat", betting.repeat, takes=Repeat)
def repeat_bets(given: Values, round_id: str) -> None:
    """Lay the last round's bets again. A spot that has a bet is left alone."""
    betting.repeat(casino(), _ticket(given, round_id), given["seat"])


class RefusedBet(Reply):
    code = fields.String(metadata=about("As in an error reply, such as `late_bet`."))
    message = fields.String()
    field = fields.String(allow_none=True)


class BetOutcome(Reply):
    key = fields.String()
    taken = fields.Boolean()
    error = fields.Nested(RefusedBet, allow_none=True, attribute="refusal")


@routes.post(
    "/rounds/<round_id>/terminal-bets",
    terminals.place_bets,
    listing("bets", BetOutcome),
    TerminalBets,
)
def place_terminal_bets(given: Values, round_id: str) -> list[terminals.Outcome]:
    """A batch of terminals' bets. The reply says what became of each, in the same order."""
    return run(terminals.place_bets, round_id, given["bets"])


def _ticket(given: Values, round_id: str) -> betting.Ticket:
    return betting.Ticket(
        actor(), round_id, given["key"], approver(given), given["approval"], is_from_browser()
    )
