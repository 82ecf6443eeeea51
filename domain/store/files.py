"""Files that are written whole or not at all, and read within a bound."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from domain.errors import BadValue
from domain.saved_text import decode

_LARGEST_TEXT = 64 * 1024


@contextmanager
def draft_of(
    path: Path, mode: int = 0o666, put_in_place: Callable[[Path, Path], Path] = Path.replace
) -> Iterator[IO[bytes]]:
    """Written beside `path`, so that a reader, or a crash, finds the old file or the new one."""
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        draft.touch(mode=mode, exist_ok=False)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    with draft_of(path, mode) as file:
        file.write(content)


def read_bounded(path: Path, what: str, largest: int) -> bytes:
    with path.open("rb") as file:
        content = file.read(largest + 1)
    if len(content) > largest:
        raise BadValue(f"{path} is not {what}: it is larger than {largest:,} bytes.")
    return content


def read_short_text(path: Path, what: str) -> str:
    """As any shell or editor may have saved it. What matters in these files is ASCII."""
    return decode(read_bounded(path, what, _LARGEST_TEXT), errors="replace").replace("\xa0", " ")
