"""The Bee-Tek shoe: records such as `[Manual Burn Cards]<Card:4S>`, ended by CR LF.

`<Game>` in place of a card is a failed read. A record counts from its `>`, so a lost line end
loses nothing.
"""

import re
from collections.abc import Mapping

from domain.game.cards import Card
from domain.model.reader_wordings import Cause, Heard
from domain.model.readings import Gap, Notice, Passed, Reading
from shoe_driver.protocols.base import Decoder, Encoder, Protocol
from shoe_driver.protocols.text import TextDecoder

_PLAIN_MODE = b"Manual Burn Cards"
_SHORTEST_CARD_RECORD = len(b"[Game]<Card:4S>")
_WORDS = rb"[^][<>\x00-\x1f\x7f-\xff]{1,100}"
_RECORD = re.compile(rb"(?:\[(%b)\][ \t]*|\A)<(%b)>\Z" % (_WORDS, _WORDS))
_PLAIN_RECORD = re.compile(rb"(\[(%b)\]<(%b)>)\r\n" % (_WORDS, _WORDS))
_MEANINGFUL = re.compile(rb"\[%b\][ \t]*<(?:Card:|Alarm:|W0x)%b>" % (_WORDS, _WORDS))
_CARD = re.compile(rb"Card: *(10|[2-9TJQKA])([SHDC])")
_NOT_READ = re.compile(rb"Alarm: *E3\b|Not Read|\AGame\Z", re.IGNORECASE)
_ALARM = re.compile(rb"Alarm: *(E\d{1,3}\b)?")
_WARNING = re.compile(rb"W0x[0-9A-Fa-f]{1,4}")
_REMAINS_OF_CARD = re.compile(rb"Card|Manual|Burn|(10|[2-9TJQKA])[SHDC]>")
_PUNCTUATION = re.compile(rb"[][<>]")


class Beetek(Protocol):
    name = "beetek"
    line = "9600,8N1"
    gives_places = False

    def decoder(self, codes: Mapping[str, str], memory: bytes = b"") -> Decoder:
        return _BeetekDecoder(memory)

    def encoder(self, codes: Mapping[str, str]) -> Encoder:
        return _BeetekEncoder()

    def recognised(self, data: bytes, codes: Mapping[str, str] | None = None) -> int:
        return len(_MEANINGFUL.findall(data))


class _BeetekDecoder(TextDecoder):
    def _take_plain(self, data: bytes, at: int) -> int:
        plain = _PLAIN_RECORD.match(data, at)
        if plain is None:
            return at
        self._say(_reading(plain[2], plain[3].strip()), plain[1])
        return plain.end()

    def _take(self, byte: int) -> None:
        super()._take(byte)
        if byte == ord(">") and (record := _RECORD.search(bytes(self._partial))):
            self._end_line(self._take_partial()[: record.start()])
            self._say(_reading(record[1], record[2].strip()), record[0])

    def _end_line(self, line: bytes) -> None:
        """Good records are taken as they end, so whatever is left here is damage."""
        if _REMAINS_OF_CARD.search(line):
            self._say(Passed(None), line)
        else:
            self._discard(line)

    def _might_be_card(self, damaged: bytes) -> bool:
        return len(damaged) >= _SHORTEST_CARD_RECORD or bool(
            _PUNCTUATION.search(damaged) or _REMAINS_OF_CARD.search(damaged)
        )


def _reading(mode: bytes | None, body: bytes) -> Reading:
    if card := _CARD.fullmatch(body):
        return Passed(Card.parse((card[1].replace(b"10", b"T") + card[2]).decode()))
    if _NOT_READ.search(body):
        return Passed(None)
    # The shoe's own words are left in the frame, since they might name a concealed face.
    if alarm := _ALARM.match(body):
        return Notice(Heard.NUMBERED_ALARM(number=alarm[1].decode()) if alarm[1] else Heard.ALARM())
    if _WARNING.fullmatch(body):
        return Notice(Heard.WARNING(number=body.decode()))
    if _REMAINS_OF_CARD.search(body + b">"):
        return Passed(None)
    if mode in (_PLAIN_MODE, None):
        return Gap(Cause.BAD_RECORD())
    return Notice(Heard.UNKNOWN_RECORD())


class _BeetekEncoder(Encoder):
    def encode(self, reading: Reading) -> bytes:
        if not isinstance(reading, Passed):
            return b""
        if reading.face is None:
            return b"[GameAlarm]<Alarm:E3 Card Not Read>\r\n"
        return b"[%b]<Card:%b>\r\n" % (_PLAIN_MODE, reading.face.code.encode())
