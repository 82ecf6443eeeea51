"""Listening to a port without a table behind it. Nothing is journalled or stored."""

import queue
import time
from collections.abc import Callable, Generator
from contextlib import suppress

from domain.model.reader import Reader
from domain.model.readings import LinkDown, LinkUp
from shoe_driver.port_link import PortLink
from shoe_driver.protocols import Decoded, protocol_of

_SAMPLE_BYTES = 16 * 1024
_WAIT_SECONDS = 0.1


class Listener:
    def __init__(self, reader: Reader, on_bytes: Callable[[bytes], None] = lambda _: None) -> None:
        self.sample = b""  # the latest bytes, for a diagnosis
        self._reader = reader
        self._on_bytes = on_bytes
        self._decoder = protocol_of(reader).decoder(reader.codes)
        self._arrivals: queue.Queue[bytes | LinkUp | LinkDown] = queue.Queue(maxsize=1024)
        self._listening = False

    def batches(self, seconds: float | None) -> Generator[list[Decoded]]:
        """What was heard, several times a second, even if that is nothing."""
        link = PortLink(
            self._reader,
            on_up=lambda: self._put(LinkUp()),
            on_data=self._put,
            on_down=lambda cause: self._put(LinkDown(cause)),
        )
        deadline = None if seconds is None else time.monotonic() + seconds
        self._listening = True
        link.start()
        try:
            while deadline is None or time.monotonic() < deadline:
                yield self._next_batch()
        finally:
            self._listening = False
            link.stop()
        while not self._arrivals.empty():
            yield self._next_batch()
        yield self._decoder.interrupt()

    def _put(self, arrival: bytes | LinkUp | LinkDown) -> None:
        while True:
            with suppress(queue.Full):
                self._arrivals.put(arrival, timeout=_WAIT_SECONDS)
                return
            if not self._listening:
                return

    def _next_batch(self) -> list[Decoded]:
        try:
            arrival = self._arrivals.get(timeout=_WAIT_SECONDS)
        except queue.Empty:
            return []
        if isinstance(arrival, bytes):
            self._on_bytes(arrival)
            self.sample = (self.sample + arrival)[-_SAMPLE_BYTES:]
            return self._decoder.feed(arrival)
        return [*self._decoder.interrupt(), Decoded(arrival, b"")]
