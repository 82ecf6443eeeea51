"""Whether a side bet was placed when the cards favoured it: `counting`.

Rounds of one shoe are not independent, and edges swing most late in it. So a patron's decisions
through a whole shoe get a score for how well "bet when the edge is good" explains them, and that is
divided by the mean score of the same decisions against the simulated shoes and this one. If the
decisions took no notice of the cards, this shoe is just one of many, and the factor's mean is 1.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from domain.game.pools import Array
from domain.game.seen_odds import Game
from domain.model.matter import FindingKind, Matter
from domain.protection.shoe_play import Bettor, Dealt
from domain.protection.trail import Trail
from domain.protection.yardstick import yardstick_for

# A round's grade is the number of these that the patron's advantage exceeds.
_GRADES = np.array([-0.015, 0, 0.025], dtype=np.float32)
_FAVOURS = 1  # the index of 0
# How likely a counter is to bet at each grade: a keen one, and one who hides among cover bets.
# Both are milder than real counters, since a sharp score is ruined by one stray bet.
_HABITS = np.array([[0.1, 0.17, 0.5, 0.72], [0.12, 0.16, 0.33, 0.48]])
# What a bet, and then a pass, adds to the score for each grade that its round exceeds.
_REWARDS = np.hstack([np.diff(np.log(_HABITS)), np.diff(np.log1p(-_HABITS))]).astype(np.float32)


def counting(dealt: Dealt, bettor: Bettor) -> Iterator[Trail]:
    """A shoe is judged once, when it is over: a look at each round would break the guarantee."""
    if not dealt.is_over:
        return
    game = dealt.rounds[-1].game
    counts = dealt.is_sure & [round_.game == game for round_ in dealt.rounds]
    for kind in game.side_bets:
        column = dealt.kinds.index(kind)
        stakes, advantage = counts * bettor.stakes[:, column], dealt.advantages[:, column]
        if not len(rows := np.flatnonzero(stakes)):
            continue
        simulated = _simulated_grades(game, kind).astype(np.float32)
        hands = np.minimum(dealt.hands_before, simulated.shape[1] - 1)
        seated = counts & bettor.is_seated
        # Whether they bet; whether they bet high; and whether they sat down only to bet.
        readings = [(stakes > 0, seated), (2 * stakes > stakes.max(), seated), (stakes > 0, counts)]
        weights = _log_factors(readings, advantage > _GRADES[:, None], simulated, hands)
        staked, usual = stakes[rows], _favoured_share(game, kind)[hands[rows]]
        yield Trail(
            Matter(FindingKind.COUNTING, (bettor.subject,), kind),
            rows,
            observed=staked * (advantage[rows] > 0),
            expected=staked * usual,
            staked=staked,
            cost=bettor.nets[rows, column],
            weights=weights,
        )


def _log_factors(
    readings: list[tuple[Array, Array]], real: Array, simulated: Array, hands: Array
) -> Array:
    """One for each reading and habit. A reading is the rounds with a bet, and with a chance of one.

    `real` is [grade, round], and `simulated` is [grade, hand, shoe].
    """
    # [reading and whether it is of bets or of passes, round]
    decisions = np.array(
        [each for bet, could in readings for each in (bet, could & ~bet)], np.float32
    )
    by_hand = decisions @ np.eye(simulated.shape[1], dtype=np.float32)[hands]
    # [decision, grade, shoe]: how many of the decision's rounds exceed the grade. Ours is shoe 0.
    counts = np.dstack([decisions @ real.T, (by_hand @ simulated).swapaxes(0, 1)])
    # [reading and habit, shoe]
    scores = _REWARDS @ counts.reshape(len(readings), _REWARDS.shape[1], -1)
    scores = scores.reshape(-1, counts.shape[-1])
    scores -= scores.max(axis=1, keepdims=True)
    factors: Array = scores[:, 0] - np.log(np.exp(scores).mean(axis=1))
    return factors[None].astype(float)


@lru_cache(maxsize=24)  # each takes half a megabyte
def _simulated_grades(game: Game, kind: str) -> Array:
    """Whether the advantage exceeds a grade: by grade, hand and shoe."""
    return yardstick_for(game).advantages[kind] > _GRADES[:, None, None]


@lru_cache(maxsize=256)
def _favoured_share(game: Game, kind: str) -> Array:
    shares: Array = _simulated_grades(game, kind)[_FAVOURS].mean(axis=1, dtype=float)
    return shares
