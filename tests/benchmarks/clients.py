"""Just enough HTTP for one thread to be 200 screens and their dealers, at little cost."""

import asyncio
import json
import time
from contextlib import asynccontextmanager

from tests.benchmarks.harness import require


@asynccontextmanager
async def _request(port, line, header, body=b""):
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**22)
    try:
        head = f"{line} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n{header}\r\n"
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        yield await reader.readuntil(b"\r\n\r\n"), reader
    finally:
        writer.close()


async def post(port, token, path, **fields):
    header = f"Authorization: Bearer {token}\r\nContent-Type: application/json"
    body = json.dumps(fields).encode()
    async with _request(port, f"POST /api/v1{path}", header, body) as (head, reader):
        reply = await reader.readexactly(int(head.partition(b"Content-Length:")[2].split()[0]))
    require(head.split()[1] == b"200", f"{path} was refused: {reply[:300]}")
    return json.loads(reply)


async def download(port, cookie, path, take):
    """Gives `take` each chunk of a streamed reply, and the time at which it came."""
    async with _request(port, f"GET {path}", f"Cookie: {cookie}") as (head, reader):
        require(head.split()[1] == b"200", f"A stream was refused: {head[:40]}")
        while size := int(await reader.readline() or b"0", 16):
            take((await reader.readexactly(size + 2))[:-2], time.perf_counter())
