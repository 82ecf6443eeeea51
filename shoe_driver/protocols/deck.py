"""A deck's codes, as a reader sends them."""

import re
from collections.abc import Mapping
from functools import cached_property

from domain.game.cards import Card

_SPACED_HEX = re.compile(rb"[0-9A-Fa-f]{2}( [0-9A-Fa-f]{2})+")


class Deck:
    def __init__(self, codes: Mapping[str, str]) -> None:
        self.faces = {code.encode(): Card.parse(card) for code, card in codes.items()}

    def face(self, code: bytes) -> Card | None:
        """A chip's id in hex is the same with spaces between its bytes as without."""
        return self.faces.get(code) or self._unspaced.get(_unspaced(code))

    def ends_another(self, code: bytes) -> bool:
        """If so, junk before it may be the garbled start of that longer code."""
        return _unspaced(code) in self._endings

    @cached_property
    def _endings(self) -> set[bytes]:
        sizes = {len(code) for code in self._unspaced}
        return {code[-size:] for code in self._unspaced for size in sizes if size < len(code)}

    @cached_property
    def lengths(self) -> frozenset[int]:
        return frozenset(map(len, self.faces))

    @cached_property
    def alphabet(self) -> frozenset[int]:
        return frozenset(b"".join(self.faces))

    @cached_property
    def _unspaced(self) -> dict[bytes, Card | None]:
        faces: dict[bytes, Card | None] = {}
        for code, face in self.faces.items():
            if faces.setdefault(_unspaced(code), face) != face:
                faces[_unspaced(code)] = None
        return faces


def _unspaced(code: bytes) -> bytes:
    return code.replace(b" ", b"") if _SPACED_HEX.fullmatch(code) else code
