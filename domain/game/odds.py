"""Exact odds, by counting every ordered six-card deal with the code that settles bets.

Ranks and suits matter only to pairs, and only in the first four cards. So those are counted by
their points and pairs, and the third cards by points alone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement

from domain.errors import BadValue
from domain.game.bets import LOSE, PUSH
from domain.game.cards import DECK, RANKS, Card
from domain.game.drawing import banker_draws, player_draws
from domain.game.outcome import Outcome, Score, Winner
from domain.game.paytable import net_per_unit
from domain.game.rules import Rules

_Points = tuple[int, int]  # of one side's first two cards
_Pairing = tuple[bool, bool]  # a pair, a perfect pair
_Ending = tuple[int, int]  # one side's total and number of cards


@dataclass(frozen=True, slots=True)
class BetOdds:
    house_edge: Fraction
    win_chance: Fraction
    lose_chance: Fraction = field(default=Fraction(), compare=False)


@dataclass(frozen=True, slots=True)
class Odds:
    deals: int
    outcomes: Mapping[Winner, int]
    bets: Mapping[str, BetOdds]


def check_decks(decks: int) -> None:
    if not 1 <= decks <= 10:
        raise BadValue(f"A shoe holds 1 to 10 decks, not {decks}.")


def exact_odds(rules: Rules, decks: int) -> Odds:
    check_decks(decks)
    counts = _count_outcomes(decks)
    deals = counts.total()
    winners = dict.fromkeys((Winner.BANKER, Winner.PLAYER, Winner.TIE), 0)
    for outcome, ways in counts.items():
        winners[outcome.winner] += ways
    bets = {}
    for kind in rules.bets:
        lines: Counter[str] = Counter()
        for outcome, ways in counts.items():
            lines[rules.kind(kind).judge(outcome)] += ways
        gain = sum(net_per_unit(rules, kind, line) * ways for line, ways in lines.items())
        wins = deals - lines[LOSE] - lines[PUSH]
        bets[kind] = BetOdds(
            -Fraction(gain) / deals, Fraction(wins, deals), Fraction(lines[LOSE], deals)
        )
    return Odds(deals, winners, bets)


def idle_lines(rules: Rules, decks: int) -> list[tuple[str, int]]:
    """The lines of the house's own bets that no hand can reach, each by its bet and number."""
    idle = []
    for name, bet in rules.side_bets.items():
        reached = set(map(bet.deciding_line, _count_outcomes(decks)))
        idle += [(name, n) for n in range(1, len(bet.lines) + 1) if n not in reached]
    return idle


def covariances(rules: Rules) -> dict[tuple[str, str], Fraction]:
    """Of what a stake of one gains on each pair of bets, when both lie on the same round."""
    kinds = tuple(rules.bets)
    together: Counter[tuple[str, ...]] = Counter()
    for outcome, ways in _count_outcomes(rules.decks).items():
        together[tuple(rules.kind(kind).judge(outcome) for kind in kinds)] += ways
    deals = together.total()
    gains = [
        ({k: net_per_unit(rules, k, line) for k, line in zip(kinds, lines, strict=True)}, ways)
        for lines, ways in together.items()
    ]
    means = {k: Fraction(sum(gain[k] * ways for gain, ways in gains), deals) for k in kinds}
    found = {}
    for one, other in combinations_with_replacement(kinds, 2):
        product = Fraction(sum(gain[one] * gain[other] * ways for gain, ways in gains), deals)
        found[one, other] = found[other, one] = product - means[one] * means[other]
    return found


@cache
def _count_outcomes(decks: int) -> Counter[Outcome]:
    counts: Counter[tuple[tuple[_Ending, _Ending], tuple[_Pairing, _Pairing]]] = Counter()
    for (player, banker), pairings in _openings(decks).items():
        for ending, ways_to_end in _endings(decks, player, banker).items():
            for pairing, ways_to_open in pairings.items():
                counts[ending, pairing] += ways_to_open * ways_to_end
    return Counter(
        {
            Outcome(Score(*ending[0], *pairing[0]), Score(*ending[1], *pairing[1])): ways
            for (ending, pairing), ways in counts.items()
            if ways
        }
    )


def _openings(decks: int) -> dict[tuple[_Points, _Points], Counter[tuple[_Pairing, _Pairing]]]:
    """The ways to deal the first four cards."""
    banker_hands = [
        (first, second, *_describe(DECK[first], DECK[second]))
        for first, second in combinations_with_replacement(range(len(DECK)), 2)
    ]
    openings: dict[tuple[_Points, _Points], Counter[tuple[_Pairing, _Pairing]]]
    openings = defaultdict(Counter)
    for one, other, alike in _hands_apart_from_suit():
        left = [decks] * len(DECK)
        player_ways = alike
        for card in (one, other):
            player_ways *= left[DECK.index(card)]
            left[DECK.index(card)] -= 1
        if not player_ways:
            continue
        player_points, player_pairing = _describe(one, other)
        for first, second, points, pairing in banker_hands:
            ways = left[first] * (left[first] - 1 if first == second else 2 * left[second])
            if ways:
                openings[player_points, points][player_pairing, pairing] += player_ways * ways
    return openings


def _hands_apart_from_suit() -> Iterator[tuple[Card, Card, int]]:
    """Two-card hands, each with the number of ordered hands that differ from it only in suits."""
    for one, other in combinations_with_replacement(RANKS, 2):
        orders = 1 if one == other else 2
        yield Card(one, "S"), Card(other, "S"), 4 * orders
        yield Card(one, "S"), Card(other, "H"), 12 * orders


def _describe(one: Card, other: Card) -> tuple[_Points, _Pairing]:
    low, high = sorted((one.points, other.points))
    return (low, high), (one.rank == other.rank, one == other)


def _endings(
    decks: int, player_two: _Points, banker_two: _Points
) -> dict[tuple[_Ending, _Ending], int]:
    """The ways to deal the fifth and sixth cards, needed or not, after this opening."""
    left = [16 * decks] + [4 * decks] * 9
    for points in (*player_two, *banker_two):
        left[points] -= 1
    rest = sum(left)
    player, banker = sum(player_two) % 10, sum(banker_two) % 10
    endings = {}
    for third in range(10) if player_draws(player, banker) else [None]:
        player_end = (player, 2) if third is None else ((player + third) % 10, 3)
        # When Player stands, one of the six cards stays unused, and can be any other.
        ways = rest - 1 if third is None else left[third]
        if not banker_draws(player, banker, third):
            endings[player_end, (banker, 2)] = ways * (rest if third is None else rest - 1)
            continue
        for last in range(10):
            endings[player_end, ((banker + last) % 10, 3)] = ways * (left[last] - (last == third))
    return endings
