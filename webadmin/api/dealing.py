"""What the dealer does at the table, apart from bets."""

from marshmallow import Schema

from domain.application.access import Permission
from domain.application.rounds import dealing, rulings
from domain.game.drawing import Place, Side
from domain.views.rounds.round_view import RoundView
from domain.views.tables.table_view import TableView
from webadmin.api.callers import Approvable, Call
from webadmin.api.round_state import RoundState, round_state
from webadmin.api.routes import Routes
from webadmin.api.table_state import TableState, table_state
from webadmin.api.values import Face, Switch, Text, about, choice

routes = Routes("dealing", "The dealer's work. Doing any of it twice changes nothing.")


class NewShoe(Schema):
    batch = Text(40, required=True, metadata=about("The batch number of the cards."))


class BurnCard(Schema):
    card = Face(required=True)


class SupervisorCall(Schema):
    reason = Text(300, load_default="")


class ManualEntry(Approvable):
    allowed = Switch(required=True)
    reason = Text(300, load_default="", metadata=about("Needed to allow it."))


class Turn(Schema):
    side = choice(Side, load_default=None, metadata=about("Without it, both hands."))


class KeyedCard(Schema):
    place = choice(Place, required=True)
    card = Face(required=True)


class Hold(Schema):
    reason = Text(300, required=True)


@routes.post("/tables/<name>/sign-in", Permission.DEAL, TableState)
def sign_in(call: Call, name: str) -> TableView:
    """Take the table. If somebody is dealing there, this is the hand-over."""
    dealing.sign_in(call.casino, call.actor, name)
    return table_state(call, name)


@routes.post("/tables/<name>/sign-out", Permission.DEAL, TableState)
def sign_out(call: Call, name: str) -> TableView:
    """Leave the table. A supervisor may do it for a dealer who forgot."""
    dealing.sign_out(call.casino, call.actor, name)
    return table_state(call, name)


@routes.post("/tables/<name>/new-shoe", Permission.DEAL, TableState, NewShoe)
def new_shoe(call: Call, name: str) -> TableView:
    """Start a new shoe."""
    dealing.new_shoe(call.casino, call.actor, name, call["batch"])
    return table_state(call, name)


@routes.post("/tables/<name>/batch", Permission.DEAL, TableState, NewShoe)
def name_batch(call: Call, name: str) -> TableView:
    """Give the batch number of a shoe that is in use without one."""
    dealing.name_batch(call.casino, call.actor, name, call["batch"])
    return table_state(call, name)


@routes.post("/tables/<name>/burn-card", Permission.DEAL, TableState, BurnCard)
def key_burn_card(call: Call, name: str) -> TableView:
    """Key the burn's turned card: because it was unread, or during manual entry."""
    dealing.key_burn_card(call.casino, call.actor, name, call["card"])
    return table_state(call, name)


@routes.post("/tables/<name>/cut-card", Permission.DEAL, TableState)
def cut_card(call: Call, name: str) -> TableView:
    """Say that the cut card came out in the latest round."""
    dealing.cut_card(call.casino, call.actor, name)
    return table_state(call, name)


@routes.post("/tables/<name>/next-round", Permission.DEAL, TableState)
def next_round(call: Call, name: str) -> TableView:
    """Open betting. Bets name the reply's `round.id`."""
    dealing.next_round(call.casino, call.actor, name)
    return table_state(call, name)


@routes.post("/tables/<name>/call", Permission.DEAL, TableState, SupervisorCall)
def call_supervisor(call: Call, name: str) -> TableView:
    """Call a supervisor."""
    dealing.call_supervisor(call.casino, call.actor, name, call["reason"])
    return table_state(call, name)


@routes.post("/tables/<name>/manual-entry", Permission.DEAL, TableState, ManualEntry)
def set_manual_entry(call: Call, name: str) -> TableView:
    """Allow or end manual entry, as a supervisor or with one as `approver`."""
    supervisor = call.approver() or call.actor
    rulings.set_manual_entry(call.casino, supervisor, name, call["allowed"], call["reason"])
    return table_state(call, name)


@routes.post("/rounds/<round_id>/close-betting", Permission.DEAL, RoundState)
def close_betting(call: Call, round_id: str) -> RoundView:
    """No more bets."""
    dealing.close_betting(call.casino, call.actor, round_id)
    return round_state(call, round_id)


@routes.post("/rounds/<round_id>/reopen-betting", Permission.DEAL, RoundState)
def reopen_betting(call: Call, round_id: str) -> RoundView:
    """Take back "no more bets", while no card has left the shoe."""
    dealing.reopen_betting(call.casino, call.actor, round_id)
    return round_state(call, round_id)


@routes.post("/rounds/<round_id>/turn", Permission.DEAL, RoundState, Turn)
def turn(call: Call, round_id: str) -> RoundView:
    """Turn concealed cards."""
    dealing.turn(call.casino, call.actor, round_id, call["side"])
    return round_state(call, round_id)


@routes.post("/rounds/<round_id>/cards", Permission.DEAL, RoundState, KeyedCard)
def key_card(call: Call, round_id: str) -> RoundView:
    """Key the next card, during manual entry."""
    dealing.key_card(call.casino, call.actor, round_id, call["place"], call["card"])
    return round_state(call, round_id)


@routes.post("/rounds/<round_id>/hold", Permission.DEAL, RoundState, Hold)
def hold_round(call: Call, round_id: str) -> RoundView:
    """Stop a round for what no reader can see, such as a card laid on the wrong hand."""
    dealing.hold_round(call.casino, call.actor, round_id, call["reason"])
    return round_state(call, round_id)
