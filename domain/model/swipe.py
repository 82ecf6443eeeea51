"""What a keyboard-wedge reader types for a card: its tracks, each between two sentinels."""

import re

# Track 2 is preferred. On track 1, a B before the number is the code of the usual format,
# and a lone E is a track that could not be read.
_TRACKS = (
    re.compile(r";(\d+)(?:=[^?]*)?\?"),
    re.compile(r"%(?:B(?=\d+\^.*\^))?(?!E\?)([^^?]+)[^?]*\?"),
)


def card_number(typed: str) -> str:
    """The number on a card that was swiped into a field. Any other text stays as it is."""
    text = typed.strip()[:300]
    if text.startswith((";", "%")):
        for track in _TRACKS:
            if found := track.search(text):
                return found[1]
    return typed
