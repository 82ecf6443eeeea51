"""The simulated dealer's entry of bets, right or wrong."""

from itertools import count
from random import Random

from domain.application.contexts import CallSupervisor
from domain.application.rounds import betting
from domain.errors import LateBet, OutsideLimits, StoreUnavailable, WrongMoment
from domain.game.rules import Rules
from shoe_driver.simulator.console import PATIENCE, RETRY_SECONDS, Console, Script
from shoe_driver.simulator.judgement import Felt
from shoe_driver.simulator.mistakes import Bet, Played, as_entered
from shoe_driver.simulator.supervisor import SimulatedSupervisor


class Bookkeeper:
    def __init__(
        self, console: Console, supervisor: SimulatedSupervisor, rules: Rules, rng: Random
    ) -> None:
        self._console = console
        self._supervisor = supervisor
        self._rules = rules
        self._rng = rng
        self._keys = count(1)

    def take_bets(self, played: Played, bets: list[Bet]) -> Script[None]:
        slip_at = self._rng.randrange(len(bets) or 1)
        for index, (spot, stake) in enumerate(bets):
            yield self._rng.uniform(0.5, 2)
            mistake = played.mistake if index == slip_at else None
            entry = as_entered((spot, stake), mistake, self._rules, self._rng)
            if entry and not (yield from self._enter(played, entry)):
                continue  # told of a limit, or excluded, the patron sits out
            played.chips[spot] = stake

    def enter_late(self, played: Played, bet: Bet) -> Script[None]:
        """One try. Whatever the answer, the chips go back to the patron."""
        played.late = bet
        yield 0.5
        try:
            betting.place(self._console.casino, self._ticket(played), *bet)
        except (WrongMoment, OutsideLimits, StoreUnavailable):
            yield 1

    def _enter(self, played: Played, bet: Bet) -> Script[bool]:
        (spot, stake), ticket = bet, self._ticket(played)
        for tries_left in reversed(range(PATIENCE)):
            try:
                betting.place(self._console.casino, ticket, spot, stake)
            except (OutsideLimits, CallSupervisor):
                return False
            except (WrongMoment, StoreUnavailable) as refusal:
                if not tries_left:
                    raise
                if isinstance(refusal, LateBet):  # that key is refused for good
                    ticket = self._ticket(played)
                yield RETRY_SECONDS
                yield from self._console.follow(played)
                ticket = ticket._replace(round_id=played.round_id)
                yield from self._supervisor.let_play_go_on(played.round_id, Felt({}, {}))
            else:
                break
        played.entered[spot] = played.entered.get(spot, 0) + stake
        return True

    def _ticket(self, played: Played) -> betting.Ticket:
        key = f"simulated-{next(self._keys)}"
        return betting.Ticket(self._console.crew.dealer, played.round_id, key)
