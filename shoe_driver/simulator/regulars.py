"""The company of `simulate --cheats`: members who keep their seats and their habits."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from domain.game.bets import LOSE, PUSH
from domain.game.cards import Card
from domain.game.drawing import is_complete
from domain.game.money import Currency
from domain.game.outcome import Outcome
from domain.game.pools import MOST_CARDS_A_HAND, pool_without
from domain.game.rules import PATRONS_PER_SEAT, Rules
from domain.game.rules_file import rules_text
from domain.game.seen_odds import Game, game_of
from domain.model.book import Spot
from shoe_driver.simulator import habits
from shoe_driver.simulator.habits import Habit
from shoe_driver.simulator.mistakes import Bet
from shoe_driver.simulator.patrons import Patrons, SimulatedPatron
from shoe_driver.simulator.shoe import EmulatedShoe

_FIRST_CHEAT, _FIRST_HONEST = 9001, 20_001  # member numbers


class Part(NamedTuple):
    habit: type[Habit]
    skill: float = 1
    purse: int = 20  # the usual stake, in table minimums
    member: str = ""

    @property
    def description(self) -> str:
        return self.habit.name + ("" if self.skill == 1 else f", {self.skill:.0%} of the time")


# Those in one row sit at one table.
_CHEATS = (
    [Part(habits.KnowsFirstCard, purse=100)],
    [Part(habits.Accomplice, purse=400), Part(habits.Offsets, 0.95, purse=400)],
    [Part(habits.Favourite, 0.3)],
    [Part(habits.PastPosts, 0.4)],
    [Part(habits.Counts, purse=5)],
    [Part(habits.KnowsFirstCard, 0.5, purse=50)],
    [Part(habits.KnowsResult, 0.5, purse=50)],
    [Part(habits.Counts, 0.8, purse=10)],
)


def cast_of(number: int, tables: int, rules: Rules) -> list[Part]:
    """For the table of this number, as far as it has chairs. Each cheat plays at one table."""
    cheats = [(row, part) for row, party in enumerate(_CHEATS) for part in party]
    cast = [
        part._replace(member=str(member))
        for member, (row, part) in enumerate(cheats, _FIRST_CHEAT)
        if row % tables == number - 1
    ]
    for index, habit in enumerate(habits.HONEST):
        member = _FIRST_HONEST + (number - 1) * len(habits.HONEST) + index
        cast.append(Part(habit, purse=(2, 5, 20, 100)[member % 4], member=str(member)))
    return cast[: len(rules.seats) * PATRONS_PER_SEAT]


class Regulars(Patrons):
    def __init__(
        self, rng: Random, rules: Rules, currency: Currency, shoe: EmulatedShoe, cast: list[Part]
    ) -> None:
        super().__init__(rng, rules, currency)
        self._shoe, self._game = shoe, game_of(rules_text(rules))
        self._hands_seen = shoe.hand.number
        self.side_purse = 25  # everybody's usual side bet, in its minimums
        self.sight = habits.first_sight(rules)
        chairs = [(seat, slot) for slot in range(1, PATRONS_PER_SEAT + 1) for seat in rules.seats]
        self.company = {
            SimulatedPatron(*chair, part.purse, 0, part.member): part.habit(rng, part.skill)
            for chair, part in zip(chairs, cast, strict=False)
        }
        self.seated = list(self.company)

    def change_over(self) -> None:
        self._hands_seen = self._shoe.hand.number
        self.sight = habits.first_sight(self._rules)
        self.sight.advantage = partial(_advantage, self._game, self.sight.side_bet)

    def bets(self) -> list[Bet]:
        self._look()
        bets, wishes = [], habits.Wishes()
        for patron, habit in self.company.items():
            if isinstance(habit, habits.Offsets):
                habit.partner = wishes
            wishes = habit.wishes(self.sight)
            bets += [self.bet(patron, kind, size) for kind, size in wishes.items()]
        return bets

    def bet(self, patron: SimulatedPatron, kind: str, size: int) -> Bet:
        least, most = self._limits[kind]
        usual = least * (patron.purse if kind in self._main else self.side_purse)
        return Spot(patron.seat, kind, patron.slot), min(most, usual * size)

    def _look(self) -> None:
        shoe, sight = self._shoe, self.sight
        if not sight.seen and shoe.dealt and self._rules.burn == "turned_card":
            sight.seen.append(shoe.dealt[0].card)
        if shoe.hand.number != self._hands_seen:
            self._hands_seen, cards = shoe.hand.number, list(shoe.layout.values())
            outcome = Outcome.of(shoe.layout) if is_complete(shoe.layout) else None
            line = outcome and sight.side_bet and self._rules.kind(sight.side_bet).judge(outcome)
            sight.note(cards, outcome and outcome.winner, line not in (None, LOSE, PUSH))
        sight.coming = shoe.coming


def _advantage(game: Game, kind: str | None, seen: Sequence[Card]) -> float:
    pool = pool_without(seen, game.rules.decks)
    if kind is None or pool.min() < 0 or pool.sum() < MOST_CARDS_A_HAND:
        return -1
    return float(game.advantages(pool[None])[0, game.kinds.index(kind)])
