"""Both hands of a round, as the console, the display and the ruling screen show them."""

from collections.abc import Mapping

from domain.game.drawing import PLACES_OF, Place, Side
from domain.game.outcome import Winner
from domain.views.rounds.round_view import CardView, RoundView
from webadmin.drawing.canvas import Canvas, Lines

HANDS = "parts/hands.html"


def hands(canvas: Canvas, round_: RoundView | None, due: Place | None = None) -> Lines:
    """`due` is the place of the next card. The canvas needs the template `HANDS`."""
    if round_ is None:
        return canvas.group(_hands, {}, {}, None, False, due)
    winner = round_.outcome.winner if round_.outcome else None
    return canvas.group(_hands, round_.cards, round_.totals, winner, bool(round_.holds), due)


def _hands(
    canvas: Canvas,
    dealt: Mapping[Place, CardView],
    totals: Mapping[Side, int | None],
    winner: Winner | None,
    is_held: bool,
    due: Place | None,
) -> Lines:
    sides: Lines = []
    for side, places in PLACES_OF.items():
        cards = []
        for place in places:
            is_third = place is places[-1]
            if card := dealt.get(place):
                cards.append(canvas.shared("dealt", card, is_held, is_third))
            elif place is due or not is_third:
                cards.append(canvas.shared("vacant", place is due, is_third))
        sides += canvas.around("hand", side, totals.get(side), winner, places=cards)
    return canvas.around("facing", sides=sides)
