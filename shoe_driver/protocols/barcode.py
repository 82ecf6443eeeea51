"""Card scanners: one code a record, ended by CR, LF, a tab or ETX, and perhaps begun by STX.

The codes belong to the deck, so a table can bring its own.
"""

import re
from collections.abc import Mapping

from domain.game.cards import DECK, Card
from domain.model.readings import Passed, Reading
from shoe_driver.protocols.base import Decoder, Encoder, Protocol
from shoe_driver.protocols.deck import Deck
from shoe_driver.protocols.text import BLANKS, TextDecoder

_SUIT_DIGITS = {"S": "1", "H": "2", "C": "3", "D": "4"}
_SUIT_LETTERS = {"S": "A", "H": "H", "C": "C", "D": "D"}
BUILT_IN_CODES: Mapping[str, str] = {
    **{f"{_SUIT_DIGITS[card.suit]}{card.rank_number:02}0": card.code for card in DECK},
    **{f"{_SUIT_LETTERS[card.suit]}{card.rank_number:02}": card.code for card in DECK},
}
_BUILT_IN_DECK = Deck(BUILT_IN_CODES)

_STX = b"\x02"
_AIM_PREFIX = re.compile(rb"\A\][A-Za-z][0-9A-Za-z]")  # names the kind of barcode, as ]C0 does
# A burst as long as a whole record may be one, garbled beyond recognition.
_RECORD_BYTES = len(b"1010\r\n")
_JUNK_THEN_TEXT = re.compile(rb"(.*[^\t -~]|)(.*)", re.DOTALL)


class Barcode(Protocol):
    name = "barcode"
    line = "9600,8N1"
    gives_places = False
    takes_codes = True

    def decoder(self, codes: Mapping[str, str], memory: bytes = b"") -> Decoder:
        return _BarcodeDecoder(_deck(codes), memory)

    def encoder(self, codes: Mapping[str, str]) -> Encoder:
        return _BarcodeEncoder(_deck(codes).faces)

    def recognised(self, data: bytes, codes: Mapping[str, str] | None = None) -> int:
        decoder = self.decoder(codes or {})
        readings = (decoded.reading for decoded in decoder.feed(data + b"\n"))
        return sum(isinstance(reading, Passed) and reading.face is not None for reading in readings)

    def code_in(self, frame: bytes) -> bytes:
        return _AIM_PREFIX.sub(b"", frame.removeprefix(_STX).strip(BLANKS)).strip(BLANKS)


def _deck(codes: Mapping[str, str]) -> Deck:
    """A deck's own table replaces the built-in one: a card of another deck must not be believed."""
    return Deck(codes) if codes else _BUILT_IN_DECK


class _BarcodeDecoder(TextDecoder):
    _line_ends = b"\r\n\t\x03"

    def __init__(self, deck: Deck, memory: bytes) -> None:
        super().__init__(memory)
        self._deck = deck

    def _end_line(self, line: bytes) -> None:
        junk, text = _JUNK_THEN_TEXT.findall(line)[0]
        code = text.strip(BLANKS)
        if not self._deck.face(code):  # a deck's table may list its codes with their prefix
            code = _AIM_PREFIX.sub(b"", code).strip(BLANKS)
        face = self._deck.face(code)
        if junk in (b"", _STX) and text:
            self._say(Passed(face), line)
        elif face and (junk.endswith(_STX) or not self._deck.ends_another(code)):
            self._discard(junk.removesuffix(_STX))
            self._say(Passed(face), text)
        elif self._deck.alphabet.intersection(line):
            self._say(Passed(None), line)
        else:
            self._report_gap(line)

    def _might_be_card(self, damaged: bytes) -> bool:
        marks = self._deck.alphabet.union(_STX, b"]")
        return len(damaged) >= _RECORD_BYTES or not marks.isdisjoint(damaged)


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
