"""Passing a long reply through a temporary file, so that its reader cannot hold up its maker."""

import threading
from collections.abc import Generator
from contextlib import closing
from tempfile import TemporaryFile
from typing import IO

_CHUNK_BYTES = 64 * 1024
_HEAD_START_BYTES = 256 * 1024  # a failure before this much is made can still be a refusal


def spooled(chunks: Generator[bytes, None, None]) -> Generator[bytes, None, None]:
    """The same bytes. A thread runs `chunks` to its end, however slowly they are taken.

    Close the generator if it is not read to the end: that stops the thread and frees the file.
    """

    def passed_on() -> Generator[bytes, None, None]:
        with closing(chunks), TemporaryFile(prefix="sabot-") as file:
            spool = _Spool(file)
            maker = threading.Thread(target=spool.fill, args=[chunks], name="spool", daemon=True)
            maker.start()
            try:
                spool.wait_for(_HEAD_START_BYTES)
                yield b""
                while chunk := spool.take():
                    yield chunk
            finally:
                spool.abandoned = True
                maker.join()

    started = passed_on()
    next(started)
    return started


class _Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self.abandoned = False
        self._file = file
        self._made = self._taken = 0
        self._ended = False
        self._failure: Exception | None = None
        self._changed = threading.Condition()  # over all of the above

    def fill(self, chunks: Generator[bytes, None, None]) -> None:
        pending = bytearray()
        try:
            for chunk in chunks:
                if self.abandoned:
                    return
                pending += chunk
                if len(pending) >= _CHUNK_BYTES:
                    self._add(pending)
                    pending.clear()
            self._add(pending)
        except Exception as failure:  # noqa: BLE001 - the reader raises it
            self._failure = failure
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify()

    def wait_for(self, size: int) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._ended or self._made >= size)
        if self._failure:
            raise self._failure

    def take(self) -> bytes:
        """Empty at the end."""
        self.wait_for(self._taken + 1)
        with self._changed:
            self._file.seek(self._taken)
            chunk = self._file.read(_CHUNK_BYTES)
        self._taken += len(chunk)
        return chunk

    def _add(self, data: bytearray) -> None:
        with self._changed:
            self._file.seek(self._made)
            self._made += self._file.write(data)
            self._changed.notify()
