"""Crossing between the event loop and the threads that may block."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

T = TypeVar("T")


class Inbox:
    """Calls for the loop, from any thread. Many that come together wake it only once."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._calls: deque[Callable[[], None]] = deque()
        self._is_due = False

    def post(self, call: Callable[[], None]) -> None:
        self._calls.append(call)
        if not self._is_due:
            self._is_due = True
            with suppress(RuntimeError):  # the loop has closed, and nobody waits any more
                self._loop.call_soon_threadsafe(self._deliver)

    def _deliver(self) -> None:
        self._is_due = False
        while self._calls:
            self._calls.popleft()()


class Workers:
    """Unlike a `ThreadPoolExecutor`'s, its threads cannot keep a stopped server's process alive."""

    def __init__(self, name: str, most: int, inbox: Inbox) -> None:
        self._name, self._most, self._inbox = name, most, inbox
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._threads = self._unfinished = 0

    async def run(self, job: Callable[[], T]) -> T:
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()

        def finish(settle: Callable[[], None]) -> None:
            self._unfinished -= 1
            if not done.cancelled():
                settle()

        def work() -> None:
            try:
                settle = partial(done.set_result, job())
            except Exception as error:  # noqa: BLE001 - whoever awaits the job raises it
                settle = partial(done.set_exception, error)
            self._inbox.post(partial(finish, settle))

        self._unfinished += 1
        if self._threads < min(self._unfinished, self._most):
            self._threads += 1
            threading.Thread(target=self._serve, name=self._name, daemon=True).start()
        self._jobs.put(work)
        return await done

    def _serve(self) -> None:
        while True:
            self._jobs.get()()
