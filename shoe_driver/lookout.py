"""One thread that sees the silence of all a floor's idle sockets.

A port has to be seen silent ten times a second. If each link woke to look for itself, 500 of them
would spend a core on taking turns at the interpreter, and keep cards waiting. So a link sleeps
until bytes come, and holds a lock from before it takes them until they are journalled. If a socket
was empty and that lock is then free, everything that had come before is in the journal.
"""

import selectors
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from domain.clock import Instant
from shoe_driver.connections import WAIT_SECONDS

_MOST_SELECTED = 500  # Windows has only `select`, which takes 512 sockets


class Lookout:
    def __init__(self, now: Callable[[], Instant]) -> None:
        self._now = now
        self._selector: selectors.BaseSelector | None = None  # while it watches any socket
        self._links: dict[int, tuple[threading.Lock, Callable[[Instant], None]]] = {}  # by socket
        self._lock = threading.Lock()  # over both

    @contextmanager
    def watching(
        self, port: socket.socket, taking: threading.Lock, saw_silence: Callable[[Instant], None]
    ) -> Iterator[bool]:
        """Gives False if it has no room, and the link has to look for itself."""
        with self._lock:
            if self._selector is None:
                self._selector = selectors.DefaultSelector()
                threading.Thread(target=self._run, name="lookout", daemon=True).start()
            selector = self._selector
            is_bounded = isinstance(selector, selectors.SelectSelector)
            if has_room := not is_bounded or len(self._links) < _MOST_SELECTED:
                self._links[selector.register(port, selectors.EVENT_READ).fd] = taking, saw_silence
        try:
            yield has_room
        finally:
            if has_room:
                with self._lock:
                    del self._links[selector.unregister(port).fd]

    def _run(self) -> None:
        while self._look():
            time.sleep(WAIT_SECONDS)

    def _look(self) -> bool:
        with self._lock:
            if self._selector is None or not self._links:
                if self._selector:
                    self._selector.close()
                self._selector = None
                return False
            now = self._now()  # before the look, since this thread may stall right after it
            stirring = {key.fd for key, _events in self._selector.select(0)}
            for descriptor, (taking, saw_silence) in self._links.items():
                if descriptor not in stirring and taking.acquire(blocking=False):
                    try:
                        saw_silence(now)
                    finally:
                        taking.release()
            return True
