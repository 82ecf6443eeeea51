"""The parts of the patrons' display."""

from domain.application.tables.branding import Brand
from domain.game.money import Currency
from domain.game.outcome import Winner
from domain.language import _, pgettext
from domain.model.round_state import Status
from domain.model.situation import LinkState
from domain.views.rounds.round_view import RoundView
from domain.views.tables.table_view import TableView
from webadmin.drawing import felt
from webadmin.drawing.canvas import Canvas
from webadmin.drawing.hands import HANDS, hands
from webadmin.drawing.roads import Roads
from webadmin.live.patches import Sections

TEMPLATES = HANDS, "parts/roads.html", "parts/brand.html", "display/live.html"
_ROAD_COLUMNS = 30

_WAITING_FOR_SUPERVISOR = _("A round is waiting for the supervisor")
_DELAYED, _LAST_HAND, _ONE_MORE = _("Results may be delayed"), _("Last hand"), _("One more hand")
_CLOSED, _WAIT, _NEW_SHOE = _("Table closed"), _("Please wait"), _("New shoe")
_VOID, _BETS, _NO_MORE_BETS = _("Round void"), _("Place your bets"), _("No more bets")


def display(canvas: Canvas, table: TableView, brand: Brand, currency: Currency) -> Sections:
    # A result does not outlast the table's closing.
    is_over = bool(table.round and table.closed_since_round and table.round.closed_at)
    round_, shoe = None if is_over else table.round, table.shoe
    boxes, roads = felt.boxes(table.rules), Roads(shoe.results if shoe else [])
    winner = round_.outcome.winner if round_ and round_.outcome else None
    closes_at = round_.betting_closes_at if round_ and table.takes_bets else None
    head = [
        canvas.own("title", table.name, shoe and shoe.number, round_ and round_.number),
        canvas.shared("warning", _warning(table, is_over), bool(table.held_count)),
        *canvas.around(
            "announcement",
            winner,
            _call(table, round_, is_over),
            countdown=[canvas.own("countdown", closes_at)] if closes_at else [],
        ),
    ]
    side = [
        canvas.shared("nameplate", brand),
        canvas.own("tally", roads),
        canvas.own("ask_road", roads),
        canvas.own("next_limits", table.limits.coming) if table.limits.are_changing else "",
        canvas.shared("limits", boxes, currency),
    ]
    return canvas.whole(
        "screen",
        len(boxes),
        head=head,
        hands=hands(canvas, round_),
        roads=canvas.roads("scoreboard", roads, _ROAD_COLUMNS),
        side=side,
    )


def _warning(table: TableView, is_over: bool) -> str | None:
    if table.held_count:
        return _WAITING_FOR_SUPERVISOR
    if table.link.state in (LinkState.DOWN, LinkState.BEHIND):
        return _DELAYED
    if table.shoe and table.shoe.cut_card_out and not is_over:
        return _LAST_HAND if table.shoe.is_finished else _ONE_MORE
    return None


def _call(table: TableView, round_: RoundView | None, is_over: bool) -> str:
    if round_ is None:
        return _CLOSED if table.tray.is_closed else _WAIT if is_over else _NEW_SHOE
    if result := round_.outcome:
        # A language may name only the winner, as Chinese displays do.
        if result.winner is Winner.BANKER:
            return pgettext("Banker has won", "{result}", result=result)
        if result.winner is Winner.PLAYER:
            return pgettext("Player has won", "{result}", result=result)
        return pgettext("the hands have tied", "{result}", result=result)
    if round_.status is Status.VOID:
        return _VOID
    if round_.status is Status.HELD:
        return _WAIT
    return _BETS if table.takes_bets else _WAIT if round_.takes_bets else _NO_MORE_BETS
