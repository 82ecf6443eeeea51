"""The link: a thread that keeps one port open, and hands on every byte and every outage."""

import errno
import hashlib
import logging
import os
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path
from typing import Protocol

from domain.clock import Instant
from domain.model.reader import Reader
from domain.model.reader_wordings import Outage
from domain.store.locks import Lock
from shoe_driver.connections import CHUNK_BYTES, WAIT_SECONDS, Connection, connect, is_readable
from shoe_driver.lookout import Lookout
from shoe_driver.ports import is_network, port_identity
from shoe_driver.protocols.serial_server import complaint_in, is_only_the_servers

IN_USE = Outage.IN_USE()
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.1, 2.0
DOES_NOT_ANSWER = Outage.NO_ANSWER()
TRIAL_SECONDS = 0.2  # a connection that ends sooner, with no word from the reader, never was up
_FULL_CHUNK_SECONDS = 0.016  # twenty times the fastest serial line, so that a flood fills no disk
# Under a lookout. Bytes end it at once, and so does `stop` on Linux.
_SLEEP_SECONDS = 60 if sys.platform == "linux" else 2
_WAIT = timedelta(seconds=WAIT_SECONDS)
_UNPLUGGED = Outage.UNPLUGGED()
_CAUSES = {
    errno.EWOULDBLOCK: IN_USE,
    errno.EBUSY: IN_USE,
    errno.ENOENT: Outage.NO_DEVICE(),
    errno.ENOTTY: Outage.NOT_SERIAL(),
    errno.EIO: _UNPLUGGED,
    errno.ENXIO: _UNPLUGGED,
    errno.ENODEV: _UNPLUGGED,
}

log = logging.getLogger(__name__)


class Watcher(Protocol):
    """Whoever needs to know for how long bytes may have waited before they were read."""

    def now(self) -> Instant: ...

    def saw_silence(self, instant: Instant) -> None: ...


class _ServerComplains(OSError):
    pass


