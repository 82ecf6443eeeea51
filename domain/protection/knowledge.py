"""Whether bets knew something of the cards to come: `first_card` and `winning`.

Each round multiplies the evidence by 1 + λx, where x has a mean of 0 for anybody who knows only the
cards that the table has seen, and is never below -1. A large λ is quick on a patron who always
knows, and a small one lasts out the bets of one who seldom does.
"""

from collections.abc import Iterator

import numpy as np

from domain.game.pools import Array
from domain.model.matter import FindingKind, Matter
from domain.protection.shoe_play import Bettor, Dealt
from domain.protection.trail import Trail

# The values of λ that each test tries.
_ON_THE_SIDE = (0.2, 0.45, 0.7, 0.95)
_ON_THE_STAKE = (0.8,)  # for one who bets more when they know
_ON_THE_NET = (0.02, 0.06, 0.15, 0.4, 0.8)


def first_card(dealt: Dealt, bettor: Bettor) -> Iterator[Trail]:
    """A first card of 6 to 9 favours Player, and any other Banker."""
    leaning, share = bettor.stakes @ dealt.sides, dealt.high_share
    tells = dealt.is_sure & (dealt.first_is_high >= 0) & (share > 0) & (share < 1)
    if not len(rows := np.flatnonzero(tells & (leaning != 0))):
        return
    on_player, stake = leaning[rows] > 0, abs(leaning[rows])
    was_right = (on_player == dealt.first_is_high[rows]).astype(int)
    chance = np.where(on_player, share[rows], 1 - share[rows])
    surprise = was_right / chance - 1
    factors = np.outer(surprise, _ON_THE_SIDE), np.outer(surprise * _scaled(stake), _ON_THE_STAKE)
    cost = bettor.nets[rows] @ abs(dealt.sides)
    matter = Matter(FindingKind.FIRST_CARD, (bettor.subject,))
    yield Trail(matter, rows, was_right, chance, stake, cost, np.log1p(np.hstack(factors)))


def winning(dealt: Dealt, bettor: Bettor) -> Iterator[Trail]:
    """Payouts are taken before rounding, since a house that rounds up gives that away knowingly."""
    staked, expected = bettor.stakes.sum(axis=1), (bettor.stakes * dealt.advantages).sum(axis=1)
    worst = staked + expected  # the furthest that a round can fall short
    if not len(rows := np.flatnonzero(dealt.is_sure & (worst > 0))):
        return
    surprise = ((bettor.stakes * dealt.gains).sum(axis=1) - expected)[rows] / worst[rows]
    factors = np.log1p(np.outer(surprise * _scaled(worst[rows]), _ON_THE_NET))
    nets, matter = bettor.nets[rows].sum(axis=1), Matter(FindingKind.WINNING, (bettor.subject,))
    yield Trail(matter, rows, nets, expected[rows], staked[rows], nets, factors)


def _scaled(stakes: Array) -> Array:
    """Each as a share of the largest so far, which is known before the cards are."""
    shares: Array = stakes / np.maximum.accumulate(stakes)
    return shares
