"""The odds of a part-dealt shoe, from the code that settles bets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from math import perm

from domain.errors import BadValue
from domain.game.bets import LOSE, PUSH
from domain.game.cards import Card
from domain.game.odds import BetOdds, Odds, check_decks
from domain.game.outcome import Outcome, Winner
from domain.game.paytable import net_per_unit
from domain.game.pools import MOST_CARDS_A_HAND, Array, Means, count_deals, pool_without
from domain.game.rules import Rules
from domain.game.stored_rules import stored_rules
from domain.language import _


@dataclass(frozen=True)
class Game:
    """What decides the odds at a table. Rules that differ only in their limits share one."""

    terms: str
    rules: Rules = field(compare=False)

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(self.rules.bets)

    @property
    def side_bets(self) -> tuple[str, ...]:
        return tuple(kind for kind in self.kinds if not self.rules.kind(kind).backs)

    def advantages(self, pools: Array) -> Array:
        """What a stake of one gains on average: a row for each pool, a column for each kind."""
        return self._means.over(pools)

    def gains(self, outcome: Outcome) -> list[float]:
        """What a stake of one gains on each kind, before a payout is rounded."""
        return [self.gain(kind, outcome) for kind in self.kinds]

    def gain(self, kind: str, outcome: Outcome) -> float:
        return self._per_unit[kind, self.rules.kind(kind).judge(outcome)]

    @cached_property
    def _per_unit(self) -> dict[tuple[str, str], float]:
        return {
            (kind, line): float(net_per_unit(self.rules, kind, line))
            for kind, offer in self.rules.bets.items()
            for line in (*offer.odds, PUSH, LOSE)
        }

    @cached_property
    def _means(self) -> Means:
        return Means([partial(self.gain, kind) for kind in self.kinds])


@lru_cache(maxsize=256)
def game_of(rules_text: str) -> Game:
    """Of rules as the log keeps them."""
    rules = stored_rules(rules_text)
    odds = {kind: offer.odds for kind, offer in rules.bets.items()}
    terms = repr((rules.decks, rules.burn, rules.commission_percent, odds, rules.side_bets))
    return _shared(Game(terms, rules))


@lru_cache(maxsize=32)
def _shared(game: Game) -> Game:
    """The first of its equals, which may have made its table already."""
    return game


def odds_after(seen: Sequence[Card], rules: Rules, decks: int) -> Odds:
    """Of the next round. The counts of deals are exact, and the shares good to 12 digits."""
    check_decks(decks)
    for card, times in Counter(seen).most_common(1):
        if times > decks:
            raise BadValue(
                _(
                    "{card} is seen {times} times, but the shoe holds {decks}.",
                    card=card.code,
                    times=times,
                    decks=decks,
                )
            )
    pool = pool_without(seen, decks)
    if (left := int(pool.sum())) < MOST_CARDS_A_HAND:
        raise BadValue(_("A round may take six cards, and the shoe has {left} left.", left=left))

    def wins(kind: str, outcome: Outcome) -> bool:
        return rules.kind(kind).judge(outcome) not in (PUSH, LOSE)

    gains = Game("", rules).advantages(pool[None])[0]
    chances = Means([partial(wins, kind) for kind in rules.bets]).over(pool[None])[0]
    bets = {
        kind: BetOdds(-Fraction(gain), Fraction(chance))
        for kind, gain, chance in zip(rules.bets, gains, chances, strict=True)
    }
    winners = {
        winner: count_deals(pool, partial(_is_won_by, winner))
        for winner in (Winner.BANKER, Winner.PLAYER, Winner.TIE)
    }
    return Odds(perm(left, MOST_CARDS_A_HAND), winners, bets)


def _is_won_by(winner: Winner, outcome: Outcome) -> bool:
    return outcome.winner is winner
