"""The Angel Eye II-EX shoe.

    05 | sequence | type | payload | 03 | XOR of sequence..03, as two hex digits

Every frame is sent three times and nothing is resent later. So a damaged copy is mere noise, and
a lost frame shows only as a skip in the sequence: 0 at a start, then 1 to 9 over and over.
"""

import re
from collections.abc import Mapping
from functools import reduce
from operator import xor

from domain.game.cards import Card
from domain.game.drawing import Place
from domain.game.outcome import Winner
from domain.model.reader_wordings import Cause, Heard, ShoeError
from domain.model.readings import (
    Burned,
    CutCard,
    Drawn,
    ExtraDrawn,
    ExtraUsed,
    ExtraWithdrawn,
    Face,
    Gap,
    Notice,
    Reading,
    Restarted,
    ShoeResult,
    Standby,
)
from shoe_driver.protocols.base import Decoder, Encoder, Protocol

COPIES = 3
CARD_UNREADABLE, CARD_TOO_MANY = 1, 2

_START, _END = 0x05, 0x03
_LONGEST_FRAME = 64
_FRAME = re.compile(rb"\x05[^\x03\x05][SPDIGEediRCLM][^\x03\x05]{0,8}\x03[0-9A-F]{2}")
_FRAME_WITH_COPIES = re.compile(rb"(\x05[^\x03\x05]{2,10}\x03[0-9A-F]{2})\1*")

_SUITS = {0x90: "D", 0xA0: "C", 0xB0: "S", 0xC0: "H"}
_NO_FACE = 0x80
_PLACES = dict(zip((0x81, 0x91, 0x82, 0x92, 0x83, 0x93), Place, strict=True))
_FIRST_OF_SHOE, _COUNTED_BURN, _PLAIN_BURN = 0xC0, 0xD0, 0xA0
_EXTRA_STATE = 0xA0  # its meaning is unknown; this is the value that a shoe was seen to send
_BANKER_ON_SIX = 0xD0
_WINNERS = {0x90: Winner.PLAYER, 0xA0: Winner.TIE, 0xC0: Winner.BANKER, 0xF0: None}
_ERRORS = {
    CARD_UNREADABLE: ShoeError.UNREADABLE,
    CARD_TOO_MANY: ShoeError.TOO_MANY,
    3: ShoeError.BUTTON,
    4: ShoeError.PUSHED_BACK,
    5: ShoeError.PUSHED_BACK,
    6: ShoeError.WRONG_CODE,
    7: ShoeError.TOO_SLOW,
}


def error_notice(code: int, cleared: bool = False) -> Notice:
    error = _ERRORS.get(code, ShoeError.OTHER)(number=code)
    return Notice((Heard.ERROR_CLEARED if cleared else Heard.ERROR_RAISED)(error=error))


class Angel(Protocol):
    name = "angel"
    line = "4800,8N1"
    gives_places = True

    def decoder(self, codes: Mapping[str, str], memory: bytes = b"") -> Decoder:
        return _AngelDecoder(memory)

    def encoder(self, codes: Mapping[str, str]) -> Encoder:
        return _AngelEncoder()

    def recognised(self, data: bytes, codes: Mapping[str, str] | None = None) -> int:
        return sum(_is_sound(frame) for frame in _FRAME.findall(data))


class _AngelDecoder(Decoder):
    def _take_plain(self, data: bytes, at: int) -> int:
        """A sound frame's copies say nothing more."""
        plain = _FRAME_WITH_COPIES.match(data, at)
        if not (plain and _is_sound(plain[1])):
            return at
        self._take_frame(plain[1])
        return plain.end()

    def _take(self, byte: int) -> None:
        partial = self._partial
        if byte == _START:
            self._drop_partial()
        elif not partial:
            self._count_noise(1)
            return
        partial.append(byte)
        if len(partial) > 3 and partial[-3] == _END:
            self._end_frame(bytes(partial))
        elif len(partial) >= _LONGEST_FRAME:
            self._drop_partial()

    def _end_frame(self, frame: bytes) -> None:
        if _is_sound(frame):
            self._partial.clear()
            self._take_frame(frame)
        else:
            self._drop_partial()

    def _take_frame(self, frame: bytes) -> None:
        self._report_noise()
        if frame == self._last_good:
            return
        number, kind = frame[1] - ord("0"), chr(frame[2])
        if self._last_good and kind != "S":
            previous = self._last_good[1] - ord("0")
            if number != _after(previous):
                skip = Cause.FRAMES_WRAP if number == previous else Cause.FRAMES_SKIP
                # The frame stays off the gap: it may hold a face that is still concealed.
                self._say(Gap(skip(first=previous, second=number), True), b"")
        self._last_good = frame
        self._say(_reading(kind, frame[3:-3]), frame)


