"""Where a command's long output goes: a pipe that may close, or a file that is whole or absent."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

from domain.errors import BadValue


@contextmanager
def standard_output(status_if_closed: int) -> Iterator[IO[bytes]]:
    """Ends the command without a word if the reader goes away, as `head` does."""
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise click.exceptions.Exit(status_if_closed) from None


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """Written beside `path`, whose place it takes only when complete."""
    if path.exists() and not path.is_file():  # a device or a named pipe must not be replaced
        with path.open("wb") as device:
            yield device
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise BadValue(f"There is no folder {path.parent} to write {path.name} in.")
    draft = target.with_name(f".sabot-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
