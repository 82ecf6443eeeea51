"""A simulated dealer, who works a table through the same use cases as the console.

The work is a script: a generator that yields the seconds to wait. Whoever runs it owns the clock,
so the same dealer serves a flat-out simulation and the demo.
"""

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import TypeVar

from domain.application import betting, dealing
from domain.application.access import Actor
from domain.application.casino import Casino
from domain.errors import OutsideLimits, StoreUnavailable, WrongMoment
from domain.game.drawing import Place
from domain.game.rules import Rules
from domain.model.round import Round
from domain.views.directory import identified
from shoe_driver.simulator.cable import Cable
from shoe_driver.simulator.patrons import Patrons
from shoe_driver.simulator.shoe import EmulatedShoe, NextDraw

T = TypeVar("T")
Script = Generator[float, None, T]

_RETRY_SECONDS = 0.5
_PATIENCE = 20  # tries, before the dealer gives up on a step


@dataclass(frozen=True, slots=True)
class Crew:
    dealer: Actor
    supervisor: Actor
    manager: Actor  # a second supervisor, for what takes two


class SimulatedDealer:
    def __init__(
        self,
        casino: Casino,
        table: str,
        rules: Rules,
        crew: Crew,
        shoe: EmulatedShoe,
        cable: Cable,
        rng: Random,
    ) -> None:
        self.casino = casino
        self.table = table
        self.rules = rules
        self.crew = crew
        self.shoe = shoe
        self.cable = cable
        self.patrons = Patrons(rng, rules, casino.currency)
        self._rng = rng

    def sign_in(self) -> Script[None]:
        yield from self.attempt(dealing.sign_in, self.crew.dealer, self.table)
        self.cable.send(self.shoe.power_on())
        yield 1

    def sign_out(self) -> Script[None]:
        yield from self.attempt(dealing.sign_out, self.crew.dealer, self.table)

    def play_round(self) -> Script[str]:
        """One round, after a change of shoe if that is due. Returns its id."""
        if self.shoe.next_draw is NextDraw.FINISHED:
            yield from self._change_shoe()
        round_id = yield from self.attempt(dealing.next_round, self.crew.dealer, self.table)
        yield from self._take_bets(round_id)
        yield from self._deal(round_id)
        yield self._rng.uniform(6, 12)  # taking and paying
        return round_id

    def attempt(self, use_case: Callable[..., T], *arguments: object) -> Script[T]:
        """As a person would: if the moment is wrong, wait a little and try again."""
        for _ in range(_PATIENCE):
            with suppress(WrongMoment, StoreUnavailable):
                return use_case(self.casino, *arguments)
            yield _RETRY_SECONDS
        return use_case(self.casino, *arguments)

    def _change_shoe(self) -> Script[None]:
        self.cable.send(self.shoe.shuffle())
        batch = f"B{self._rng.randrange(10**6):06}"
        yield from self.attempt(dealing.new_shoe, self.crew.dealer, self.table, batch)
        self.patrons.change_over()
        while self.shoe.next_draw is NextDraw.BURN:
            yield 0.5
            self.cable.send(self.shoe.draw())
        yield 2

    def _take_bets(self, round_id: str) -> Script[None]:
        for number, (spot, stake) in enumerate(self.patrons.bets()):
            yield self._rng.uniform(0.5, 2)
            ticket = betting.Ticket(self.crew.dealer, round_id, f"simulated-{number}")
            with suppress(OutsideLimits):  # told of the Player-Banker gap, the patron sits out
                yield from self.attempt(betting.place, ticket, spot, stake)
        yield self._rng.uniform(1, 3)
        yield from self.attempt(dealing.close_betting, self.crew.dealer, round_id)

    def _deal(self, round_id: str) -> Script[None]:
        turn = partial(self.attempt, dealing.turn, self.crew.dealer, round_id)
        while True:
            yield self._rng.uniform(1, 2.5)
            self.cable.send(self.shoe.draw())
            if self.shoe.cut_card_just_out and not self.shoe.protocol.gives_places:
                yield from self.attempt(dealing.cut_card, self.crew.dealer, self.table)
            if self.rules.conceals and Place.B2 in self.shoe.layout:
                yield 2
                yield from turn()
            if self.shoe.next_draw is not NextDraw.MID_HAND:
                break
        yield from self.attempt(_check_closed, round_id)


def _check_closed(casino: Casino, round_id: str) -> None:
    with casino.unchecked() as work:  # which sees a batch that is not yet committed
        round_ = identified(work.tx, Round, round_id)
        if not round_.is_closed:
            raise WrongMoment(f"Round {round_.number} at {round_.table} is still {round_.status}.")
