"""What the dealer does at the table, apart from bets."""

from domain.application.rounds import dealing, rulings
from domain.application.rounds.queries import round_state
from domain.application.tables.queries import table_state
from domain.application.two_people import by_approver
from domain.views.rounds.round_view import RoundView
from domain.views.tables.table_view import TableView
from webadmin.api.round_state import RoundState
from webadmin.api.routes import Routes
from webadmin.api.table_state import TableState
from webadmin.schemas import dealing as schemas
from webadmin.schemas.fields import Values
from webadmin.site.approvers import approver
from webadmin.site.context import run

routes = Routes("dealing", "The dealer's work. Doing any of it twice changes nothing.")


@routes.post("/tables/<name>/sign-in", dealing.sign_in, TableState)
def sign_in(name: str) -> TableView:
    """Take the table. If somebody is dealing there, this is the hand-over."""
    run(dealing.sign_in, name)
    return run(table_state, name)


@routes.post("/tables/<name>/sign-out", dealing.sign_out, TableState)
def sign_out(name: str) -> TableView:
    """Leave the table. A supervisor may do it for a dealer who forgot."""
    run(dealing.sign_out, name)
    return run(table_state, name)


@routes.post("/tables/<name>/new-shoe", dealing.new_shoe, TableState, schemas.NewShoe)
def new_shoe(given: Values, name: str) -> TableView:
    """Start a new shoe."""
    run(dealing.new_shoe, name, given["batch"])
    return run(table_state, name)


@routes.post("/tables/<name>/batch", dealing.name_batch, TableState, schemas.NewShoe)
def name_batch(given: Values, name: str) -> TableView:
    """Give the batch number of a shoe that is in use without one."""
    run(dealing.name_batch, name, given["batch"])
    return run(table_state, name)


@routes.post("/tables/<name>/burn-card", dealing.key_burn_card, TableState, schemas.BurnCard)
def key_burn_card(given: Values, name: str) -> TableView:
    """Key the burn's turned card: because it was unread, or during manual entry."""
    run(dealing.key_burn_card, name, given["card"])
    return run(table_state, name)


@routes.post("/tables/<name>/cut-card", dealing.cut_card, TableState)
def cut_card(name: str) -> TableView:
    """Say that the cut card came out in the latest round."""
    run(dealing.cut_card, name)
    return run(table_state, name)


@routes.post("/tables/<name>/next-round", dealing.next_round, TableState)
def next_round(name: str) -> TableView:
    """Open betting. Bets name the reply's `round.id`."""
    run(dealing.next_round, name)
    return run(table_state, name)


@routes.post("/tables/<name>/call", dealing.call_supervisor, TableState, schemas.SupervisorCall)
def call_supervisor(given: Values, name: str) -> TableView:
    """Call a supervisor."""
    run(dealing.call_supervisor, name, given["reason"])
    return run(table_state, name)


@routes.post("/tables/<name>/manual-entry", by_approver, TableState, schemas.ManualEntry)
def set_manual_entry(given: Values, name: str) -> TableView:
    """Allow or end manual entry, as a supervisor or with one as `approver`."""
    allowed, reason = given["allowed"], given["reason"]
    run(by_approver, approver(given), rulings.set_manual_entry, name, allowed, reason)
    return run(table_state, name)


@routes.post("/rounds/<round_id>/close-betting", dealing.close_betting, RoundState)
def close_betting(round_id: str) -> RoundView:
    """No more bets."""
    run(dealing.close_betting, round_id)
    return run(round_state, round_id)


@routes.post("/rounds/<round_id>/reopen-betting", dealing.reopen_betting, RoundState)
def reopen_betting(round_id: str) -> RoundView:
    """Take back "no more bets", while no card has left the shoe."""
    run(dealing.reopen_betting, round_id)
    return run(round_state, round_id)


@routes.post("/rounds/<round_id>/turn", dealing.turn, RoundState, schemas.Turn)
def turn(given: Values, round_id: str) -> RoundView:
    """Turn concealed cards."""
    run(dealing.turn, round_id, given["side"])
    return run(round_state, round_id)


@routes.post("/rounds/<round_id>/cards", dealing.key_card, RoundState, schemas.KeyedCard)
def key_card(given: Values, round_id: str) -> RoundView:
    """Key the next card, during manual entry."""
    run(dealing.key_card, round_id, given["place"], given["card"])
    return run(round_state, round_id)


@routes.post("/rounds/<round_id>/hold", dealing.hold_round, RoundState, schemas.Hold)
def hold_round(given: Values, round_id: str) -> RoundView:
    """Stop a round for what no reader can see, such as a card laid on the wrong hand."""
    run(dealing.hold_round, round_id, given["reason"])
    return run(round_state, round_id)
