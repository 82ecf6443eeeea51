"""What the dealer does at the table, apart from bets."""

from domain.application.rounds import dealing, rulings
from domain.application.rounds.queries import round_state
from domain.application.tables.queries import table_state
from domain.application.two_people import by_approver
from domain.views.tables.table_view import TableView
from webadmin.api.round_state import RoundState
from webadmin.api.routes import Routes
from webadmin.api.table_state import TableState
from webadmin.schemas import dealing as schemas
from webadmin.schemas.fields import Values
from webadmin.site.approvers import approver
from webadmin.site.context import run

routes = Routes("dealing", "The dealer's work. Doing any of it twice changes nothing.")

routes.post("/tables/<name>/sign-in", dealing.sign_in, TableState).direct(
    "sign_in",
    "Take the table. If somebody is dealing there, this is the hand-over.",
    then=table_state,
)
routes.post("/tables/<name>/sign-out", dealing.sign_out, TableState).direct(
    "sign_out", "Leave the table. A supervisor may do it for a dealer who forgot.", then=table_state
)
routes.post("/tables/<name>/new-shoe", dealing.new_shoe, TableState, schemas.NewShoe).direct(
    "new_shoe", "Start a new shoe.", then=table_state
)
routes.post("/tables/<name>/batch", dealing.name_batch, TableState, schemas.NewShoe).direct(
    "name_batch", "Give the batch number of a shoe that is in use without one.", then=table_state
)
routes.post("/tables/<name>/burn-card", dealing.key_burn_card, TableState, schemas.BurnCard).direct(
    "key_burn_card",
    "Key the burn's turned card: because it was unread, or during manual entry.",
    then=table_state,
)
routes.post("/tables/<name>/cut-card", dealing.cut_card, TableState).direct(
    "cut_card", "Say that the cut card came out in the latest round.", then=table_state
)
routes.post("/tables/<name>/next-round", dealing.next_round, TableState).direct(
    "next_round", "Open betting. Bets name the reply's `round.id`.", then=table_state
)
routes.post(
    "/tables/<name>/call", dealing.call_supervisor, TableState, schemas.SupervisorCall
).direct("call_supervisor", "Call a supervisor.", then=table_state)


@routes.post("/tables/<name>/manual-entry", by_approver, TableState, schemas.ManualEntry)
def set_manual_entry(given: Values, name: str) -> TableView:
    """Allow or end manual entry, as a supervisor or with one as `approver`."""
    allowed, reason = given["allowed"], given["reason"]
    run(by_approver, approver(given), rulings.set_manual_entry, name, allowed, reason)
    return run(table_state, name)


routes.post("/rounds/<round_id>/close-betting", dealing.close_betting, RoundState).direct(
    "close_betting", "No more bets.", then=round_state
)
routes.post("/rounds/<round_id>/reopen-betting", dealing.reopen_betting, RoundState).direct(
    "reopen_betting", 'Take back "no more bets", while no card has left the shoe.', then=round_state
)
routes.post("/rounds/<round_id>/turn", dealing.turn, RoundState, schemas.Turn).direct(
    "turn", "Turn concealed cards.", then=round_state
)
routes.post("/rounds/<round_id>/cards", dealing.key_card, RoundState, schemas.KeyedCard).direct(
    "key_card", "Key the next card, during manual entry.", then=round_state
)
routes.post("/rounds/<round_id>/hold", dealing.hold_round, RoundState, schemas.Hold).direct(
    "hold_round",
    "Stop a round for what no reader can see, such as a card laid on the wrong hand.",
    then=round_state,
)
