"""What changed between two drawings, line by line. static/live.js puts the new one together."""

import orjson

_SHORTEST_TO_LOOK_UP = 24  # a shorter line is as cheap to send, and may stand in many places


def patch(old: list[str], new: list[str]) -> bytes:
    """A JSON list of new lines, and of `[first, count]` for each run of the old lines.

    It takes one pass, where `difflib` would take longer than the drawing did.
    """
    places = dict(zip(reversed(old), range(len(old) - 1, -1, -1), strict=True))
    steps: list[str | list[int]] = []
    run: list[int] | None = None
    following, end = 0, len(old)  # the old line that is most likely to come next
    for line in new:
        if following >= end or old[following] != line:
            run = None
            if len(line) < _SHORTEST_TO_LOOK_UP or line not in places:
                steps.append(line)
                following += 1
                continue
            following = places[line]
        if run is None:
            steps.append(run := [following, 0])
        run[1] += 1
        following += 1
    return orjson.dumps(steps)
