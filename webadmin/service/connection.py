"""uvicorn's HTTP connection, with bounds on what a client can make it hold, and for how long."""

import asyncio
import logging
import socket

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

MOST_CONNECTIONS = 6000
STALL_SECONDS = 60
IDLE_SECONDS = 120
_LONGEST_HEAD_BYTES = 256 * 1024
log = logging.getLogger(__name__)


class BoundedConnection(HttpToolsProtocol):
    _head_bytes = 0  # since the parser last came to a body, or to the end of a request
    _is_in_body = False
    _unanswered: tuple[RequestResponseCycle, ...] = ()
    _head_timer: asyncio.TimerHandle | None = None
    _stall_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > MOST_CONNECTIONS:
            transport.abort()
            return
        # asyncio leaves this out for a listener that `socket.create_server` made.
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        transport.set_write_buffer_limits(high=0)  # so that every stall pauses the writing
        self._await_head()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        _cancel(self._head_timer)
        _cancel(self._stall_timer)
        # uvicorn tells only the latest request, and a stream before it would never end.
        for cycle in self._unanswered:
            cycle.disconnected = True
            cycle.message_event.set()

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        if not self._is_in_body:
            self._await_head()
        super().data_received(data)
        if self._head_bytes > _LONGEST_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response("The request's headers are too large.")

    def on_headers_complete(self) -> None:
        _cancel(self._head_timer)
        self._head_bytes, self._head_timer, self._is_in_body = 0, None, True
        super().on_headers_complete()
        self._unanswered = (*(c for c in self._unanswered if not c.response_complete), self.cycle)

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._head_bytes, self._is_in_body = 0, False
        super().on_message_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._watch_stall(None)

    def resume_writing(self) -> None:
        super().resume_writing()
        _cancel(self._stall_timer)

    def _await_head(self) -> None:
        if self._head_timer is None:
            self._head_timer = self.loop.call_later(IDLE_SECONDS, self.transport.abort)

    def _watch_stall(self, unsent_before: int | None) -> None:
        if (unsent := self.transport.get_write_buffer_size()) == unsent_before:
            log.warning("Dropping a client that took nothing for %d seconds.", STALL_SECONDS)
            self.transport.abort()
        else:
            self._stall_timer = self.loop.call_later(STALL_SECONDS, self._watch_stall, unsent)


def _cancel(timer: asyncio.TimerHandle | None) -> None:
    if timer:
        timer.cancel()
