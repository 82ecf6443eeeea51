"""The hash chain. It needs no database, so an evidence pack can be checked without one."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from domain.language import _

GENESIS = "0" * 64

Progress = Callable[[int], None]


class Head(NamedTuple):
    """The latest event. An empty log has position 0."""

    position: int = 0
    hash: str = GENESIS


@dataclass(frozen=True, slots=True)
class Fault:
    position: int | None  # None when no one event is to blame
    problem: str

    def __str__(self) -> str:
        return str(self.text)

    @property
    def text(self) -> str:
        if self.position is None:
            return self.problem
        return _("Event {position}: {problem}", position=self.position, problem=self.problem)


START = Head()


def link(
    previous: str, position: int, aggregate: str, version: int, topic: str, state: bytes
) -> str:
    header = f"{previous}\n{position}\n{aggregate}\n{version}\n{topic}\n"
    return hashlib.sha256(header.encode() + state).hexdigest()
