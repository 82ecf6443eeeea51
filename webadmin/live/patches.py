"""What changed between two drawings, line by line. static/live.js puts the new one together."""

from collections.abc import Iterator
from itertools import compress, count
from operator import ne

import orjson

Sections = list[list[str]]  # a drawing's lines, in as many groups at every drawing
_Run = tuple[int, int]  # the first of some old lines, and their count

_SHORTEST_TO_LOOK_UP = 24  # a shorter line is as cheap to send, and may stand in many places


def patch(old: Sections, new: Sections) -> bytes:
    """A JSON list of new lines, and of `[first, count]` for each run of the old lines."""
    steps: list[str | _Run] = []
    start = done = 0  # of this section's old lines, and of those that are not yet encoded
    for before, after in zip(old, new, strict=True):
        if before != after:
            if done < start:
                steps.append((done, start - done))
            steps += _steps(before, after, start)
            done = start + len(before)
        start += len(before)
    if done < start:
        steps.append((done, start - done))
    return orjson.dumps(steps)


def _steps(old: list[str], new: list[str], start: int) -> Iterator[str | _Run]:
    """It takes one pass, where `difflib` would take longer than the drawing did."""
    places = dict(zip(reversed(old), range(len(old) - 1, -1, -1), strict=True))
    done = following = 0  # how many new lines are encoded, and the likeliest old one
    while done < len(new):
        line, length = new[done], 1
        if following < len(old) and old[following] == line:
            first: int | None = following
        else:
            first = places.get(line) if len(line) >= _SHORTEST_TO_LOOK_UP else None
        if first is None:
            yield line
        else:
            following, length = first, _alike_at_start(old[first:], new[done:])
            yield start + first, length
        done, following = done + length, following + length


def _alike_at_start(one: list[str], other: list[str]) -> int:
    differing = compress(count(), map(ne, one, other))
    return next(differing, min(len(one), len(other)))


def as_html(sections: Sections) -> str:
    return "\n".join([line for section in sections for line in section])
