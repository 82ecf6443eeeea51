"""Simulated shoes of a game: the yardstick for a real shoe, and for what counting is worth."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from domain.game.cards import DECK
from domain.game.pools import MOST_CARDS_A_HAND, POINTS, Array, play
from domain.game.seen_odds import Game

SHOES = 2000
_SEED = 7  # fixed, so that every analysis of one history agrees
_FEWEST_CARDS = 12  # no house deals deeper, so a simulated shoe's odds stand still from here
_USUAL_BURN = 7  # the unseen cards that a turned card calls for, on average
_POOLS_AT_ONCE = 250  # which stay in the processor's cache


@dataclass(frozen=True, slots=True)
class Yardstick:
    """Each has a row for each round of a shoe, and a column for each shoe."""

    advantages: dict[str, Array]  # the patron's, by side bet
    unseen: Array  # the number of cards before the round. 0 if the round was never dealt.


@lru_cache(maxsize=16)
def yardstick_for(game: Game) -> Yardstick:
    """It takes about a second. The burn is not seen, so it is as if it lay at the back."""
    decks, shoes = game.rules.decks, np.arange(SHOES)
    # NumPy promises that this generator, unlike its newer one, never changes its numbers.
    chance = np.random.RandomState(_SEED)
    cards = (chance.rand(SHOES, decks * len(DECK)).argsort(axis=1) % len(DECK)).astype(np.int8)
    pools, dealt = np.full((SHOES, len(DECK)), decks), np.zeros(SHOES, dtype=int)
    goes_on = np.ones(SHOES, dtype=bool)
    columns = [game.kinds.index(kind) for kind in game.side_bets]
    advantages, unseen = [], []
    while goes_on.any():
        batches = np.split(pools, SHOES // _POOLS_AT_ONCE)
        advantages.append(np.vstack([game.advantages(each)[:, columns] for each in batches]))
        unseen.append(goes_on * (cards.shape[1] - dealt))
        coming = [cards[shoes, dealt + place] for place in range(MOST_CARDS_A_HAND)]
        taken = play([POINTS[card] for card in coming])[1]
        goes_on &= dealt + taken <= cards.shape[1] - _FEWEST_CARDS
        for place, card in enumerate(coming):
            pools[shoes, card] -= goes_on & (place < taken)
        dealt += goes_on * taken
    by_bet = np.array(advantages, dtype=np.float32).transpose(2, 0, 1).copy()
    return Yardstick(dict(zip(game.side_bets, by_bet, strict=True)), np.array(unseen))


def counters_take(
    game: Game, kind: str, cards_behind_cut: int, one_more: bool
) -> tuple[float, float]:
    """The stakes that a perfect counter gains in a shoe, and the rounds that they bet on."""
    yardstick = yardstick_for(game)
    unseen, advantage = yardstick.unseen, yardstick.advantages[kind]
    burn = game.rules.burn if isinstance(game.rules.burn, int) else _USUAL_BURN
    is_dealt = unseen > cards_behind_cut + burn
    if one_more:
        is_dealt[1:] |= is_dealt[:-1] & (unseen[1:] > 0)
    is_good = is_dealt & (advantage > 0)
    return float(advantage[is_good].sum() / SHOES), float(is_good.sum() / SHOES)
