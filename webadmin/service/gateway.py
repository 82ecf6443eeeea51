"""The Flask site as an ASGI application. No thread ever waits for a client.

The loop reads a request whole, a thread answers it, and the loop sends the answer. A download
borrows a thread for each chunk, and a live stream needs none. The stock adapters hold a thread for
as long as the client takes, and do not notice when it has gone.
"""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextvars import Context
from functools import cached_property, partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication

from webadmin.live.stream import MOST_STREAMS_KEY, STREAM_KEY, Stream
from webadmin.service import connection
from webadmin.service.workers import Inbox, Workers

Fields = dict[str, Any]
Receive = Callable[[], Awaitable[Fields]]
Send = Callable[[Fields], Awaitable[None]]

LARGEST_UPLOAD_BYTES = 64 * 1024 * 1024  # each route has its own, smaller limit
_BODY_IN_MEMORY_BYTES = 512 * 1024
_CHUNK_BYTES = 64 * 1024
_REQUEST_THREADS = 32
_DOWNLOAD_THREADS = 16
_CATCH_UP_THREADS = 2  # so that a floor of resuming subscribers cannot crowd out commands


class Gateway:
    """Make it on the loop."""

    def __init__(self, app: WSGIApplication, most_streams: int) -> None:
        self._app, self._most_streams = app, most_streams
        self._inbox = Inbox()
        self._requests = Workers("request", _REQUEST_THREADS, self._inbox)
        self._downloads = Workers("download", _DOWNLOAD_THREADS, self._inbox)
        self._catching_up = Workers("catch-up", _CATCH_UP_THREADS, self._inbox)

    async def __call__(self, scope: Fields, receive: Receive, send: Send) -> None:
        environ = _environ(scope) | {MOST_STREAMS_KEY: self._most_streams}
        with SpooledTemporaryFile(_BODY_IN_MEMORY_BYTES, prefix="sabot-") as body:
            if refusal := await _read_body(environ, receive, body):
                await _refuse(send, *refusal)
                return
            reply = _Reply(self._app, environ)
            try:
                first = await self._requests.run(reply.begin)
                await send(reply.head)
                await send(_part(first, more=not reply.is_whole))
                if not reply.is_whole:
                    await self._send_rest(reply, receive, send)
            finally:
                if reply.is_open:
                    await self._downloads.run(reply.close)

    async def _send_rest(self, reply: "_Reply", receive: Receive, send: Send) -> None:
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


class _Reply:
    """A call of the WSGI application. Its steps may run on different threads, in one context."""

    def __init__(self, app: WSGIApplication, environ: Fields) -> None:
        self.head: Fields = {}
        self.stream: Stream | None = None
        self.is_open = self.is_whole = False
        self._app, self._environ = app, environ
        self._context = Context()
        self._body: Iterable[bytes] = ()

    def begin(self) -> bytes:
        self._body = self._context.run(self._app, self._environ, self._start_response)
        self.is_open = True
        # Taken out, since the stream keeps its request, and a cycle would wait for the collector.
        stream = self._environ.pop(STREAM_KEY, None)
        if self.head["status"] == 200 and self._environ["REQUEST_METHOD"] == "GET":
            self.stream = stream
        return b"" if self.stream else self.read()

    def read(self) -> bytes:
        """Most replies end within their first chunk, and so visit a thread only once."""
        chunk = bytearray()
        while len(chunk) < _CHUNK_BYTES and not self.is_whole:
            if (part := self._context.run(next, self._parts, None)) is None:
                self.is_whole = True
                self.close()
            else:
                chunk += part
        return bytes(chunk)

    def close(self) -> None:
        self.is_open = False
        if close := getattr(self._body, "close", None):
            self._context.run(close)

    @cached_property
    def _parts(self) -> Iterator[bytes]:
        return iter(self._body)

    def _start_response(self, status: str, headers: list[tuple[str, str]], *_: Any) -> Any:
        """Flask calls it before it returns, and never uses the `write` of old applications."""
        lines = [(name.encode("latin-1"), text.encode("latin-1").strip()) for name, text in headers]
        self.head = {"type": "http.response.start", "status": int(status[:3]), "headers": lines}


def _environ(scope: Fields) -> Fields:
    (host, port), client = scope["server"], scope["client"] or ("", 0)
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": "/" + unquote_to_bytes(scope["raw_path"]).decode("latin-1").lstrip("/"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": client[0],
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "http",
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": False,
        "wsgi.run_once": False,
    }
    for name, value in scope["headers"]:
        # A client's X_Forwarded_For must not pass for the proxy's X-Forwarded-For.
        if b"_" not in name and name != b"transfer-encoding":
            key, text = name.decode("latin-1").upper().replace("-", "_"), value.decode("latin-1")
            key = key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"
            comma = "; " if key == "HTTP_COOKIE" else ", "
            environ[key] = f"{environ[key]}{comma}{text}" if key in environ else text
    return environ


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
