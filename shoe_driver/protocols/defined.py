"""A reader of cards only, which speaks as its definition says.

    [start] [prefix] record [check] end [check]

Damage is judged as in `text.py`. The decoder's last good frame has its number before it.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from domain.errors import BadValue
from domain.game.cards import DECK, Card
from domain.language import _
from domain.model.reader_wordings import Cause
from domain.model.readings import Gap, Passed, Reading
from shoe_driver.protocols.barcode import BUILT_IN_CODES
from shoe_driver.protocols.base import Decoder, Encoder, Protocol
from shoe_driver.protocols.deck import Deck
from shoe_driver.protocols.definition import Definition
from shoe_driver.protocols.notation import written
from shoe_driver.protocols.serial_server import server_notice
from shoe_driver.protocols.text import TextDecoder

DEFINED = "defined"
LONGEST_FRAME = 240
_NUMBER_BYTES = 4
_TEXT = bytes(range(0x20, 0x7F)) + b"\t"
_NAMES = {card.code: card.code for card in DECK} | {f"10{suit}": f"T{suit}" for suit in "SHDC"}
FORMS = {"barcode": Deck(BUILT_IN_CODES), "name": Deck(_NAMES)}


class Defined(Protocol):
    name = DEFINED
    gives_places = False
    takes_codes = True

    def __init__(self, definition: Mapping[str, Any]) -> None:
        self.definition = definition
        self.line = definition["line"]
        self._says = Definition(definition)

    def decoder(self, codes: Mapping[str, str], memory: bytes = b"") -> Decoder:
        return _DefinedDecoder(self._says, self._deck(codes), memory)

    def encoder(self, codes: Mapping[str, str]) -> Encoder:
        return _DefinedEncoder(self._says, self._readable(codes))

    def recognised(self, data: bytes, codes: Mapping[str, str] | None = None) -> int:
        readings = (decoded.reading for decoded in self.decoder(codes or {}).feed(data))
        return sum(isinstance(reading, Passed) and reading.face is not None for reading in readings)

    def code_in(self, frame: bytes) -> bytes:
        says = self._says
        body, is_sound = says.opened(frame)
        record = body.removeprefix(says.prefix)
        is_sound = is_sound and body.startswith(says.prefix)
        return says.code_in(record) if is_sound and not says.is_among(says.unread, record) else b""

    def check_codes(self, codes: Mapping[str, str]) -> None:
        self._readable(codes)

    def _deck(self, codes: Mapping[str, str]) -> Deck:
        return Deck(codes) if codes else FORMS[self._says.form]

    def _readable(self, codes: Mapping[str, str]) -> dict[Card | None, bytes]:
        """A code for each card. One that the definition would lose or misread is refused."""
        says, deck, found = self._says, self._deck(codes), dict[Card | None, bytes]()
        for code, face in deck.faces.items():
            record = says.record_of(code, says.sequence.first if says.sequence else 0)
            heard = _DefinedDecoder(says, deck, b"").feed(says.frame_of(record))
            if [one.reading for one in heard] == [Passed(face)]:
                found.setdefault(face, code)
        for code, face in deck.faces.items():
            if face not in found:
                problem = _(
                    "This reader could never report {card}: the code {code} does not fit its "
                    "record, holds a delimiter, or is listed in unread or ignore. Change the "
                    "definition, or give the deck's own code table.",
                    card=face.code,
                    code=written(code),
                )
                raise BadValue(problem, "codes" if codes else "definition")
        return found


class _DefinedDecoder(TextDecoder):
    """The partial frame is a frame if it begins with the start, and otherwise junk."""

    def __init__(self, says: Definition, deck: Deck, memory: bytes) -> None:
        super().__init__(memory)
        self._says, self._deck = says, deck

    def _take(self, byte: int) -> None:
        says, partial = self._says, self._partial
        if not partial and byte in self._between_frames:
            return
        if byte in b"\r\n" and (notice := server_notice(bytes(partial))):
            partial.clear()
            self._say(notice, b"")
            return
        self._keep(byte)
        if partial.startswith(says.start):
            for waited in range(says.after_end, -1, -1):
                if self._is_end(len(partial) - waited):
                    if waited == says.after_end:
                        self._end_line(self._take_partial())
                    return
            if self._is_binary(len(partial)):
                return
        if says.start and partial.endswith(says.start) and partial != says.start:
            self._discard(self._take_partial().removesuffix(says.start))
            partial += says.start
        elif partial.endswith(says.ends) and not partial.startswith(says.start):
            self._report_gap(self._take_partial())

    @cached_property
    def _between_frames(self) -> bytes:
        says = self._says
        if says.start:
            return b"\r\n \t".replace(says.start[:1], b"")
        return b"\r\n" + b"".join(end for end in says.ends if len(end) == 1)

    def _is_end(self, size: int) -> bool:
        says = self._says
        return self._partial.endswith(says.ends, len(says.start), max(0, size)) and not (
            self._is_binary(size)
        )

    def _is_binary(self, size: int) -> bool:
        """Whether the frame's byte with this count is a number or check, whatever it looks like."""
        says, sequence, check = self._says, self._says.sequence, self._says.check
        if sequence and sequence.format == "byte":
            at = size - len(says.start + says.prefix) - sequence.at
            if 0 <= at < sequence.length:
                return True
        if (
            not check
            or says.before_end != 1
            or not self._partial.endswith((says.start, *says.ends))
        ):
            return False
        frame = bytes(self._partial)
        body = frame[len(says.start) : -1]
        return (
            bool(says.code_in(body.removeprefix(says.prefix)))
            and check.agrees(frame[-1:], says.start, body, b"")
            and not (frame.endswith(says.ends) and self._face(frame))
        )

    def _end_line(self, line: bytes) -> None:
        says = self._says
        if not says.start:
            line = self._without_junk(line)
        body, is_sound = says.opened(line)
        record, has_prefix = body.removeprefix(says.prefix), body.startswith(says.prefix)
        if len(line) > LONGEST_FRAME or not body:
            self._report_gap(line)
        elif not is_sound or self._is_garbled(record):
            self._damaged(line, record if has_prefix else b"")
        else:
            sequence = says.sequence
            number = sequence.number_in(says.split(record)) if sequence and has_prefix else None
            if number is not None and not self._count(number, line):
                return
            if says.is_among(says.unread, record):
                self._say(Passed(None), line)
            elif says.is_among(says.ignore, record):
                return
            elif sequence and number is None:
                self._damaged(line, record)
            else:
                self._say(Passed(self._face(line)), line)

    def _face(self, frame: bytes) -> Card | None:
        says = self._says
        body, is_sound = says.opened(frame)
        if not is_sound or not body.startswith(says.prefix):
            return None
        return self._deck.face(says.code_in(body.removeprefix(says.prefix)))

    def _is_garbled(self, record: bytes) -> bool:
        """Without a check, a byte that is not text is the only sign."""
        says, sequence = self._says, self._says.sequence
        if sequence and sequence.format == "byte":
            record = record[: sequence.at - 1] + record[sequence.at - 1 + sequence.length :]
        named = b"".join(pattern.text for pattern in says.unread + says.ignore)
        return not says.check and bool(record.translate(None, _TEXT + says.separator + named))

    def _without_junk(self, line: bytes) -> bytes:
        """With no start to go by, a record begins after the last byte that is not text."""
        says = self._says
        body = says.opened(line)[0]
        junk = body.rstrip(_TEXT + says.prefix + says.separator)
        if junk and not self._face(line) and self._face(rest := line[len(junk) :]):
            code = says.code_in(body[len(junk) :].removeprefix(says.prefix))
            if says.prefix or says.check or not self._deck.ends_another(code):
                self._discard(junk)
                return rest
        return line

    def _damaged(self, frame: bytes, record: bytes) -> None:
        """Only a record of a card's shape keeps a card's place, and uses up a number."""
        says = self._says
        if says.ignore or len(says.code_in(record)) not in self._deck.lengths:
            self._report_gap(frame)
            return
        if says.sequence and self._last_good:
            self._last_good = says.sequence.after(self._last_number).to_bytes(_NUMBER_BYTES)
        self._say(Passed(None), frame)

    @property
    def _last_number(self) -> int:
        return int.from_bytes(self._last_good[:_NUMBER_BYTES])

    def _count(self, number: int, frame: bytes) -> bool:
        """Note a record's number. False if the frame is a copy of the last."""
        sequence, last = self._says.sequence, self._last_number
        if frame == self._last_good[_NUMBER_BYTES:]:
            return False
        if sequence and self._last_good and number != sequence.after(last):
            skip = Cause.FRAMES_WRAP if number == last else Cause.FRAMES_SKIP
            # Not `skipped_frames`, which excuses a gap only where places would show a lost card.
            self._say(Gap(skip(first=last, second=number)), b"")
        self._last_good = number.to_bytes(_NUMBER_BYTES) + frame
        return True

    def _might_be_card(self, damaged: bytes) -> bool:
        return len(damaged) >= self._shortest_frame or not self._marks.isdisjoint(damaged)

    @cached_property
    def _shortest_frame(self) -> int:
        return len(self._says.frame_of(self._says.record_of(b"0" * min(self._deck.lengths), 0)))

    @cached_property
    def _marks(self) -> frozenset[int]:
        return self._deck.alphabet.union(self._says.start, self._says.prefix, *self._says.ends)


class _DefinedEncoder(Encoder):
    def __init__(self, says: Definition, codes: Mapping[Card | None, bytes]) -> None:
        self._says, self._codes = says, codes
        self._number = says.sequence.first if says.sequence else 0
        fitting = (p.text for p in says.unread if len(p.text) <= (says.code.length or len(p.text)))
        self._no_read = next(fitting, b"?" * (says.code.length or 4))

    def encode(self, reading: Reading) -> bytes:
        if not isinstance(reading, Passed):
            return b""
        record = self._says.record_of(self._codes.get(reading.face, self._no_read), self._number)
        if self._says.sequence:
            self._number = self._says.sequence.after(self._number)
        return self._says.frame_of(record)
