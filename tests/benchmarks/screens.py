"""From a frame's last byte to a subscribed screen, and the server's memory meanwhile."""

from contextlib import closing
from statistics import median, quantiles

from tests.benchmarks.harness import Figure
from tests.benchmarks.live_floor import LiveFloor

ROUND_SECONDS = 30
# A lone table deals faster, to give enough cards for a p99. Each is on screen before the next.
_LONE_ROUND_SECONDS = 0.6


def latency(run):
    tables, round_seconds = _size(run)
    alone, loaded = [], []
    with closing(LiveFloor(run, 1)) as lone, closing(LiveFloor(run, tables)) as full:
        for _ in range(run.size(3, 1)):
            alone.append(lone.play(_LONE_ROUND_SECONDS, run.size(20, 8), exporting=False))
            loaded.append(full.play(round_seconds, round_seconds, exporting=True))
        full.require_sound_log()

    def compared(name, samples, percentile, **more):
        def of(spells):
            return [1000 * quantiles(samples(s), n=100)[percentile - 1] for s in spells]

        turns = " against ".join(", ".join(f"{ms:.1f}" for ms in of(s)) for s in (loaded, alone))
        note = f"Turns: {turns}. {more.pop('note', '')}"
        return Figure(name, "ms", median(of(loaded)), median(of(alone)), note=note, **more)

    cards, lone_cards = (sum(len(s.card_seconds) for s in spells) for spells in (loaded, alone))
    note = (
        f"{cards:,} and {lone_cards:,} cards, none lost; "
        f"{sum(spell.exported_mb for spell in loaded):.0f} MB exported. "
        "The frame itself takes 17 ms on the wire."
    )
    name = f"Frame to screen, p99, {tables} tables against one"
    yield compared(name, lambda spell: spell.card_seconds, 99, at_most=4, note=note)
    yield compared("  the median card", lambda spell: spell.card_seconds, 50)
    yield compared("  a dealer's command, p99", lambda spell: spell.command_seconds, 99)
    resident = max(mb for spell in loaded for mb in spell.resident_mb)
    yield Figure("  memory of sabot serve meanwhile", "MB", resident, at_most=400)


def memory_over_time(run):
    """Long enough for every table to change its shoe, and every cache to fill by half time."""
    tables, round_seconds = _size(run)
    seconds = run.size(3600, 20)
    with closing(LiveFloor(run, tables)) as floor:
        samples = floor.play(round_seconds, seconds, exporting=True).resident_mb
    size = len(samples) // 10
    tenths = [median(samples[size * tenth : size * (tenth + 1)]) for tenth in range(10)]
    note = f"By tenths of {seconds} s: {', '.join(f'{mb:.0f}' for mb in tenths)} MB"
    name = f"Memory of sabot serve, {tables} tables"
    yield Figure(name, "MB", max(samples), at_most=400, note=note)
    yield Figure("  level: last tenth against sixth", "MB", tenths[9], tenths[5], at_most=1.03)


def _size(run):
    """The quick floor has as many cards a second as the full one."""
    return run.size((200, ROUND_SECONDS), (40, ROUND_SECONDS / 5))
