"""All that a bet or a road needs to know about a finished hand."""

from enum import StrEnum
from typing import NamedTuple

from domain.game.cards import total
from domain.game.drawing import PLACES_OF, Layout, Side, is_natural


class Winner(StrEnum):
    PLAYER = "player"
    BANKER = "banker"
    TIE = "tie"


class Score(NamedTuple):
    """One side's hand."""

    total: int
    cards: int
    pair: bool
    perfect_pair: bool

    @property
    def natural(self) -> bool:
        return self.cards == 2 and is_natural(self.total)


class Outcome(NamedTuple):
    player: Score
    banker: Score

    @staticmethod
    def of(layout: Layout) -> "Outcome":
        """The outcome of a complete hand."""
        return Outcome(_score(layout, Side.PLAYER), _score(layout, Side.BANKER))

    @property
    def winner(self) -> Winner:
        if self.player.total == self.banker.total:
            return Winner.TIE
        return Winner.PLAYER if self.player.total > self.banker.total else Winner.BANKER

    def __str__(self) -> str:
        low, high = sorted((self.player.total, self.banker.total))
        if self.winner is Winner.TIE:
            return f"Tie on {high}"
        return f"{self.winner.title()} wins {high} to {low}"


def _score(layout: Layout, side: Side) -> Score:
    cards = list(filter(None, map(layout.get, PLACES_OF[side])))
    first, second = cards[:2]
    return Score(total(cards), len(cards), first.rank == second.rank, first == second)
