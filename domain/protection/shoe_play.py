"""A shoe's rounds as columns of figures, with a row for each round."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from domain.game.cards import DECK, Card
from domain.game.pools import INDEX, MOST_CARDS_A_HAND, POINTS, Array, pool_without
from domain.game.seen_odds import Game
from domain.protection.facts import RoundFacts

_HIGH = (POINTS >= 6).astype(int)  # as the first card, these favour Player
_SIDES: dict[str | None, int] = {"player": 1, "banker": -1, None: 0}


@dataclass(frozen=True, slots=True)
class Dealt:
    """What the cards did, whoever bet. A table has a column for each of `kinds`."""

    rounds: Sequence[RoundFacts]
    kinds: Sequence[str]
    sides: Array  # of each kind: 1 if it backs Player, -1 if Banker, and 0 for a side bet
    advantages: Array  # what a stake of one gains on average, by the cards seen before the round
    gains: Array  # what it did gain
    is_sure: Array  # the round was settled, and the shoe can have held all the cards seen so far
    hands_before: Array
    streak: Array  # the side of the latest winner before the round, or 0
    high_share: Array  # of the cards unseen before the round
    first_is_high: Array  # 1 or 0, or -1 if the first card proves nothing
    is_over: bool


@dataclass(frozen=True, slots=True)
class Bettor:
    """One patron's play on that shoe, in minor units."""

    subject: str
    stakes: Array
    nets: Array
    is_seated: Array


def dealt_from(
    rounds: Sequence[RoundFacts],
    decks: int,
    turned: Card | None = None,
    is_over: bool = True,
) -> Dealt:
    """`turned` began the burn. Cards lost in a gap stay in the pool, as burned ones do."""
    seen = np.zeros((len(rounds) + 1, len(DECK)), dtype=int)
    for row, round_ in enumerate(rounds, 1):
        for card in round_.cards:
            seen[row, INDEX[card]] += 1
    pools = pool_without([turned] if turned else [], decks) - seen.cumsum(axis=0)
    # A round is also in doubt if its own cards are more than the shoe could hold.
    is_possible = (pools[1:] >= 0).all(axis=1) & (pools[:-1].sum(axis=1) >= MOST_CARDS_A_HAND)
    pools = np.where(is_possible[:, None], pools[:-1], decks)
    games = dict.fromkeys(round_.game for round_ in rounds)
    sides = {kind: _SIDES[game.rules.kind(kind).backs] for game in games for kind in game.kinds}
    kinds = list(sides)
    advantages, gains = np.zeros((2, len(rounds), len(kinds)))
    for game in games:
        rows = [row for row, round_ in enumerate(rounds) if round_.game == game]
        cells = np.ix_(rows, [kinds.index(kind) for kind in game.kinds])
        advantages[cells] = game.advantages(pools[rows])
        gains[cells] = [_gains(game, rounds[row]) for row in rows]
    is_sure = is_possible & [round_.outcome is not None for round_ in rounds]
    winners = [_SIDES.get(round_.outcome and round_.outcome.winner, 0) for round_ in rounds]
    is_hand = np.array([bool(round_.cards) for round_ in rounds])
    return Dealt(
        rounds=rounds,
        kinds=kinds,
        sides=np.array(list(sides.values())),
        advantages=advantages,
        gains=gains,
        is_sure=is_sure,
        hands_before=is_hand.cumsum() - is_hand,
        streak=np.array([*accumulate(winners[:-1], lambda last, now: now or last, initial=0)]),
        high_share=pools @ _HIGH / pools.sum(axis=1),
        first_is_high=np.array(
            [_HIGH[INDEX[r.first_card]] if r.first_card else -1 for r in rounds]
        ),
        is_over=is_over,
    )


def _gains(game: Game, round_: RoundFacts) -> list[float]:
    return game.gains(round_.outcome) if round_.outcome else [0.0] * len(game.kinds)


def bettors_at(dealt: Dealt, member_of: Callable[[str], str]) -> list[Bettor]:
    """A member's bets at several seats are taken together."""
    shape = len(dealt.rounds), len(dealt.kinds)
    money: dict[str, Array] = defaultdict(lambda: np.zeros((2, *shape), dtype=np.int64))
    seated: dict[str, Array] = defaultdict(lambda: np.zeros(shape[0], dtype=bool))
    for row, round_ in enumerate(dealt.rounds):
        for bet in round_.bets:
            stakes, nets = money[member_of(bet.subject)]
            stakes[row, dealt.kinds.index(bet.kind)] += bet.stake
            nets[row, dealt.kinds.index(bet.kind)] += bet.net
        for patron in round_.seated:
            seated[member_of(patron)][row] = True
    return [
        Bettor(subject, stakes, nets, seated[subject] | stakes.any(axis=1))
        for subject, (stakes, nets) in sorted(money.items())
    ]


def expectation(dealt: Dealt, bettor: Bettor) -> int:
    """What their bets were worth to them by the exact odds, in minor units."""
    return round(float((bettor.stakes * dealt.advantages).sum()))
