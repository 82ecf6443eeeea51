"""The reasons for which a round is held, and the ones that its cards alone can show."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from enum import StrEnum
from typing import NamedTuple

from domain.game.cards import Card
from domain.game.drawing import Layout, codes_of, is_complete, next_place, undue_card
from domain.game.outcome import Outcome, Winner
from domain.model.readings import ShoeResult
from domain.model.wordings import Hold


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
    if undue_card(layout):
        yield Doubt.WRONG_DRAW, Hold.UNDUE_CARD(undue_in=codes_of(layout))
    if stock and (card := stock.impossible_card(layout)):
        yield Doubt.IMPOSSIBLE_CARD, Hold.IMPOSSIBLE_CARD(card=card.code, decks=stock.decks)
    if stock and len(layout) >= stock.cards and next_place(layout):
        yield Doubt.SHOE_EMPTY, Hold.SHOE_EMPTY()


def doubts_at_result(layout: Layout, said: ShoeResult) -> Iterator[tuple[Doubt, str]]:
    """What is wrong once the shoe has declared the hand finished."""
    if not is_complete(layout):
        problem = Hold.BAD_HAND(fault_in=codes_of(layout))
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
        yield Doubt.RESULT_DIFFERS, Hold.RESULT_DIFFERS(said=asdict(said), counted=asdict(counted))
