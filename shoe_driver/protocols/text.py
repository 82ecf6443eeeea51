"""What the readers that send lines of text have in common.

They have no checksum and no numbering, so discarded bytes are the only sign of a lost card, and a
lost card would move every later one to the wrong hand. Damage is therefore judged three ways:
clearly the remains of a card is an unread card; possibly so is a gap; the rest is noise.
"""

from abc import abstractmethod

from domain.model.reader_wordings import Cause
from domain.model.readings import Gap
from shoe_driver.protocols.base import Decoder
from shoe_driver.protocols.serial_server import server_notice

_LONGEST_LINE = 512
BLANKS = b" \t"


class TextDecoder(Decoder):
    _line_ends = b"\r\n"

    def _take(self, byte: int) -> None:
        if byte in self._line_ends:
            if self._partial:
                self._take_line(self._take_partial())
        elif self._partial or byte not in BLANKS:
            self._keep(byte)

    def _keep(self, byte: int) -> None:
        self._partial.append(byte)
        if len(self._partial) >= _LONGEST_LINE:
            # The end may be the start of a good record. The start stays to be judged.
            del self._partial[128:256]
            self._count_noise(128)

    def _take_line(self, line: bytes) -> None:
        if notice := server_notice(line):
            self._say(notice, b"")
        else:
            self._end_line(line)

    @abstractmethod
    def _end_line(self, line: bytes) -> None: ...

    @abstractmethod
    def _might_be_card(self, damaged: bytes) -> bool: ...

    def _drop_partial(self) -> None:
        if notice := server_notice(partial := self._take_partial()):
            self._say(notice, b"")
        else:
            self._discard(partial)

    def _take_partial(self) -> bytes:
        partial = bytes(self._partial)
        self._partial.clear()
        return partial

    def _discard(self, damaged: bytes) -> None:
        if self._might_be_card(damaged):
            self._report_gap(damaged)
        else:
            self._count_noise(len(damaged))

    def _report_gap(self, damaged: bytes) -> None:
        self._count_noise(len(damaged))
        self._say(Gap(Cause.DAMAGED_RECORD()), b"")
