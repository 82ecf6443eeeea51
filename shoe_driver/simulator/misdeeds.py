"""The simulated cheats who act after a round: one bets late, and one has friends on the staff."""

from contextlib import suppress
from itertools import count
from random import Random

from domain.application.rounds import betting, rulings
from domain.errors import LateBet
from domain.model.book import Spot
from domain.model.round_state import Status
from domain.model.ruling import Action, Ruling
from domain.views.rounds.round_view import RoundView
from shoe_driver.simulator import habits
from shoe_driver.simulator.cashier import Cashier
from shoe_driver.simulator.console import Console, Script
from shoe_driver.simulator.patrons import SimulatedPatron
from shoe_driver.simulator.regulars import Regulars

_RAISED_BY = 20
_MOST_FAVOURS = 6  # after which the staff lose their nerve


class Misdeeds:
    def __init__(self, console: Console, cashier: Cashier, regulars: Regulars, rng: Random) -> None:
        self._console, self._cashier, self._regulars, self._rng = console, cashier, regulars, rng
        self._keys, self._favours = count(1), 0

    def after(self, round_id: str) -> Script[None]:
        for patron, habit in self._regulars.company.items():
            is_tempted = isinstance(habit, habits.PastPosts | habits.Favourite)
            if not (is_tempted and self._rng.random() < habit.skill):
                continue
            screen = yield from self._console.round(round_id)
            if not (screen and screen.status is Status.SETTLED and screen.outcome):
                return
            winning = self._regulars.sight.on(screen.outcome.winner)
            if isinstance(habit, habits.PastPosts):
                self._bet_late(screen, patron, winning)
            elif self._favours < _MOST_FAVOURS:
                yield from self._raise_the_stake(screen, Spot(patron.seat, winning, patron.slot))

    def _bet_late(self, screen: RoundView, patron: SimulatedPatron, kind: str) -> None:
        ticket = betting.Ticket(self._console.crew.dealer, screen.id, f"late-{next(self._keys)}")
        with suppress(LateBet):  # the refusal is recorded, which is what the detector goes by
            betting.place(self._console.casino, ticket, *self._regulars.bet(patron, kind, 5))

    def _raise_the_stake(self, screen: RoundView, spot: Spot) -> Script[None]:
        console, crew = self._console, self._console.crew
        won = [b for b in screen.bets if Spot(b.seat, b.kind, b.slot) == spot and (b.net or 0) > 0]
        most = console.casino.currency.minor(screen.rules.bets[spot.kind].maximum)
        if not won or (stake := min(most, _RAISED_BY * won[0].stake)) == won[0].stake:
            return
        self._favours += 1
        ruling = Ruling(Action.CORRECT_BETS, "The stake was keyed wrongly", stakes={spot: stake})
        yield from console.attempt(
            rulings.submit, crew.dealer, screen.id, ruling, screen.revision, crew.supervisor
        )
        if corrected := (yield from console.round(screen.id)):
            self._cashier.take_and_pay(corrected)
        yield from self._cashier.settle_up()
