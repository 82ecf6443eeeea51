"""All that a bet or a road needs to know about a finished hand."""

from enum import StrEnum
from functools import cache
from typing import NamedTuple

from domain.game.cards import total
from domain.game.drawing import PLACES_OF, Layout, Side, is_natural
from domain.language import _


class Winner(StrEnum):
    PLAYER = "player"
    BANKER = "banker"
    TIE = "tie"

    @property
    def label(self) -> str:
        return _("Tie") if self is Winner.TIE else Side(self).label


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

    def seen_from(self, side: Side) -> tuple[Score, Score]:
        """This side's hand, and then the other's."""
        return (self.player, self.banker) if side is Side.PLAYER else (self.banker, self.player)

    @property
    def text(self) -> str:
        return result_text(self.player.total, self.banker.total)

    def __str__(self) -> str:
        return str(self.text)


def result_text(player: int, banker: int) -> str:
    """Who wins on these totals, such as "Banker wins 7 to 5"."""
    if player == banker:
        return _("Tie on {total}", total=player)
    if player > banker:
        return _("Player wins {high} to {low}", high=player, low=banker)
    return _("Banker wins {high} to {low}", high=banker, low=player)


_shared_score = cache(Score)  # there are only sixty


def _score(layout: Layout, side: Side) -> Score:
    cards = list(filter(None, map(layout.get, PLACES_OF[side])))
    first, second = cards[:2]
    return _shared_score(total(cards), len(cards), first.rank == second.rank, first == second)
