"""From a frame's last byte to a subscribed screen, and the server's memory meanwhile."""

from contextlib import closing
from statistics import median

from tests.benchmarks.harness import Figure, Unsound
from tests.benchmarks.live_floor import LiveFloor
from tests.benchmarks.stores import THIS_TREE

ROUND_SECONDS = 30
TABLES = 500
# A lone table deals faster, to give enough cards for a p99. Each is on screen before the next.
_LONE_ROUND_SECONDS = 0.6
_MOST_TIMES_SLOWER = 4
_SWAMPED_MS = 1000  # a floor whose median card takes this long needs no further turns
_MOST_MB = 600
_FLOORS = 50, 100, 200, 300, 400, 500, 600, 750, 1000
_FLOORS_HISTORY = 2000


def on_sqlite(run):
    return latency(run, "SQLite")


def on_postgres(run):
    return latency(run, "PostgreSQL")


def latency(run, engine, turns=3):
    tables, postgres, alone, loaded = run.size(TABLES, 20), engine != "SQLite", [], []
    with (
        closing(LiveFloor(run, 1, postgres, rounds=_FLOORS_HISTORY)) as lone,
        closing(LiveFloor(run, tables, postgres)) as full,
    ):
        for _ in range(run.size(turns, 1)):
            alone.append(_idle(run, lone))
            loaded.append(_busy(run, full))
            if loaded[-1].ms("screen", 50) > _SWAMPED_MS:
                break
        full.require_sound_log()

    def worst_turn(name, what, percentile, **target):
        turns = [[s.ms(what, percentile) for s in pair] for pair in zip(loaded, alone, strict=True)]
        note = "Turns: " + ", ".join(f"{busy:.1f} against {idle:.1f}" for busy, idle in turns)
        return Figure(name, "ms", *max(turns, key=lambda t: t[0] / t[1]), note=note, **target)

    name = f"Frame to screen, p99, {tables} tables against one, {engine}"
    yield worst_turn(name, "screen", 99, at_most=_MOST_TIMES_SLOWER)
    yield worst_turn("  the median card", "screen", 50)
    yield worst_turn("  frame to feed, p99", "feed", 99)
    yield worst_turn("  a dealer's command, p99", "command", 99, at_most=_MOST_TIMES_SLOWER)
    yield worst_turn("  a bet, until its console shows it, p99", "bet", 99)
    resident = max(mb for spell in loaded for mb in spell.resident_mb)
    note = "\n         ".join(map(_work_in, loaded))
    yield Figure("  memory of sabot serve meanwhile", "MB", resident, at_most=_MOST_MB, note=note)


def largest_floor(run):
    """Ever larger floors, until one does not hold. An older release is given no feed to serve."""
    for label, tree in [("this source", THIS_TREE), ("the release", run.release)]:
        if tree is None:
            continue
        with closing(LiveFloor(run, 1, tree=tree, rounds=_FLOORS_HISTORY)) as lone:
            idle, largest, notes = _idle(run, lone), 0, []
        for tables in run.size(_FLOORS, (5, 10)):
            try:
                with closing(LiveFloor(run, tables, tree=tree, rounds=_FLOORS_HISTORY)) as floor:
                    busy = _busy(run, floor)
            except Unsound as problem:
                notes.append(f"{tables}: {problem}")
                break
            p99s = [(busy.ms(what, 99), idle.ms(what, 99)) for what in ("screen", "command")]
            said = (f"{ms:.0f} against {alone:.0f} ms" for ms, alone in p99s)
            notes.append("{}: screen {}, command {}. {}".format(tables, *said, _work_in(busy)))
            if any(ms > _MOST_TIMES_SLOWER * alone for ms, alone in p99s):
                break
            largest = tables
        name = f"The largest floor that holds {_MOST_TIMES_SLOWER}x, {label}"
        yield Figure(name, "tables", largest, note="\n         ".join(notes))


def memory_over_time(run, seconds=3600):
    """Long enough for every table to change its shoe, and every cache to fill by half time."""
    tables, seconds = run.size(TABLES, 20), run.size(seconds, 20)
    with closing(LiveFloor(run, tables)) as floor:
        spell = floor.play(_round_seconds(run), seconds, exporting=True)
        lag = floor.analysis_lag_seconds()
    samples, size = spell.resident_mb, len(spell.resident_mb) // 10
    tenths = [median(samples[size * tenth : size * (tenth + 1)]) for tenth in range(10)]
    note = f"By tenths of {seconds} s: {', '.join(f'{mb:.0f}' for mb in tenths)} MB"
    name = f"Memory of sabot serve, {tables} tables"
    yield Figure(name, "MB", max(samples), at_most=_MOST_MB, note=f"{note}. {_work_in(spell)}")
    yield Figure("  at the end, with shared pages divided", "MB", spell.proportional_mb)
    yield Figure("  level: last tenth against sixth", "MB", tenths[9], tenths[5], at_most=1.03)
    yield Figure("  game protection was then behind by", "s", lag)
    for what in "screen", "command":
        note = f"Median {spell.ms(what, 50):.0f} ms, p90 {spell.ms(what, 90):.0f} ms"
        yield Figure(f"  p99 of a {what} throughout", "ms", spell.ms(what, 99), note=note)


def _idle(run, floor):
    return floor.play(_LONE_ROUND_SECONDS, run.size(20, 8), exporting=False)


def _busy(run, floor):
    return floor.play(_round_seconds(run), _round_seconds(run), exporting=True)


def _round_seconds(run):
    return run.size(ROUND_SECONDS, ROUND_SECONDS / 5)


def _work_in(spell):
    """A floor that cannot keep up deals fewer cards."""
    cores = ", ".join(f"{name} {share:.2f}" for name, share in spell.cores.items())
    cards, commands, refused = (len(spell.seconds[x]) for x in ("screen", "command", "refused"))
    return (
        f"{cards // 2:,} cards, none lost; {commands:,} commands, {refused} sent again; "
        f"{spell.exported_mb:.1f} MB exported, {spell.streamed_mb:.1f} MB streamed, "
        f"{spell.write_ahead_mb:.0f} MB of write-ahead file. Cores: {cores}."
    )
