"""What game protection costs: a round's odds, a long history, and the time from card to screen."""

import resource
import time
from contextlib import closing
from itertools import chain
from statistics import quantiles

from domain.game.cards import DECK
from domain.game.pools import pool_without
from domain.game.rules_file import load_rules, rules_text
from domain.game.seen_odds import game_of
from tests.benchmarks.harness import Figure, interleaved, require
from tests.benchmarks.live_floor import LiveFloor
from tests.benchmarks.screens import ROUND_SECONDS
from tests.benchmarks.stores import peak_mb


def odds(run):
    game, pool = game_of(rules_text(load_rules("all"))), pool_without(DECK[::3], 8)[None]

    def milliseconds():
        began = time.perf_counter()
        game.advantages(pool)
        return 1000 * (time.perf_counter() - began)

    yield Figure("Odds of 19 bets for one round", "ms", *interleaved(500, milliseconds), at_most=1)


def history(run):
    """With cheats, whose findings grow with it."""
    sizes, seconds, peaks = run.size((20_000, 2_000), (1_000, 100)), [], []
    for rounds in sizes:
        data = f"--data={run.new_folder()}"
        peak_mb(
            "simulate",
            data,
            f"--rounds={rounds}",
            "--tables=4",
            "--seed=1",
            "--rules=ez",
            "--cheats",
        )
        before = _processor_seconds()
        peaks.append(peak_mb("protection", data))
        seconds.append(_processor_seconds() - before)
    name = "Analysis, {:,} against {:,} rounds".format(*sizes)
    yield Figure(f"{name}: processor time", "s", *seconds, at_most=12)
    yield Figure(f"{name}: peak memory", "MB", *peaks, at_most=1.3)


def _processor_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def card_to_screen(run):
    tables, spells = run.size(100, 40), {True: [], False: []}
    with closing(LiveFloor(run, tables)) as floor:
        for analysing in run.size((True, False, False, True), (True, False)):
            floor.set_analysing(analysing)
            before = floor.analysed_to()
            spell = floor.play(ROUND_SECONDS, ROUND_SECONDS, exporting=False)
            require((floor.analysed_to() > before) == analysing, "`analyse_play` was not obeyed.")
            spells[analysing].append([1000 * seconds for seconds in spell.seconds["screen"]])
    for name, percentile in (("median", 50), ("p99", 99)):
        turns = [[_at(percentile, spell) for spell in spells[on]] for on in (True, False)]
        note = "Turns: " + " against ".join(", ".join(f"{ms:.1f}" for ms in each) for each in turns)
        pooled = (_at(percentile, chain(*spells[on])) for on in (True, False))
        title = f"Frame to screen, {name}, {tables} tables, detectors on against off"
        yield Figure(title, "ms", *pooled, at_most=1.2, note=note)


def _at(percentile, times):
    return quantiles(times, n=100)[percentile - 1]
