"""How often fair tables fall outside the band that reports draw around theo.

python -m tests.benchmarks.chance_band [TABLES] [RULES]

The simulator's patrons bet on shuffled shoes, dealt down to a cut card and paid by the paytable.
"""

import sys
from collections import Counter
from datetime import UTC, datetime
from importlib.resources import files
from random import Random

from domain.game.cards import DECK
from domain.game.drawing import next_place
from domain.game.money import Currency
from domain.game.outcome import Outcome
from domain.game.paytable import pay
from domain.game.rules_file import parse_rules, spelt_out
from domain.views.reports.chance import Run
from shoe_driver.simulator.patrons import Patrons

LENGTHS = (10, 100, 300)
_BEHIND_CUT_CARD = 16
_USD = Currency("USD", 2)


def rounds_at_a_table(rules, rng):
    """Each round with bets, as its stakes by kind and the house's win."""
    patrons = Patrons(rng, rules, _USD)
    while True:
        shoe = rng.sample(list(DECK) * rules.decks, len(DECK) * rules.decks)
        patrons.change_over()
        while len(shoe) > _BEHIND_CUT_CARD:
            bets, layout, stakes = patrons.bets(), {}, Counter()
            while place := next_place(layout):
                layout[place] = shoe.pop()
            for spot, stake in bets:
                stakes[spot.kind] += stake
            outcome = Outcome.of(layout)
            if bets:
                yield stakes, -sum(pay(rules, _USD, s.kind, n, outcome).net for s, n in bets)


def measure(rules_text, tables, lengths=LENGTHS):
    """Counts tables by length and "above", "below" or "ever", looking at every tenth round."""
    rules, found, now = parse_rules(rules_text), Counter(), datetime.now(UTC)
    for seed in range(tables):
        run, ever, rounds = Run(), False, rounds_at_a_table(rules, Random(seed))
        while run.rounds < max(lengths):
            run.add(spelt_out(rules_text), *next(rounds))
            if run.rounds % 10 == 0:
                point = run.point(now)
                ever |= point.outside
                if run.rounds in lengths:
                    found[run.rounds, "ever"] += ever
                    side = "above" if point.win > point.theo else "below"
                    found[run.rounds, side] += point.outside
    return found


def main(tables="1000", profile="standard"):
    found = measure((files("domain.game") / f"profiles/{profile}.toml").read_text(), int(tables))
    for length in LENGTHS:
        above, below, ever = (found[length, w] / int(tables) for w in ("above", "below", "ever"))
        print(
            f"after {length:,} rounds: {above + below:.1%} outside"
            f" ({above:.1%} above, {below:.1%} below); {ever:.1%} had been outside"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
