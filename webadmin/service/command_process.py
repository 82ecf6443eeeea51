"""A second process for a large floor's bets and dealers' steps.

One interpreter runs on one core, which cannot both draw hundreds of tables and take their commands.
So once there are many screens, the web process starts a copy of those routes, with no port. It
writes those requests to the copy's standard input, and reads the replies from its output. Until the
copy is ready, and whenever it has died, the web process answers them itself.
"""

import asyncio
import io
import logging
import marshal
import os
import struct
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count
from subprocess import PIPE
from typing import IO, Any, cast
from wsgiref.types import WSGIApplication

import orjson

from webadmin.service.wsgi_call import Fields, WsgiCall

Answer = tuple[Fields, bytes]  # the head of a reply, and its body

_LARGEST_BODY_BYTES = 16 * 1024
_THREADS = 32
# A command runs alone for at least this long. Others would take the interpreter from it while it
# holds the write lock, for which they then all wait.
_ALONE_SECONDS = 0.02
_SILENCE_SECONDS = 15  # a command gives up on a locked database before this
_RESTART_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 5.0, 600.0
_LAST_WORK_SECONDS = 1
_LENGTH = struct.Struct(">I")
log = logging.getLogger(__name__)


class CommandProcess:
    """The web process's end. Use it on the loop. `command` must come to call `answer_commands`."""

    def __init__(
        self, command: Sequence[str], serves: Callable[[str], bool], is_needed: Callable[[], bool]
    ) -> None:
        self._command, self._serves, self._is_needed = command, serves, is_needed
        self._running: asyncio.Task[None] | None = None
        self._may_start_at = self._pause = 0.0
        self._ready: asyncio.subprocess.Process | None = None
        self._numbers, self._answers = count(), 0
        self._awaited: dict[int, asyncio.Future[Answer]] = {}

    def takes(self, environ: Fields) -> bool:
        is_play = environ["REQUEST_METHOD"] == "POST" and self._serves(environ["PATH_INFO"])
        if not is_play or int(environ["CONTENT_LENGTH"]) > _LARGEST_BODY_BYTES:
            return False
        if not self._running and time.monotonic() >= self._may_start_at and self._is_needed():
            self._running = asyncio.create_task(self._run())
        return self._ready is not None

    async def answer(self, environ: Fields) -> Answer:
        """For a request that it has just said it `takes`."""
        child, loop = cast(asyncio.subprocess.Process, self._ready), asyncio.get_running_loop()
        number, body = next(self._numbers), environ.pop("wsgi.input").read()
        answered: asyncio.Future[Answer] = loop.create_future()
        self._awaited[number] = answered
        # What waits in the pipe is bounded, since each connection has one request at a time.
        cast(asyncio.StreamWriter, child.stdin).write(_framed(number, environ, body))
        patience = loop.call_later(_SILENCE_SECONDS, self._kill_if_silent, child, self._answers)
        try:
            return await answered
        finally:
            patience.cancel()
            del self._awaited[number]

    async def close(self) -> None:
        if self._running:
            self._running.cancel()
            await asyncio.wait([self._running])

    def _kill_if_silent(self, child: asyncio.subprocess.Process, answers_before: int) -> None:
        if self._answers == answers_before:
            _kill(child)

    async def _run(self) -> None:
        try:
            child = await asyncio.create_subprocess_exec(*self._command, stdin=PIPE, stdout=PIPE)
            try:
                await self._listen_to(child)
            finally:
                self._ready = None
                for answered in self._awaited.values():
                    if not answered.done():
                        answered.set_result(_unanswered())
                await _end(child)
            log.error("The command process ended with status %s.", child.returncode)
        except OSError as error:
            log.error("The command process cannot be started: %s", error)
        # One that never gets ready is given ever longer.
        self._pause = min(max(2 * self._pause, _RESTART_PAUSE_SECONDS), _LONGEST_PAUSE_SECONDS)
        self._running, self._may_start_at = None, time.monotonic() + self._pause

    async def _listen_to(self, child: asyncio.subprocess.Process) -> None:
        replies = cast(asyncio.StreamReader, child.stdout)
        with suppress(asyncio.IncompleteReadError):
            await replies.readexactly(1)
            self._ready, self._pause = child, 0
            log.info("Started the command process (pid %d).", child.pid)
            while True:
                (length,) = _LENGTH.unpack(await replies.readexactly(_LENGTH.size))
                number, head, body = marshal.loads(await replies.readexactly(length))
                self._answers += 1
                if (answered := self._awaited.get(number)) and not answered.done():
                    answered.set_result((head, body))


