"""A simulated supervisor who rates patrons by eye, at a table where bets are not keyed."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from domain.application.casino import Casino
from domain.application.patrons import ratings
from domain.model.book import Chair
from domain.model.table import Table
from domain.model.visit import Rating
from domain.views.directory import get_by_name
from shoe_driver.simulator.console import Console, Script
from shoe_driver.simulator.mistakes import Bet

_FIRST_LOOK = 5  # rounds after the company sat down
_OVERLOOKED = 0.1
_SLIPS_AWAY = 0.1  # with nobody to see their chips


@dataclass(slots=True)
class _Watched:
    overlooked: bool
    staked: int = 0
    net: int = 0


class Rater:
    def __init__(self, console: Console, unit: int, rng: Random) -> None:
        self._console = console
        self._unit = unit  # to which an estimate is rounded
        self._rng = rng
        self._watched: dict[Chair, _Watched] = {}
        self._rounds = 0

    def watch(self, bets: list[Bet], nets: Mapping[Chair, int]) -> Script[None]:
        """A round has been settled."""
        for spot, stake in bets:
            if spot.chair not in self._watched:
                self._watched[spot.chair] = _Watched(self._rng.random() < _OVERLOOKED)
            self._watched[spot.chair].staked += stake
        for chair, net in nets.items():
            self._watched[chair].net += net
        self._rounds += 1
        if self._rounds == _FIRST_LOOK:
            for chair, patron in self._watched.items():
                yield from self._rate(chair, Rating(self._estimate(patron)))

    def see_off(self, bought: Mapping[Chair, int]) -> Script[None]:
        """The company is about to leave. Whoever lost more than they bought had brought chips."""
        for chair, patron in self._watched.items():
            left = bought.get(chair, 0) + patron.net
            chips_out = None if self._rng.random() < _SLIPS_AWAY else max(0, left)
            yield from self._rate(chair, Rating(self._estimate(patron), max(0, -left), chips_out))
        self._watched, self._rounds = {}, 0

    def _estimate(self, patron: _Watched) -> int:
        guess = patron.staked // self._rounds * self._rng.randint(80, 120) // 100
        return max(1, guess // self._unit) * self._unit

    def _rate(self, chair: Chair, rating: Rating) -> Script[None]:
        console = self._console
        visit = yield from console.attempt(_visit_at, console.table, chair)
        if visit and not self._watched[chair].overlooked:
            yield from console.attempt(ratings.rate, console.crew.supervisor, visit, rating)


def _visit_at(casino: Casino, table: str, chair: Chair) -> str | None:
    with casino.unchecked() as context:
        sitting = get_by_name(context.tx, Table, table).seated.get(chair)
        return sitting.visit if sitting else None
