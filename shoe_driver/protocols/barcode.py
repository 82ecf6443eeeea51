"""Card scanners: one code a line. The codes belong to the deck, so a table can bring its own."""

import re
from collections.abc import Mapping
from functools import cached_property

from domain.game.cards import DECK, Card
from domain.model.readings import Passed, Reading
from shoe_driver.protocols.base import Decoder, Encoder, Protocol
from shoe_driver.protocols.text import BLANKS, TextDecoder

_SUIT_DIGITS = {"S": "1", "H": "2", "C": "3", "D": "4"}
_SUIT_LETTERS = {"S": "A", "H": "H", "C": "C", "D": "D"}
BUILT_IN_CODES: Mapping[str, str] = {
    **{f"{_SUIT_DIGITS[card.suit]}{card.rank_number:02}0": card.code for card in DECK},
    **{f"{_SUIT_LETTERS[card.suit]}{card.rank_number:02}": card.code for card in DECK},
}

# A burst as long as a whole record may be one, garbled beyond recognition.
_RECORD_BYTES = len(b"1010\r\n")
_JUNK_THEN_TEXT = re.compile(rb"(.*[^\t -~]|)(.*)", re.DOTALL)


class Barcode(Protocol):
    name = "barcode"
    line = "9600,8N1"
    gives_places = False
    takes_codes = True

    def decoder(self, codes: Mapping[str, str], memory: bytes = b"") -> Decoder:
        return _BarcodeDecoder(_faces(codes), memory)

    def encoder(self, codes: Mapping[str, str]) -> Encoder:
        return _BarcodeEncoder(_faces(codes))

    def recognised(self, data: bytes, codes: Mapping[str, str] | None = None) -> int:
        decoder = self.decoder(codes or {})
        readings = (decoded.reading for decoded in decoder.feed(data + b"\n"))
        return sum(isinstance(reading, Passed) and reading.face is not None for reading in readings)


def _faces(codes: Mapping[str, str]) -> Mapping[bytes, Card]:
    """A deck's own table replaces the built-in one: a card of another deck must not be believed."""
    return _parsed(codes) if codes else _BUILT_IN_FACES


def _parsed(codes: Mapping[str, str]) -> dict[bytes, Card]:
    return {code.encode(): Card.parse(card) for code, card in codes.items()}


_BUILT_IN_FACES = _parsed(BUILT_IN_CODES)


class _BarcodeDecoder(TextDecoder):
    def __init__(self, faces: Mapping[bytes, Card], memory: bytes) -> None:
        super().__init__(memory)
        self._faces = faces

    @cached_property
    def _alphabet(self) -> frozenset[int]:
        return frozenset(b"".join(self._faces))

    def _end_line(self, line: bytes) -> None:
        junk, text = _JUNK_THEN_TEXT.findall(line)[0]
        code = text.strip(BLANKS)
        if not junk:
            self._say(Passed(self._faces.get(code)), line)
        elif code in self._faces and not self._ends_another(code):
            self._discard(junk)
            self._say(Passed(self._faces[code]), text)
        elif self._alphabet.intersection(line):
            self._say(Passed(None), line)
        else:
            self._report_gap(line)

    def _ends_another(self, code: bytes) -> bool:
        """If so, the junk before it may be the garbled start of that longer code."""
        return any(other != code and other.endswith(code) for other in self._faces)

    def _might_be_card(self, damaged: bytes) -> bool:
        return len(damaged) >= _RECORD_BYTES or not self._alphabet.isdisjoint(damaged)


class _BarcodeEncoder(Encoder):
    def __init__(self, faces: Mapping[bytes, Card]) -> None:
        self._codes: dict[Card | None, bytes] = {
            card: code for code, card in reversed(list(faces.items()))
        }
        self._no_read = b"NOREAD"
        while self._no_read in faces:
            self._no_read += b"?"

    def encode(self, reading: Reading) -> bytes:
        if not isinstance(reading, Passed):
            return b""
        return self._codes.get(reading.face, self._no_read) + b"\r\n"
