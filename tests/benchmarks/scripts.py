"""`sabot scenario` against `sabot simulate`: the functions behind them, in processor time."""

import time
from random import Random

from domain.application.installation.opening import open_simulated
from domain.game.cards import DECK
from domain.game.drawing import next_place
from shoe_driver.scenarios.playing import play_text
from shoe_driver.simulator.simulation import Plan, simulate
from tests.benchmarks.harness import Figure, interleaved, require


def against_simulate(run):
    rounds = run.size(5000, 300)
    text = _script(rounds, Random(1))

    def scripted():
        began = time.process_time()
        result = play_text(text, data=run.new_folder())
        require(len(result.records) == rounds and not result.failures, "The script did not pass.")
        return rounds / (time.process_time() - began)

    def simulated():
        began = time.process_time()
        simulate(open_simulated(run.new_folder()), Plan(rounds, seed=1))
        return rounds / (time.process_time() - began)

    ours, baseline = interleaved(3, scripted, simulated)
    note = f"{1000 / ours:.1f} ms a round against {1000 / baseline:.1f} ms"
    yield Figure("sabot scenario", "rounds a second", ours, baseline, 0.9, note=note)


def _script(rounds, rng):
    """Shuffled shoes, each with new members, who make four bets a round as simulated ones do."""
    lines, cards = [], []
    for _round in range(rounds):
        lines.append("[[round]]")
        if len(cards) < 20:
            cards = rng.sample(DECK * 8, len(DECK) * 8)
            members = dict(zip("123567", rng.sample(range(1000), 6), strict=True))
            lines.append("new_shoe = true")
        layout = {}
        while place := next_place(layout):
            layout[place] = cards.pop()
        bets = (
            f'{{ seat = "{seat}", kind = "{rng.choice(("player", "banker", "tie"))}", '
            f'stake = "{rng.choice((25, 50, 100))}", member = "{members[seat]}" }}'
            for seat in rng.sample(list(members), 4)
        )
        lines.append(f'cards = "{" ".join(card.code for card in layout.values())}"')
        lines += [f"bets = [{', '.join(bets)}]", 'expect = { status = "settled" }']
    return "\n".join(lines)
