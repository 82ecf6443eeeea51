"""A lock between the processes of one host, which ends with its holder, however that ends."""

import os
import sys
import time
from pathlib import Path
from typing import Self

_POLL_SECONDS = 0.02


class Lock:
    """Its file is left behind, and is no obstacle to the next holder, whichever user made it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._descriptor: int | None = None

    def acquire(self, wait_seconds: float = 0) -> bool:
        """False if another holder has not let go in that time."""
        descriptor, deadline = _opened(self._path), time.monotonic() + wait_seconds
        while not _try_to_lock(descriptor):
            if time.monotonic() >= deadline:
                os.close(descriptor)
                return False
            time.sleep(_POLL_SECONDS)
        self._descriptor = descriptor
        return True

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()


def _opened(path: Path) -> int:
    """Only for reading, which is all that locking takes."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_EXCL)
    except FileExistsError:
        return os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0))
    path.chmod(0o644)  # whatever the umask
    return descriptor


def _try_to_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
