"""Refusing an edit that was made to an out-of-date copy, which would undo somebody else's."""

import json
from dataclasses import asdict
from hashlib import sha256

from domain.errors import Overtaken
from domain.language import _


def fingerprint(*values: object) -> str:
    """Stands for what a form showed. The values are JSON's own types, or dataclasses of them."""
    return sha256(json.dumps(values, sort_keys=True, default=asdict).encode()).hexdigest()[:32]


def check_unchanged(seen: str | None, what: str, *values: object) -> None:
    """`seen` is the fingerprint of the values as the editor saw them. None asks for no check."""
    if seen not in (None, fingerprint(*values)):
        raise Overtaken(
            _(
                "Somebody changed {what} after you opened this page, so nothing was saved. "
                "Look at their change, then save again if yours is still wanted.",
                what=what,
            )
        )
