"""What changed between two drawings, line by line. static/live.js puts the new one together."""

from itertools import compress, count
from operator import ne

import orjson

_SHORTEST_TO_LOOK_UP = 24  # a shorter line is as cheap to send, and may stand in many places


def patch(old: list[str], new: list[str]) -> bytes:
    """A JSON list of new lines, and of `[first, count]` for each run of the old lines.

    It takes one pass, where `difflib` would take longer than the drawing did.
    """
    places = dict(zip(reversed(old), range(len(old) - 1, -1, -1), strict=True))
    steps: list[str | tuple[int, int]] = []
    done = following = 0  # how many new lines are encoded, and the likeliest old one
    while done < len(new):
        line, length = new[done], 1
        if following < len(old) and old[following] == line:
            first: int | None = following
        else:
            first = places.get(line) if len(line) >= _SHORTEST_TO_LOOK_UP else None
        if first is None:
            steps.append(line)
        else:
            following, length = first, _alike_at_start(old[first:], new[done:])
            steps.append((first, length))
        done, following = done + length, following + length
    return orjson.dumps(steps)


def _alike_at_start(one: list[str], other: list[str]) -> int:
    differing = compress(count(), map(ne, one, other))
    return next(differing, min(len(one), len(other)))