def answer_commands(app: WSGIApplication) -> None:
    """The copy's end. It returns when the web process has gone, however that came about."""
    answering, parent, earlier = _Answering(app), os.getppid(), None
    answering.tell(b"\n")
    with ThreadPoolExecutor(_THREADS, "request") as pool:
        pool.submit(answering.read_on)
        # If every thread is stuck, none of them sees the end of the input.
        while not answering.ended.wait(_ALONE_SECONDS) and os.getppid() == parent:
            if (turn := answering.next_turn) is earlier and turn.claim():
                pool.submit(answering.read_on)
            earlier = turn
        # Nobody is left to kill it, and a command that is stuck may hold the write lock.
        last_resort = threading.Timer(_LAST_WORK_SECONDS, os._exit, [1])
        last_resort.daemon = True
        last_resort.start()


class _Turn:
    """The right to read the next request, which only the first to claim it gets."""

    def __init__(self) -> None:
        self.claim = partial(threading.Lock().acquire, blocking=False)


class _Answering:
    """The thread that reads a request answers it, which spares waking another."""

    def __init__(self, app: WSGIApplication) -> None:
        self.ended = threading.Event()
        self.next_turn = _Turn()
        self.next_turn.claim()  # for the first thread
        self._app = app
        self._replying = threading.Lock()

    def read_on(self) -> None:
        """Until the input ends, or a command is so slow that another thread has gone on reading."""
        try:
            while request := _next_in(sys.stdin.buffer):
                self.next_turn = turn = _Turn()
                self._answer(*marshal.loads(request))
                if not turn.claim():
                    return
        except Exception:
            log.exception("The command process cannot read its requests.")
        self.ended.set()

    def tell(self, message: bytes) -> None:
        with self._replying, suppress(BrokenPipeError):  # the web process has died: callers retry
            sys.stdout.buffer.write(message)
            sys.stdout.buffer.flush()

    def _answer(self, number: int, environ: Fields, body: bytes) -> None:
        try:
            reply = WsgiCall(self._app, environ | {"wsgi.input": io.BytesIO(body)})
            content = reply.begin()
            while not reply.is_whole:
                content += reply.read()
            self.tell(_framed(number, reply.head, content))
        except Exception:
            log.exception("A command could not be answered.")
            self.tell(_framed(number, *_unanswered()))


def _next_in(pipe: IO[bytes]) -> bytes | None:
    if len(prefix := pipe.read(_LENGTH.size)) < _LENGTH.size:
        return None
    (length,) = _LENGTH.unpack(prefix)
    return content if len(content := pipe.read(length)) == length else None


def _framed(*values: Any) -> bytes:
    content = marshal.dumps(values)
    return _LENGTH.pack(len(content)) + content


def _unanswered() -> Answer:
    """In the API's shape. A console sends the same request again, and its key makes that safe."""
    message = "The server failed while it had this command, which may have been stored."
    error = {"code": "outcome_unknown", "message": message, "field": None}
    headers = [(b"content-type", b"application/json"), (b"retry-after", b"1")]
    head = {"type": "http.response.start", "status": 503, "headers": headers}
    return head, orjson.dumps({"error": error})


async def _end(child: asyncio.subprocess.Process) -> None:
    cast(asyncio.StreamWriter, child.stdin).close()
    with suppress(TimeoutError):
        await asyncio.wait_for(child.wait(), _LAST_WORK_SECONDS)
    _kill(child)
    await child.wait()


def _kill(child: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError):
        child.kill()
