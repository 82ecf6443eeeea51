"""What the import of a list did, or would do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from domain.application.access import Actor
from domain.application.casino import Casino


@dataclass(frozen=True, slots=True)
class Imported:
    dry_run: bool
    added: int
    updated: int
    unchanged: int
    notes: list[str]  # what the importer should know


# It takes the file, its encoding if that was named, and whether this is a dry run.
Importer = Callable[[Casino, Actor, IO[bytes], str | None, bool], Imported]
