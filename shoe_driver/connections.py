"""An open port of each kind. pyserial opens them; these classes keep it from losing bytes.

Left alone, its `open` throws away waiting input, its `read` forgets what it had gathered when the
link drops, and its `select` fails on a descriptor above 1023. Mending that takes a few of its
private attributes, which the link's tests exercise.
"""

import os
import queue
import select
import selectors
import socket
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import serial
from serial import rfc2217
from serial.urlhandler import protocol_socket

from domain.model.reader import Reader
from shoe_driver.ports import SerialSettings, checked_port

CHUNK_BYTES = 4096
WAIT_SECONDS = 0.1  # bytes end it at once. An idle port is seen silent this often.
_SELECT_LIMIT = 1024
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
# A dead serial server looks like an idle shoe. These find it out in about 11 seconds.
KEEPALIVE_SECONDS = 11
_KEEPALIVE = {"TCP_KEEPIDLE": 5, "TCP_KEEPALIVE": 5, "TCP_KEEPINTVL": 2, "TCP_KEEPCNT": 3}

Deliver = Callable[[bytes], None]


class Connection(ABC):
    # A socket whose bytes only `pump` takes, so that another thread can see whether any wait.
    bare_socket: socket.socket | None = None

    @abstractmethod
    def pump(self, deliver: Deliver) -> None:
        """Deliver what comes, or else wait for all of `WAIT_SECONDS`.

        Raises, after delivering, if the link is lost.
        """

    @abstractmethod
    def is_drained(self) -> bool:
        """Whether it is certain that no byte waits."""

    @abstractmethod
    def close(self) -> None: ...


def connect(reader: Reader) -> Connection:
    port, given = checked_port(reader.port, must_exist=False), SerialSettings.parse(reader.line)
    settings: dict[str, Any] = {
        "baudrate": given.baud,
        "bytesize": given.data_bits,
        "parity": given.parity,
        "stopbits": given.stop_bits,
        "timeout": WAIT_SECONDS,
    }
    if port.startswith("socket://"):
        return _SocketConnection(_SocketPort(port, **settings))
    if port.startswith("rfc2217://"):
        return _Rfc2217Connection(_Rfc2217Port(port, **settings))
    return _DeviceConnection(_DevicePort(port, exclusive=True, **settings))


class _DevicePort(serial.Serial):
    def _reset_input_buffer(self) -> None:
        """What came while the port was being opened may be a card."""


class _SocketPort(protocol_socket.Serial):
    _socket: socket.socket

    def reset_input_buffer(self) -> None:
        """What came right at connection may be a card."""


class _Rfc2217Port(rfc2217.Serial):
    _socket: socket.socket
    _thread: threading.Thread
    _read_buffer: "queue.Queue[bytes | None]"

    def reset_input_buffer(self) -> None:
        """What came during the negotiation may be a card."""

    def close(self) -> None:
        connection = self._socket
        super().close()
        if connection is not None:
            connection.close()  # pyserial leaves it open if the peer has gone


class _DeviceConnection(Connection):
    def __init__(self, port: _DevicePort) -> None:
        self._port = port
        # On POSIX pyserial selects on the port and on a pipe, and either may be the higher.
        selected = (getattr(port, name, 0) for name in ("fd", "pipe_abort_read_r"))
        self._beyond_select = max(selected) >= _SELECT_LIMIT

    def pump(self, deliver: Deliver) -> None:
        if self._beyond_select:
            self._pump_by_polling(deliver)
        elif data := self._port.read(1):
            try:
                data += self._port.read(min(self._port.in_waiting, CHUNK_BYTES - 1))
            finally:
                deliver(data)

    def is_drained(self) -> bool:
        return not self._port.in_waiting

    def _pump_by_polling(self, deliver: Deliver) -> None:
        poller = select.poll()
        poller.register(self._port.fileno(), select.POLLIN)
        if poller.poll(WAIT_SECONDS * 1000):
            data = os.read(self._port.fileno(), CHUNK_BYTES)
            if not data:
                raise serial.SerialException("device disconnected")
            deliver(data)

    def close(self) -> None:
        self._port.close()


class _SocketConnection(Connection):
    def __init__(self, port: _SocketPort) -> None:
        self._port = port
        self._socket = self.bare_socket = port._socket
        self._socket.settimeout(WAIT_SECONDS)
        _keep_alive(self._socket)

    def pump(self, deliver: Deliver) -> None:
        try:
            data = self._socket.recv(CHUNK_BYTES)
        except TimeoutError as error:
            if error.errno is None:
                return
            raise  # not our short wait: the keepalive went unanswered
        if not data:
            raise ConnectionResetError
        deliver(data)

    def is_drained(self) -> bool:
        return not is_readable(self._socket)

    def close(self) -> None:
        self._socket.close()
        self._port.is_open = False  # pyserial's own close would only sleep


class _Rfc2217Connection(Connection):
    def __init__(self, port: _Rfc2217Port) -> None:
        self._port = port
        self._queue = port._read_buffer  # single bytes, then None when the connection ends
        self._queue.maxsize = 16 * CHUNK_BYTES
        _keep_alive(port._socket)

    def pump(self, deliver: Deliver) -> None:
        data, ended = bytearray(), not self._port._thread.is_alive()
        try:
            while len(data) < CHUNK_BYTES:
                byte = self._queue.get(block=not data, timeout=WAIT_SECONDS)
                if byte is None:
                    raise ConnectionResetError
                data += byte
        except queue.Empty:
            if ended:
                raise ConnectionResetError from None
        finally:
            if data:
                deliver(bytes(data))

    def is_drained(self) -> bool:
        return False  # pyserial's thread may hold bytes that are in neither socket nor queue

    def close(self) -> None:
        with self._queue.not_full:  # release pyserial's thread if it waits for room
            self._queue.maxsize = 0
            self._queue.not_full.notify_all()
        self._port.close()


def is_readable(connection: socket.socket, within_seconds: float = 0) -> bool:
    with _Selector() as selector:
        selector.register(connection, selectors.EVENT_READ)
        return bool(selector.select(within_seconds))


def _keep_alive(connection: socket.socket) -> None:
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEPALIVE.items():
        if hasattr(socket, name):  # the names differ between systems
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
