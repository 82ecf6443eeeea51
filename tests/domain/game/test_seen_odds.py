import json
from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest

from domain.game.cards import DECK, Card
from domain.game.drawing import next_place
from domain.game.odds import exact_odds
from domain.game.outcome import Outcome
from domain.game.paytable import net_per_unit
from domain.game.rules_file import parse_rules
from domain.game.seen_odds import odds_after

# The house's own bet hangs on pairs and totals at once, which no built-in one does.
RULES = parse_rules("""
extends = "all"
[side_bets.twins]
label = "Twins"
min = 1
max = 10
lines = [
  { pays = 90, player_pair = true, banker_pair = true, winner = "player" },
  { pays = 7, banker_pair = true, cards = [5, 6] },
  { pays = 0, player_pair = true, player_total = 0 },
]
""")
SMALL_SHOES = ["KS KS KH QD QD 5S 9H", "TS TS JS JS TH 4C 4C", "2S 2H 3S 3S 7D 8C AH"]


def every_deal(cards):
    outcomes = Counter()
    for deal in permutations(cards, 6):
        layout = {}
        while place := next_place(layout):
            layout[place] = deal[len(layout)]
        outcomes[Outcome.of(layout)] += 1
    return outcomes


@pytest.mark.parametrize("left", SMALL_SHOES)
def test_a_small_shoe_agrees_with_dealing_it_in_every_order(left):
    cards = list(map(Card.parse, left.split()))
    outcomes = every_deal(cards)
    odds = odds_after(list((Counter(DECK * 2) - Counter(cards)).elements()), RULES, decks=2)
    assert odds.deals == outcomes.total() == 5040
    for winner, deals in odds.outcomes.items():
        assert deals == sum(n for outcome, n in outcomes.items() if outcome.winner is winner)
    for kind, bet in odds.bets.items():
        judge = RULES.kind(kind).judge
        gain = sum(n * net_per_unit(RULES, kind, judge(each)) for each, n in outcomes.items())
        assert float(bet.house_edge) == pytest.approx(float(-gain / Fraction(5040)), abs=1e-12), (
            kind
        )


def test_with_nothing_seen_it_is_the_full_shoe():
    seen, full = odds_after([], RULES, 8), exact_odds(RULES, 8)
    assert (seen.deals, seen.outcomes) == (full.deals, full.outcomes)
    for kind, bet in full.bets.items():
        assert abs(seen.bets[kind].house_edge - bet.house_edge) < 1e-12, kind
        assert abs(seen.bets[kind].win_chance - bet.win_chance) < 1e-12, kind


def test_the_command_gives_the_known_edges_with_eights_and_nines_gone(sabot):
    gone = " ".join(rank + suit for rank in "89" for suit in "shdc" * 4)
    done = sabot("odds", "--rules", "ez", "--seen", gone, "--json")
    edges = {
        kind: round(100 * b["house_edge"], 4) for kind, b in json.loads(done.stdout)["bets"].items()
    }
    assert (edges["dragon_seven"], edges["player"]) == (-10.8629, 1.0908)
    assert "favour the patron: dragon_seven" in done.stderr


@pytest.mark.parametrize(
    ("seen", "cause"),
    [
        ("8S 8S", "8S is seen 2 times, but the shoe holds 1"),
        ("8S 1X", "1X"),
        (" ".join(card.code for card in DECK[5:]), "the shoe has 5 left"),
    ],
)
def test_cards_that_cannot_have_been_seen_are_refused(sabot, seen, cause):
    assert cause in sabot("odds", "--decks", "1", "--seen", seen, status=2).stderr
