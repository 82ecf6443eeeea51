"""The part of each road that fits on a screen.

Give a template `Roads(results)`, and draw it with the macros of `templates/parts/roads.html`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from domain.game import roads
from domain.game.outcome import Winner
from domain.game.roads import Mark, Result


@dataclass(frozen=True, slots=True)
class Roads:
    """Each road is its visible marks, oldest first, with column 0 at the left of the screen."""

    results: Sequence[Result]

    def bead_plate(self, columns: int) -> list[Mark]:
        return _visible(roads.bead_plate(self.results), columns, spare=0)

    def big_road(self, columns: int) -> list[Mark]:
        return _visible(roads.big_road(self.results), columns, spare=1)

    def derived(self, name: str, columns: int) -> list[Mark]:
        return _visible(roads.derived_road(self.results, roads.DERIVED[name]), columns, spare=1)

    def ask(self, side: str) -> Mapping[str, str | None]:
        return roads.ask_road(self.results, Winner(side))

    @property
    def counts(self) -> Mapping[str, int]:
        """In the order in which a display shows them."""
        wins = Counter(result.winner for result in self.results)
        return {
            **{winner.value: wins[winner] for winner in (Winner.BANKER, Winner.PLAYER, Winner.TIE)},
            "banker_pair": sum([result.banker_pair for result in self.results]),
            "player_pair": sum([result.player_pair for result in self.results]),
            "rounds": len(self.results),
        }


def _visible(marks: Sequence[Mark], columns: int, spare: int) -> list[Mark]:
    """Scrolls so that the newest mark shows, with `spare` columns for the next one to land in."""
    if not marks:
        return []
    newest = marks[-1].column
    showing_the_end = max(mark.column for mark in marks) + 1 + spare - columns
    # An old dragon tail can reach far beyond the newest mark. It is the tail that gets cut.
    first = max(0, min(showing_the_end, newest - columns // 2))
    return [
        mark.at(mark.column - first, mark.row) if first else mark
        for mark in marks
        if first <= mark.column < first + columns
    ]
