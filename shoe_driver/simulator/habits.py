"""How regulars choose their bets: honestly by some habit, or by knowing what they should not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from domain.game.cards import Card
from domain.game.drawing import Place, next_place
from domain.game.outcome import Outcome, Winner
from domain.game.rules import Rules

# Each kind of bet, with its stake as a multiple of the regular's usual one.
Wishes = dict[str, int]
_LATE_IN_THE_SHOE = 60  # hands
_DROUGHT = 25
_LONGEST_PROGRESSION = 16
# The published count for Dragon 7 (Eliot Jacobson), and the count per deck at which to bet.
_TAGS, _TRIGGER = (0, 0, 0, 0, -1, -1, -1, -1, 2, 2), 4


@dataclass(slots=True)
class Sight:
    """The table before a round. Only a cheat looks at `coming`."""

    decks: int
    player: str  # the main bets
    banker: str
    side_bet: str | None  # the one that tempts people here
    seen: list[Card]
    streak: Winner = Winner.BANKER  # the latest winner, ties apart
    hands: int = 0
    since_hit: int | None = None  # hands since the side bet won
    coming: Sequence[Card] = ()
    # What a stake of one on the side bet gains on average, given the cards seen.
    advantage: Callable[[Sequence[Card]], float] = lambda _seen: -1

    def on(self, winner: Winner) -> str:
        return self.player if winner is Winner.PLAYER else self.banker

    def note(self, cards: Sequence[Card], winner: Winner | None, side_bet_won: bool) -> None:
        self.seen += cards
        self.hands += 1
        self.streak = winner if winner and winner is not Winner.TIE else self.streak
        if side_bet_won or self.since_hit is not None:
            self.since_hit = 0 if side_bet_won else (self.since_hit or 0) + 1


def first_sight(rules: Rules) -> Sight:
    def main(side: str) -> str:
        backing = [kind for kind in rules.bets if rules.kind(kind).backs == side]
        return (backing or list(rules.bets))[0]

    side_bets = [kind for kind in rules.bets if not rules.kind(kind).backs]
    tempting = [kind for kind in ("dragon_seven", "lucky_six") if kind in side_bets]
    side_bet = next(iter([*tempting, *rules.side_bets, *side_bets]), None)
    return Sight(rules.decks, main("player"), main("banker"), side_bet, [])


class Habit:
    """By itself, that of somebody who picks a side at random."""

    name = "picks a side at random"

    def __init__(self, rng: Random, skill: float = 1, is_flat: bool = False) -> None:
        self.rng = rng
        self.is_flat = is_flat  # never varies the stake
        self.skill = skill  # of a cheat: the share of rounds in which it works

    def wishes(self, sight: Sight) -> Wishes:
        wishes = {self.main_bet(sight): self.size(sight)}
        if sight.side_bet and self.is_tempted(sight):
            wishes[sight.side_bet] = 1
        return wishes

    def main_bet(self, sight: Sight) -> str:
        return sight.player if self.rng.random() < 0.5 else sight.banker

    def size(self, sight: Sight) -> int:
        return 1 if self.is_flat else (1, 1, 1, 2, 3, 5)[int(6 * self.rng.random())]

    def is_tempted(self, sight: Sight) -> bool:
        return self.rng.random() < 0.1


class FollowsStreaks(Habit):
    name = "follows the streak"

    def main_bet(self, sight: Sight) -> str:
        return sight.on(sight.streak)


class BreaksStreaks(Habit):
    name = "bets against the streak"

    def main_bet(self, sight: Sight) -> str:
        return sight.banker if sight.streak is Winner.PLAYER else sight.player


class ChasesHits(Habit):
    name = "chases a side bet after it wins"

    def is_tempted(self, sight: Sight) -> bool:
        return sight.since_hit is not None and sight.since_hit < 8


class ChasesDroughts(Habit):
    name = "chases a side bet that seems due"

    def is_tempted(self, sight: Sight) -> bool:
        return (sight.hands if sight.since_hit is None else sight.since_hit) >= _DROUGHT


class BetsLate(Habit):
    name = "takes the side bet late in the shoe"

    def is_tempted(self, sight: Sight) -> bool:
        return sight.hands >= _LATE_IN_THE_SHOE


class RaisesAfterLosses(Habit):
    name = "doubles after a loss"
    _stake = 0

    def main_bet(self, sight: Sight) -> str:
        return sight.banker

    def size(self, sight: Sight) -> int:
        lost = sight.streak is Winner.PLAYER and 0 < self._stake < _LONGEST_PROGRESSION
        self._stake = 2 * self._stake if lost else 1
        return self._stake


HONEST = (
    FollowsStreaks,
    BreaksStreaks,
    ChasesHits,
    ChasesDroughts,
    BetsLate,
    RaisesAfterLosses,
    Habit,
)


class KnowsFirstCard(Habit):
    name = "knows the first card"

    def main_bet(self, sight: Sight) -> str:
        if sight.coming and self.rng.random() < self.skill:
            return sight.player if sight.coming[0].points >= 6 else sight.banker
        return super().main_bet(sight)


class KnowsResult(Habit):
    name = "knows the order of the cards"

    def main_bet(self, sight: Sight) -> str:
        if self.rng.random() < self.skill and (outcome := outcome_of(sight.coming)):
            return sight.on(outcome.winner)
        return super().main_bet(sight)


class Counts(Habit):
    """With less than full skill, they miss that share of their bets, and place cover bets."""

    name = "counts the side bet"

    def is_tempted(self, sight: Sight) -> bool:
        if sight.side_bet == "dragon_seven":
            decks_left = sight.decks - len(sight.seen) / 52
            is_good = sum(_TAGS[card.points] for card in sight.seen) >= _TRIGGER * decks_left
        else:
            is_good = sight.advantage(sight.seen) > 0
        return self.rng.random() < (self.skill if is_good else (1 - self.skill) / 4)


class Offsets(Habit):
    """The second of two, who takes the other side for as much."""

    name = "offsets a partner's bets"

    def __init__(self, rng: Random, skill: float = 1) -> None:
        super().__init__(rng, skill)
        self.partner: Wishes = {}  # what the first has just bet

    def wishes(self, sight: Sight) -> Wishes:
        if self.rng.random() >= self.skill:
            return super().wishes(sight)
        other = {sight.player: sight.banker, sight.banker: sight.player}
        return {other[kind]: size for kind, size in self.partner.items() if kind in other}


class Accomplice(Habit):
    name = "is offset by a partner"


class Favourite(Habit):
    name = "has winning bets raised by corrections"


class PastPosts(Habit):
    name = "tries to bet once the result is known"


def outcome_of(coming: Sequence[Card]) -> Outcome | None:
    """None if the cards run out."""
    layout: dict[Place, Card] = {}
    for card in coming:
        if place := next_place(layout):
            layout[place] = card
    return None if next_place(layout) else Outcome.of(layout)
