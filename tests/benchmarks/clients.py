"""Just enough HTTP for one thread to be a floor's screens and dealers, at little cost."""

import asyncio
import json
import time

import httptools

from tests.benchmarks.harness import Unsound, require


class _Connection(asyncio.Protocol):
    def __init__(self):
        self._parser = httptools.HttpResponseParser(self)
        self._take = self._done = self.transport = None

    def connection_made(self, transport):
        self.transport = transport

    def connection_lost(self, _error):
        if self._done and not self._done.done():
            self._done.set_exception(Unsound("The server closed a connection."))

    def data_received(self, data):
        self._at = time.perf_counter()
        self._parser.feed_data(data)

    def on_body(self, chunk):
        self._take(chunk, self._at)

    def on_message_complete(self):
        if not self._done.done():
            self._done.set_result(self._parser.get_status_code())

    async def ask(self, line, header, body, take):
        self._take, self._done = take, asyncio.get_running_loop().create_future()
        head = f"{line} HTTP/1.1\r\nHost: 127.0.0.1\r\n{header}\r\nContent-Length: {len(body)}"
        self.transport.write(f"{head}\r\n\r\n".encode() + body)
        return await self._done


async def _connect(port):
    return (await asyncio.get_running_loop().create_connection(_Connection, "127.0.0.1", port))[1]


class Caller:
    """Keeps its connection open between commands, as a browser does."""

    def __init__(self, port, *headers):
        self.refusals = 0
        self._port, self._connection = port, None
        self._header = "\r\n".join([*headers, "Content-Type: application/json"])

    async def post(self, path, **fields):
        """If the server is too busy, or its floor is behind, it asks again, as a dealer would."""
        if self._connection is None or self._connection.transport.is_closing():
            self._connection = await _connect(self._port)
        reply, body = bytearray(), json.dumps(fields).encode()
        status = await self._connection.ask(
            f"POST /api/v1{path}", self._header, body, lambda chunk, _: reply.extend(chunk)
        )
        if status == 503 or (status == 409 and b"Not recording" in reply):
            self.refusals += 1
            await asyncio.sleep(1)
            return await self.post(path, **fields)
        require(status in (200, 204), f"{path} was refused: {bytes(reply[:300])}")
        return reply

    def close(self):
        if self._connection:
            self._connection.transport.close()


async def download(port, header, path, take):
    """Gives `take` each chunk of a streamed reply, and the time at which it came."""
    connection = await _connect(port)
    try:
        status = await connection.ask(f"GET {path}", header, b"", take)
        require(status == 200, f"{path} answered {status}.")
    finally:
        connection.transport.close()
