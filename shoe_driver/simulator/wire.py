"""The wire between the emulated shoe and its listener, with the damage that it can do."""

from random import Random

from domain.model.readings import Reading, Standby
from shoe_driver.protocols import Encoder
from shoe_driver.protocols.angel import COPIES
from shoe_driver.simulator.faults import Fault

_SEQUENCE_LENGTH = 9


class Wire:
    def __init__(self, encoder: Encoder, repeats_frames: bool, rng: Random) -> None:
        self.dead = False  # while set, all that is said is lost
        self._encoder = encoder
        self._copies = COPIES if repeats_frames else 1
        self._rng = rng
        self._sent = bytearray()
        self._lost_in_a_row = 0
        self._to_lose_unseen = 0

    def lose_nine_frames(self) -> None:
        self._to_lose_unseen = _SEQUENCE_LENGTH

    def say(self, reading: Reading, damage: Fault | None = None) -> None:
        if self._to_lose_unseen:
            self._to_lose_unseen -= bool(self._encoder.encode(reading))
            return
        if self.dead or damage in (Fault.LOST_FRAME, Fault.UNPLUG):
            self._lost_in_a_row += bool(self._encoder.encode(reading))
            return
        if damage is Fault.GARBLED_CARD:
            self._lost_in_a_row += 1
        elif self._lost_in_a_row:
            if self._lost_in_a_row % _SEQUENCE_LENGTH == 0:
                self._encoder.encode(Standby())  # lose a tenth: nine is a fault of its own
            self._lost_in_a_row = 0
        self._sent += self._damaged(bytearray(self._encoder.encode(reading)), damage)

    def take(self) -> bytes:
        sent = bytes(self._sent)
        self._sent.clear()
        return sent

    def _damaged(self, data: bytearray, damage: Fault | None) -> bytearray:
        length = len(data) // self._copies
        # The last byte but two lies inside the record, short of any line end.
        starts = range(length - 3, len(data), length or 1)
        if damage is Fault.NOISE:
            data[:0] = (self._rng.randrange(0x80, 0x100) for _ in range(self._rng.randint(1, 5)))
        elif damage is Fault.CORRUPTED_COPY:
            data[self._rng.choice(starts)] ^= 0x80
        elif damage is Fault.GARBLED_CARD:
            for index in starts:
                data[index] ^= 0x80
        return data
