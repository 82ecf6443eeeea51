"""Where the emulated shoe's bytes go: a TCP port, as from a serial server, or a pseudo-terminal."""

import errno
import os
import select
import socket
import struct
import tempfile
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from domain.errors import BadValue

MAX_BACKLOG_BYTES = 1024 * 1024
_POLL_SECONDS = 0.005


class Outlet(ABC):
    """Like a real wire it never waits: what nobody is there to take, or has room for, is lost."""

    url: str  # what a reader opens; it stays the same across unplugging

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._backlog = bytearray()
        self._has_backlog = threading.Event()
        self._closed = False
        self._sender = threading.Thread(target=self._send_backlog, name="outlet", daemon=True)
        self._sender.start()

    @property
    def connected(self) -> bool:
        with self._lock:
            return self._service()

    def wait_connected(self, timeout: float) -> bool:
        return _wait_for(lambda: self.connected, timeout)

    def send(self, data: bytes) -> None:
        with self._lock:
            if self._service():
                self._backlog += data[: MAX_BACKLOG_BYTES - len(self._backlog)]
                self._service()
            if self._backlog:
                self._has_backlog.set()

    def drain(self, timeout: float) -> bool:
        """Wait until closing or unplugging would lose nothing that was sent."""
        return _wait_for(self._is_drained, timeout)

    def unplug(self) -> None:
        with self._lock:
            self._service()
            self._backlog.clear()
            self._unplug()

    def plug(self) -> None:
        with self._lock:
            if not self._closed:
                self._plug()

    def close(self) -> None:
        with self._lock:
            self._service()
            self._closed = True
            self._release()
            self._has_backlog.set()
        self._sender.join()

    def _service(self) -> bool:
        """Write what can be written now, and say whether anybody listens."""
        if self._closed or not self._has_listener():
            self._backlog.clear()
            return False
        if self._backlog:
            with suppress(OSError):  # full, or the listener has gone, which the next call finds
                del self._backlog[: self._write(self._backlog)]
        return True

    def _is_drained(self) -> bool:
        with self._lock:
            return not self._service() or not (self._backlog or self._is_unread())

    def _send_backlog(self) -> None:
        while self._has_backlog.wait() and not self._closed:
            time.sleep(_POLL_SECONDS)
            with self._lock:
                if not self._closed and not (self._service() and self._backlog):
                    self._has_backlog.clear()

    def _is_unread(self) -> bool:
        """Whether bytes that were written still need this end to stay open."""
        return False

    @abstractmethod
    def _has_listener(self) -> bool: ...

    @abstractmethod
    def _write(self, data: bytearray) -> int: ...

    @abstractmethod
    def _plug(self) -> None: ...

    @abstractmethod
    def _unplug(self) -> None: ...

    @abstractmethod
    def _release(self) -> None: ...


class TcpOutlet(Outlet):
    """Serves one listener at a time. Port 0 takes any free port."""

    def __init__(self, host: str = "127.0.0.1", port: int = 0) -> None:
        self._host, self._port = host, port
        self._client: socket.socket | None = None
        self._server = self._bind()
        self._port = self._server.getsockname()[1]
        self._plug()
        self.url = f"socket://{f'[{host}]' if ':' in host else host}:{self._port}"
        super().__init__()

    def _bind(self) -> socket.socket:
        server = socket.socket(socket.AF_INET6 if ":" in self._host else socket.AF_INET)
        try:
            if os.name == "posix":  # on Windows this option would let two programs share a port
                server.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            server.bind((self._host, self._port))
        except OSError as error:
            server.close()
            in_use = error.errno == errno.EADDRINUSE
            cause = "the port number is in use" if in_use else error.strerror
            raise BadValue(f"Cannot listen on {self._host}:{self._port}: {cause}.") from error
        server.setblocking(False)
        return server

    def _has_listener(self) -> bool:
        if self._client is not None and _has_hung_up(self._client):
            self._client.close()
            self._client = None
        with suppress(OSError):  # nobody is waiting, or the outlet is unplugged
            while True:
                client, _ = self._server.accept()
                client.setblocking(False)
                if self._client is None and not _has_hung_up(client):
                    self._client = client
                    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                else:
                    client.close()
        return self._client is not None

    def _write(self, data: bytearray) -> int:
        return self._client.send(data) if self._client else 0

    def _plug(self) -> None:
        self._server.listen()

    def _unplug(self) -> None:
        self._release()
        self._server = self._bind()  # bound but not listening: it refuses, and keeps its number

    def _release(self) -> None:
        self._server.close()
        if self._client is not None:
            self._client.close()
            self._client = None


class PtyOutlet(Outlet):
    """`url` is a link to the terminal, so that it can be plugged in again under the same name."""

    def __init__(self) -> None:
        if os.name != "posix":
            raise BadValue("This system has no pseudo-terminals: listen on a TCP port instead.")
        self._link = Path(tempfile.mkdtemp(prefix="sabot-")) / "shoe"
        self._master: int | None = None
        self._plug()
        self.url = str(self._link)
        super().__init__()

    def _has_listener(self) -> bool:
        if self._master is None:
            return False
        poller = select.poll()
        poller.register(self._master, select.POLLHUP)  # set while nobody has the terminal open
        return not poller.poll(0)

    def _write(self, data: bytearray) -> int:
        return 0 if self._master is None else os.write(self._master, data)

    def _is_unread(self) -> bool:
        import fcntl
        import termios

        terminal = os.open(self._link, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
        try:
            poller = select.poll()
            poller.register(terminal, select.POLLIN)
            poller.poll(0)  # makes the system hand over bytes that are still on their way
            return bool(struct.unpack("i", fcntl.ioctl(terminal, termios.FIONREAD, bytes(4)))[0])
        finally:
            os.close(terminal)

    def _plug(self) -> None:
        import tty

        if self._master is None:
            self._master, terminal = os.openpty()
            tty.setraw(terminal)  # or it would echo, and take a frame's 03 for Ctrl-C
            name = os.ttyname(terminal)
            os.close(terminal)
            os.set_blocking(self._master, False)
            self._link.symlink_to(name)

    def _unplug(self) -> None:
        if self._master is not None:
            self._link.unlink(missing_ok=True)
            os.close(self._master)
            self._master = None

    def _release(self) -> None:
        self._unplug()
        with suppress(FileNotFoundError):
            self._link.parent.rmdir()


def _has_hung_up(client: socket.socket) -> bool:
    """Whatever the listener sends is thrown away: a shoe does not answer."""
    try:
        return not client.recv(65536)
    except BlockingIOError:
        return False
    except OSError:
        return True


def _wait_for(condition: Callable[[], bool], timeout: float) -> bool:
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True