def _after(number: int) -> int:
    return number % 9 + 1


def _checksum(body: bytes) -> bytes:
    return b"%02X" % reduce(xor, body)


def _is_sound(frame: bytes) -> bool:
    return len(frame) >= 6 and frame[-2:] == _checksum(frame[1:-2])


def _reading(kind: str, payload: bytes) -> Reading:
    if kind in "DIRdi":
        card = _card_reading(kind, *payload) if len(payload) == 2 else None
        return card or Gap(Cause.BAD_CARD_FRAME())
    if kind == "G":
        result = _result(payload[0]) if len(payload) == 1 else None
        return result or Gap(Cause.BAD_RESULT())
    match kind, len(payload):
        case "S", _:
            return Restarted()
        case "P", _:
            return Standby()
        case "C", _:
            return CutCard()
        case "E" | "e", 1:
            return error_notice(payload[0] & 0x3F, cleared=kind == "e")
        case "L", 1:
            return Notice(Heard.LOCKED() if payload[0] & 1 else Heard.UNLOCKED())
        case "M", _:
            return Notice(Heard.PRESET())
    return Notice(Heard.UNKNOWN_FRAME(number=f"{ord(kind):02X}"))


def _card_reading(kind: str, where: int, card: int) -> Reading | None:
    suit = _SUITS.get(card & 0xF0)
    face = Card.numbered(card & 0x0F, suit) if suit else None
    if kind in "di":
        return ExtraDrawn(face) if kind == "d" else ExtraWithdrawn(face)
    if place := _PLACES.get(where):
        if kind == "I":
            return Face(place, face)
        return Drawn(place, face) if kind == "D" else ExtraUsed(place, face)
    burn = where & 0xF0
    if kind == "D" and burn in (_FIRST_OF_SHOE, _COUNTED_BURN, _PLAIN_BURN):
        return Burned(face, burn == _FIRST_OF_SHOE, where & 0x0F if burn == _COUNTED_BURN else None)
    return None


def _result(byte: int) -> ShoeResult | None:
    ending, pairs = byte & 0xF0, (bool(byte & 1), bool(byte & 2))
    if ending == _BANKER_ON_SIX:
        return ShoeResult(Winner.BANKER, *pairs, on_six=True)
    return ShoeResult(_WINNERS[ending], *pairs) if ending in _WINNERS else None


_SUIT_BITS = {suit: bits for bits, suit in _SUITS.items()}
_PLACE_BYTES = {place: byte for byte, place in _PLACES.items()}
_WINNER_BITS = {winner: bits for bits, winner in _WINNERS.items()}
_ERROR_FRAMES = {
    error_notice(code, cleared=kind == "e"): (kind, 0x80 | code)
    for code in _ERRORS
    for kind in "Ee"
}


class _AngelEncoder(Encoder):
    def __init__(self) -> None:
        self._number = 0

    def encode(self, reading: Reading) -> bytes:
        content = _content(reading)
        if content is None:
            return b""
        kind, payload = content
        self._number = 0 if kind == "S" else _after(self._number)
        body = f"{self._number}{kind}".encode() + bytes([*payload, _END])
        return (bytes([_START]) + body + _checksum(body)) * COPIES


def _content(reading: Reading) -> tuple[str, list[int]] | None:
    match reading:
        case Drawn(place, face):
            return "D", [_PLACE_BYTES[place], _card_byte(face)]
        case Face(place, face):
            return "I", [_PLACE_BYTES[place], _card_byte(face)]
        case ShoeResult(winner, player_pair, banker_pair, on_six):
            ending = _BANKER_ON_SIX if on_six else _WINNER_BITS[winner]
            return "G", [ending | banker_pair << 1 | player_pair]
        case ExtraUsed(place, face):
            return "R", [_PLACE_BYTES[place], _card_byte(face)]
        case ExtraDrawn(face):
            return "d", [_EXTRA_STATE, _card_byte(face)]
        case ExtraWithdrawn(face):
            return "i", [_PLACE_BYTES[Place.P1], _card_byte(face)]
        case Burned(face):
            return "D", [_burn_byte(reading), _card_byte(face)]
        case Restarted():
            return "S", []
        case Standby():
            return "P", []
        case CutCard():
            return "C", []
        case Notice() if reading in _ERROR_FRAMES:
            kind, code = _ERROR_FRAMES[reading]
            return kind, [code]
    return None


def _card_byte(face: Card | None) -> int:
    return _NO_FACE if face is None else _SUIT_BITS[face.suit] | face.rank_number


def _burn_byte(burn: Burned) -> int:
    if burn.opens_shoe:
        return _FIRST_OF_SHOE
    if burn.remaining is None or burn.remaining > 0x0F:
        return _PLAIN_BURN
    return _COUNTED_BURN | burn.remaining
