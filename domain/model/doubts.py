"""The reasons for which a round is held, and the ones that its cards alone can show."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from domain.game.cards import Card
from domain.game.drawing import Layout, fault, next_place, undue_card
from domain.game.outcome import Outcome, Winner
from domain.model.readings import ShoeResult


class Doubt(StrEnum):
    UNREAD_CARD = "unread_card"
    MISSING_CARD = "missing_card"
    WRONG_DRAW = "wrong_draw"
    WRONG_ORDER = "wrong_order"
    FACE_CHANGED = "face_changed"
    RESULT_DIFFERS = "result_differs"
    CUT_SHORT = "cut_short"
    GAP = "gap"
    IMPOSSIBLE_CARD = "impossible_card"
    SHOE_EMPTY = "shoe_empty"
    LATE_BET = "late_bet"
    EXTRA_CARD_CONFLICT = "extra_card_conflict"
    CALLED = "called"
    BET_IN_DOUBT = "bet_in_doubt"
    DOUBLED_RECORD = "doubled_record"
    NO_DEALER = "no_dealer"


class Stock(NamedTuple):
    """What a shoe whose start was recorded held for a round, that round's own cards included."""

    cards: int
    decks: int
    spent: Mapping[Card | None, int]

    def impossible_card(self, layout: Layout) -> Card | None:
        faces = list(layout.values())
        for face in faces:
            if face and self.spent.get(face, 0) + faces.count(face) > self.decks:
                return face
        return None


def doubts_about(layout: Layout, stock: Stock | None) -> Iterator[tuple[Doubt, str]]:
    """What is wrong already, even if the hand is still being dealt."""
    if undue := undue_card(layout):
        yield Doubt.WRONG_DRAW, f"{undue}, but was given a card."
    if stock and (card := stock.impossible_card(layout)):
        text = f"{card} has come more often than {stock.decks} decks allow. Change the shoe."
        yield Doubt.IMPOSSIBLE_CARD, text
    if stock and len(layout) >= stock.cards and next_place(layout):
        yield Doubt.SHOE_EMPTY, "The shoe has too few cards to finish the hand."


def doubts_at_result(layout: Layout, said: ShoeResult) -> Iterator[tuple[Doubt, str]]:
    """What is wrong once the shoe has declared the hand finished."""
    if problem := fault(layout):
        if None in layout.values():
            yield Doubt.UNREAD_CARD, problem
        else:
            yield Doubt.WRONG_DRAW if undue_card(layout) else Doubt.MISSING_CARD, problem
        return
    ours = Outcome.of(layout)
    banker_six = ours.winner is Winner.BANKER and ours.banker.total == 6
    counted = ShoeResult(
        ours.winner, ours.player.pair, ours.banker.pair, said.on_six and banker_six
    )
    if counted != said:
        text = f"The shoe says {result_text(said)}, but the cards read give {result_text(counted)}."
        yield Doubt.RESULT_DIFFERS, text


def result_text(result: ShoeResult) -> str:
    if result.winner is None:
        return "that the hand was ended by force"
    text = "a tie" if result.winner is Winner.TIE else f"a {result.winner.title()} win"
    text += " on 6" * result.on_six
    pairs = ["a Player pair"] * result.player_pair + ["a Banker pair"] * result.banker_pair
    return f"{text} with {' and '.join(pairs)}" if pairs else text
