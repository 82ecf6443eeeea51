"""Where a command's long output goes: a pipe that may close, or a file that is whole or absent."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

from domain.errors import BadValue
from domain.store.files import draft_of
from webadmin.cli.options import Command

FORMATS = ("jsonl", "csv", "xlsx")


def format_option(otherwise: str, *others: str) -> Callable[[Command], Command]:
    meaning = f"By default that of the file's name, or {otherwise}."
    choice = click.Choice([*FORMATS, *others], case_sensitive=False)
    return click.option("--format", "file_format", type=choice, help=meaning)


def chosen_format(given: str | None, path: Path | None) -> str | None:
    """That of `--format`, or else that of the file's name. No path means standard output."""
    suffix = path.suffix[1:].lower() if path else None
    chosen = given or (suffix if suffix in FORMATS else None)
    if chosen == "xlsx" and not path and sys.stdout.isatty():
        raise BadValue("A workbook cannot be shown in a terminal. Name a file with -o.")
    return chosen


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
    with draft_of(target) as file:
        if target.exists():
            Path(file.name).chmod(target.stat().st_mode)
        yield file
