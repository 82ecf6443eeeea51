"""One request to the Flask site, from its ASGI scope to the chunks of its reply."""

import sys
from collections.abc import Iterable, Iterator
from contextvars import Context
from functools import cached_property
from typing import Any
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication

from webadmin.live.stream import STREAM_KEY, Stream

Fields = dict[str, Any]

_CHUNK_BYTES = 64 * 1024


class WsgiCall:
    """A call of the WSGI application. Its steps may run on different threads, in one context."""

    def __init__(self, app: WSGIApplication, environ: Fields) -> None:
        self.head: Fields = {}
        self.stream: Stream | None = None
        self.is_open = self.is_whole = False
        self._app, self._environ = app, environ
        environ["wsgi.errors"] = sys.stderr
        self._context = Context()
        self._body: Iterable[bytes] = ()

    def begin(self) -> bytes:
        environ, self._environ = self._environ, {}  # a stream outlasts its need of that
        self._body = self._context.run(self._app, environ, self._start_response)
        self.is_open = True
        # Taken out, since the stream keeps its request, and a cycle would wait for the collector.
        stream = environ.pop(STREAM_KEY, None)
        if self.head["status"] == 200 and environ["REQUEST_METHOD"] == "GET":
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


def environ_of(scope: Fields) -> Fields:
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
