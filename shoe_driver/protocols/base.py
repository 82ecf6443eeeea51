"""What every protocol provides: bytes to readings, and the reverse, without any I/O."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from domain.errors import BadValue
from domain.language import _
from domain.model.readings import Noise, Reading

NOISE_REPORT_BYTES = 4096
_MEMORY_HEAD = struct.Struct(">HB")  # bytes of unreported noise; length of the last good frame


class Decoded(NamedTuple):
    reading: Reading
    frame: bytes  # the bytes that said so; empty for noise


class Decoder(ABC):
    """Takes one byte at a time, so that the chunking of its input cannot change its output.

    A subclass keeps no state but `_partial` and `_last_good`, or `memory` would miss it.
    """

    def __init__(self, memory: bytes = b"") -> None:
        memory = memory or _MEMORY_HEAD.pack(0, 0)
        if len(memory) < _MEMORY_HEAD.size:
            raise BadValue("The decoder's stored state is damaged.")
        noise_bytes, length = _MEMORY_HEAD.unpack_from(memory)
        frames = memory[_MEMORY_HEAD.size :]
        self._noise_bytes: int = noise_bytes
        self._last_good = frames[:length]
        self._partial = bytearray(frames[length:])
        self._decoded: list[Decoded] = []

    def feed(self, data: bytes) -> list[Decoded]:
        at = 0
        while at < len(data):
            if not self._partial and (end := self._take_plain(data, at)) > at:
                at = end
            else:
                self._take(data[at])
                at += 1
        return self._hand_over()

    def interrupt(self) -> list[Decoded]:
        """The input stopped: what comes next does not continue the partial frame."""
        self._drop_partial()
        self._report_noise()
        return self._hand_over()

    def memory(self) -> bytes:
        """The whole state. A decoder made from it carries on exactly as this one would."""
        head = _MEMORY_HEAD.pack(self._noise_bytes, len(self._last_good))
        return head + self._last_good + self._partial

    @abstractmethod
    def _take(self, byte: int) -> None: ...

    def _take_plain(self, data: bytes, at: int) -> int:
        """A short cut between frames: take a whole one as `_take` would. Returns where it ends."""
        return at

    def _drop_partial(self) -> None:
        self._count_noise(len(self._partial))
        self._partial.clear()

    def _say(self, reading: Reading, frame: bytes) -> None:
        self._report_noise()
        self._decoded.append(Decoded(reading, frame))

    def _count_noise(self, byte_count: int) -> None:
        self._noise_bytes += byte_count
        while self._noise_bytes >= NOISE_REPORT_BYTES:
            self._noise_bytes -= NOISE_REPORT_BYTES
            self._decoded.append(Decoded(Noise(NOISE_REPORT_BYTES), b""))

    def _report_noise(self) -> None:
        if self._noise_bytes:
            self._decoded.append(Decoded(Noise(self._noise_bytes), b""))
            self._noise_bytes = 0

    def _hand_over(self) -> list[Decoded]:
        decoded, self._decoded = self._decoded, []
        return decoded


class Encoder(ABC):
    @abstractmethod
    def encode(self, reading: Reading) -> bytes:
        """All that the device sends to say this. Empty if it has no way of saying it."""


class Protocol(ABC):
    name: str
    line: str  # the usual line settings, such as "4800,8N1"
    gives_places: bool  # False: it reports cards only, and the rules place them
    takes_codes = False  # whether a deck's own code table means anything to it
    definition: Mapping[str, Any] = MappingProxyType({})  # of a reader that is not built in

    @abstractmethod
    def decoder(self, codes: Mapping[str, str], memory: bytes = b"") -> Decoder: ...

    @abstractmethod
    def encoder(self, codes: Mapping[str, str]) -> Encoder: ...

    @abstractmethod
    def recognised(self, data: bytes, codes: Mapping[str, str] | None = None) -> int:
        """How many well-formed frames with a meaning these bytes hold."""

    def code_in(self, frame: bytes) -> bytes:
        """The deck's code in the frame of a card, known or not. Empty if it has none."""
        return b""

    def check_codes(self, codes: Mapping[str, str]) -> None:
        """Refuse a code table that this reader could not use."""
        if codes and not self.takes_codes:
            problem = _("The {name} protocol takes no code table.", name=self.name)
            raise BadValue(problem, "codes")
