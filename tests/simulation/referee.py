"""Baccarat written a second time, for the auditor. It imports nothing from the product."""

import math
from dataclasses import dataclass
from fractions import Fraction

LOSE, PUSH = -1, 0


def points(cards):
    return sum("A23456789".find(card[0]) + 1 for card in cards) % 10


@dataclass(frozen=True)
class Coup:
    player: list
    banker: list

    @property
    def totals(self):
        return points(self.player), points(self.banker)

    @property
    def winner(self):
        player, banker = self.totals
        return "tie" if player == banker else "player" if player > banker else "banker"


def play(cards):
    """The hand that these cards make in this order, or None if they are too few."""
    if len(cards) < 4:
        return None
    player, banker, rest = [cards[0], cards[2]], [cards[1], cards[3]], list(cards[4:])
    if max(points(player), points(banker)) >= 8:
        return Coup(player, banker)
    banker_draws_up_to = 5
    if points(player) <= 5:
        if not rest:
            return None
        player.append(rest.pop(0))
        banker_draws_up_to = (3, 3, 4, 4, 5, 5, 6, 6, 2, 3)[points(player[2:])]
    if points(banker) <= banker_draws_up_to:
        if not rest:
            return None
        banker.append(rest.pop(0))
    return Coup(player, banker)


def net(kind, stake, coup, rounding):
    """The patron's gain or loss in minor units, at the usual odds."""
    exact = stake * Fraction(_odds(coup)[kind])
    return math.ceil(exact) if rounding == "up" else math.floor(exact)


def _odds(coup):
    (player, banker), hands = coup.totals, (coup.player, coup.banker)
    won = {"player": player > banker, "banker": banker > player}
    pairs = [hand[0][0] == hand[1][0] for hand in hands]
    six, seven = (won["banker"] and banker == total for total in (6, 7))
    player_drew, banker_drew = (len(hand) == 3 for hand in hands)

    def main(side, odds):
        return PUSH if player == banker else odds if won[side] else LOSE

    def when(happened, odds):
        return odds if happened else LOSE

    def dragon_bonus(side, hand):
        if len(hand) == 2 and points(hand) >= 8:
            return main(side, 1)
        by_margin = {9: 30, 8: 10, 7: 6, 6: 4, 5: 2, 4: 1}
        return when(won[side], by_margin.get(abs(player - banker), LOSE))

    return {
        "player": main("player", 1),
        "banker": main("banker", "0.95"),
        "banker_no_commission": main("banker", "0.5" if six else 1),
        "banker_ez": main("banker", PUSH if seven and banker_drew else 1),
        "tie": when(player == banker, 8),
        "player_pair": when(pairs[0], 11),
        "banker_pair": when(pairs[1], 11),
        "either_pair": when(any(pairs), 5),
        "perfect_pair": when(any(hand[0] == hand[1] for hand in hands), 25),
        "lucky_six": when(six, 20 if banker_drew else 12),
        "small_six": when(six and not banker_drew, 22),
        "big_six": when(six and banker_drew, 50),
        "dragon_seven": when(seven and banker_drew, 40),
        "panda_eight": when(won["player"] and player == 8 and player_drew, 25),
        "lucky_seven": when(won["player"] and player == 7, 15 if player_drew else 6),
        "big": when(player_drew or banker_drew, "0.54"),
        "small": when(not (player_drew or banker_drew), "1.5"),
        "dragon_bonus_player": dragon_bonus("player", coup.player),
        "dragon_bonus_banker": dragon_bonus("banker", coup.banker),
    }
