"""How often honest shoes raise the false-shuffle alerts.

python -m tests.benchmarks.false_alarms [SHOES]
"""

import sys
from collections import Counter, deque
from random import Random

from domain.game.cards import DECK
from domain.game.shuffle import REPEATED_RUN, SHOES_COMPARED, factory_run, order_of, runs


def main(shoes):
    rng, cards = Random(1), list(order_of(DECK) * 8)
    recent, seen, alarms = deque(), Counter(), Counter()
    for number in range(SHOES_COMPARED + shoes):
        rng.shuffle(cards)
        order = "".join(cards)  # all 416 cards, which is more than is ever dealt
        own = runs(order, REPEATED_RUN)
        if number >= SHOES_COMPARED:
            alarms["factory order"] += factory_run(order) is not None
            alarms["repeated run"] += not seen.keys().isdisjoint(own)
            for run in recent.popleft():
                seen[run] -= 1
                if not seen[run]:
                    del seen[run]
        recent.append(own)
        seen.update(own)
    for name, count in alarms.items():
        print(f"{name}: {count} of {shoes:,} honest shoes")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