class PortLink:
    """The callbacks run on the link's thread, in the order in which things happened.

    `on_down` is called once per outage, and again only if its cause changes. `stop` is no outage.
    """

    def __init__(
        self,
        reader: Reader,
        on_up: Callable[[], None],
        on_data: Callable[[bytes], None],
        on_down: Callable[[str], None],
        watcher: Watcher | None = None,
        lookout: Lookout | None = None,
    ) -> None:
        self._reader = reader
        self._watcher, self._lookout = watcher, lookout
        self._taking = threading.Lock()  # held from taking bytes until they have been handed on
        self._sleeping_on: socket.socket | None = None  # cleared under that lock, before it closes
        self._on_up, self._on_data, self._on_down = on_up, on_data, on_down
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"link {reader.port}", daemon=True)
        self._claim: Lock | None = None
        self._reported_cause: str | None = None

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Once this returns, the port is free and no callback will be called."""
        self._stopping.set()
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            with self._taking, suppress(OSError):  # it may have been reset already
                if self._sleeping_on:
                    self._sleeping_on.shutdown(socket.SHUT_RD)
            self._thread.join()

    def _run(self) -> None:
        pause = _FIRST_PAUSE_SECONDS
        try:
            while not self._stopping.is_set():
                began = time.monotonic()
                try:
                    self._listen()
                except Exception as error:
                    # pyserial raises many kinds, and a callback may fail. Either way bytes may
                    # be lost, so it is an outage; and the link has to outlive it.
                    if self._report(_cause_of(error)) and not isinstance(error, OSError):
                        log.exception("The link to %s failed", self._reader.port)
                if time.monotonic() - began > _LONGEST_PAUSE_SECONDS:
                    pause = _FIRST_PAUSE_SECONDS
                self._stopping.wait(pause)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
        finally:
            if self._claim is not None:
                self._claim.release()

    def _listen(self) -> None:
        if self._claim is None and is_network(self._reader.port):
            self._claim = claim_port(self._reader.port)  # kept through outages, so none can slip in
        with closing(connect(self._reader)) as connection:
            if self._stopping.is_set():
                return
            if is_network(self._reader.port):
                self._try_out(connection)
            else:
                self._go_up(b"")
            if self._watcher and self._lookout and (port := connection.bare_socket):
                with self._lookout.watching(port, self._taking, self._watcher.saw_silence) as does:
                    if does:
                        self._sleep_between_bytes(connection, port)
            while not self._stopping.is_set():
                self._look(connection)

    def _sleep_between_bytes(self, connection: Connection, port: socket.socket) -> None:
        self._sleeping_on = port
        try:
            while not self._stopping.is_set():
                if is_readable(port, _SLEEP_SECONDS):
                    with self._taking:
                        if not self._stopping.is_set():
                            self._look(connection)
        finally:
            with self._taking:
                self._sleeping_on = None

    def _try_out(self, connection: Connection) -> None:
        """With its device unplugged, a server accepts, complains and closes at each retry."""
        heard, deadline = bytearray(), time.monotonic() + TRIAL_SECONDS
        try:
            while time.monotonic() < deadline and is_only_the_servers(bytes(heard)):
                connection.pump(heard.extend)
        except OSError:
            if not is_only_the_servers(bytes(heard)):
                self._go_up(bytes(heard))
            elif complaint := complaint_in(bytes(heard)):
                raise _ServerComplains(Outage.COMPLAINT(detail=complaint)) from None
            raise
        self._go_up(bytes(heard))

    def _go_up(self, first_bytes: bytes) -> None:
        self._reported_cause = None
        self._on_up()
        if first_bytes:
            self._on_data(first_bytes)

    def _look(self, connection: Connection) -> None:
        """The time is taken before each look, since the thread may stall right after it."""
        watcher, sizes = self._watcher, list[int]()

        def deliver(data: bytes) -> None:
            sizes.append(len(data))
            self._on_data(data)

        began = watcher.now() if watcher else None
        connection.pump(deliver)
        if watcher and began and not sizes:
            watcher.saw_silence(began._replace(wall=began.wall + _WAIT))
        elif watcher:
            now = watcher.now()
            if connection.is_drained():
                watcher.saw_silence(now)
        if sum(sizes) >= CHUNK_BYTES - 1:
            self._stopping.wait(_FULL_CHUNK_SECONDS)

    def _report(self, cause: str) -> bool:
        if cause == self._reported_cause or self._stopping.is_set():
            return False
        try:
            self._on_down(cause)
        except Exception:
            log.exception("The outage of %s could not be reported", self._reader.port)
        else:
            self._reported_cause = cause
        return True


def claim_port(port: str) -> Lock:
    """A serial server may share its bytes out between two clients, so this host allows one."""
    name = hashlib.sha256(port_identity(port).encode()).hexdigest()[:24]
    # Not named as the first release's were, which another user may be unable to read.
    lock = Lock(Path(tempfile.gettempdir()) / f"sabot-port-{name}.claim")
    if not lock.acquire():
        raise OSError(errno.EBUSY, IN_USE)
    return lock


def _cause_of(error: BaseException) -> str:
    """A clause for people. pyserial wraps the system's error, which says more than its own."""
    text = str(error)
    if isinstance(error, _ServerComplains):
        return text
    if "timeout while waiting for option 'control'" in text:
        return Outage.NO_CONTROL()
    if "does not seem to support RFC2217" in text:
        return Outage.NOT_RFC2217()
    while inner := error.__context__:
        if isinstance(error, OSError) and error.errno:
            break
        error = inner
    if isinstance(error, ConnectionRefusedError):
        return Outage.REFUSED()
    if isinstance(error, ConnectionError):
        return Outage.CLOSED()
    if isinstance(error, TimeoutError):
        return DOES_NOT_ANSWER
    if isinstance(error, socket.gaierror):
        return Outage.UNKNOWN_HOST()
    number = error.args[0] if error.args else None  # termios.error has no errno attribute
    if number == errno.EACCES:
        return Outage.NOT_ALLOWED()
    if isinstance(number, int):
        return _CAUSES.get(number) or Outage.PORT_FAILED(detail=os.strerror(number))
    if "device disconnected" in text:
        return _UNPLUGGED
    if "Access is denied" in text:  # how Windows says that a COM port is open elsewhere
        return IN_USE
    return Outage.PORT_FAILED(detail=text[:200] or type(error).__name__)
