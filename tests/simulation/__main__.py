"""A long audited run: `python -m tests.simulation --rounds 20000 --faults 0.1 --seed 1`."""

import argparse
import logging
import secrets
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.simulation.world import run


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20_000)
    parser.add_argument("--faults", type=float, default=0.1)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the casino")
    given = parser.parse_args()
    logging.disable(logging.WARNING)  # each step of the clock is one
    with tempfile.TemporaryDirectory() as scratch:
        done = run(given.keep or Path(scratch), given.seed, given.rounds, given.faults)
    records, complaints = done.books.records.values(), done.complaints
    figures = {
        "Rounds": Counter(record["status"] for record in records),
        "Trouble at the table": Counter(what for truth in done.rounds for what in truth.trouble),
        "Trouble on the host": done.mishaps,
        "Holds": Counter(held["doubt"] for held in done.events("Round.Held")),
        "Rulings": Counter(ruled["action"] for ruled in done.events("Round.Ruled")),
    }
    for title, counts in figures.items():
        each = ", ".join(f"{count:,} {what}" for what, count in counts.most_common())
        print(f"{title} ({counts.total():,}): {each}")
    print(f"Bets: {sum(len(record['bets']) for record in records):,}")
    print(f"Cards: {sum(len(shoe.cards) for shoe in done.shoes):,}")
    print(*complaints, f"Seed {given.seed}: {len(complaints)} complaints.", sep="\n")
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
