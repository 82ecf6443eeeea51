"""The Flask site as an ASGI application. No thread ever waits for a client.

The loop reads a request whole, a thread answers it, and the loop sends the answer. A download
borrows a thread for each chunk, and a live stream needs none. The stock adapters hold a thread for
as long as the client takes, and do not notice when it has gone.
"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO
from wsgiref.types import WSGIApplication

from webadmin.live.stream import MOST_STREAMS_KEY
from webadmin.service import connection
from webadmin.service.command_process import CommandProcess
from webadmin.service.workers import Inbox, Workers
from webadmin.service.wsgi_call import Fields, WsgiCall, environ_of

Receive = Callable[[], Awaitable[Fields]]
Send = Callable[[Fields], Awaitable[None]]

LARGEST_UPLOAD_BYTES = 64 * 1024 * 1024  # each route has its own, smaller limit
_BODY_IN_MEMORY_BYTES = 512 * 1024
_REQUEST_THREADS = 32
_DOWNLOAD_THREADS = 16
_CATCH_UP_THREADS = 2  # so that a floor of resuming subscribers cannot crowd out commands


class Gateway:
    """Make it on the loop."""

    def __init__(
        self, app: WSGIApplication, most_streams: int, commands: CommandProcess | None
    ) -> None:
        self._app, self._most_streams, self._commands = app, most_streams, commands
        self._inbox = Inbox()
        self._requests = Workers("request", _REQUEST_THREADS, self._inbox)
        self._downloads = Workers("download", _DOWNLOAD_THREADS, self._inbox)
        self._catching_up = Workers("catch-up", _CATCH_UP_THREADS, self._inbox)

    async def __call__(self, scope: Fields, receive: Receive, send: Send) -> None:
        environ = environ_of(scope) | {MOST_STREAMS_KEY: self._most_streams}
        with SpooledTemporaryFile(_BODY_IN_MEMORY_BYTES, prefix="sabot-") as body:
            if refusal := await _read_body(environ, receive, body):
                await _refuse(send, *refusal)
                return
            if self._commands and self._commands.takes(environ):
                head, content = await self._commands.answer(environ)
                await send(head)
                await send(_part(content, more=False))
                return
            reply = WsgiCall(self._app, environ)
            del environ
            try:
                first = await self._requests.run(reply.begin)
                await send(reply.head)
                reply.head = {}  # a floor's streams would keep megabytes of them
                await send(_part(first, more=not reply.is_whole))
                if not reply.is_whole:
                    await self._send_rest(reply, receive, send)
            finally:
                if reply.is_open:
                    await self._downloads.run(reply.close)

    async def _send_rest(self, reply: WsgiCall, receive: Receive, send: Send) -> None:
        woken, gone = asyncio.Event(), asyncio.ensure_future(receive())
        gone.add_done_callback(lambda _: woken.set())
        try:
            if stream := reply.stream:
                stream.wake = partial(self._inbox.post, woken.set)
                while not gone.done() and (chunk := stream.take()) is not None:
                    if chunk:
                        await send(_part(chunk))
                    elif stream.is_behind:
                        await self._catching_up.run(stream.catch_up)
                    else:
                        await woken.wait()
                        woken.clear()
            else:
                while not (gone.done() or reply.is_whole):
                    await send(_part(await self._downloads.run(reply.read)))
            await send(_part(b"", more=False))
        finally:
            gone.cancel()


async def _read_body(environ: Fields, receive: Receive, body: IO[bytes]) -> tuple[int, str] | None:
    """Returns a refusal, if the request is not to be answered."""
    size, more = int(environ.get("CONTENT_LENGTH", 0)), True
    while more and size <= LARGEST_UPLOAD_BYTES:
        try:
            async with asyncio.timeout(connection.IDLE_SECONDS):
                message = await receive()
        except TimeoutError:
            return 408, "The rest of the request did not come."
        if message["type"] == "http.disconnect":
            return 400, "The request was cut short."
        body.write(message["body"])
        size, more = body.tell(), message["more_body"]
    if size > LARGEST_UPLOAD_BYTES:
        return 413, f"A request has at most {LARGEST_UPLOAD_BYTES:,} bytes."
    body.seek(0)
    environ.update({"wsgi.input": body, "CONTENT_LENGTH": str(size)})
    return None


async def _refuse(send: Send, status: int, text: str) -> None:
    headers = [(b"content-type", b"text/plain; charset=utf-8"), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send(_part(f"{text}\n".encode(), more=False))


def _part(chunk: bytes, more: bool = True) -> Fields:
    return {"type": "http.response.body", "body": chunk, "more_body": more}
