"""How large a hand history may be."""

from dataclasses import dataclass

from domain.errors import BadValue
from domain.language import _

MEGABYTE = 1_000_000
MOST_LINES = 1_048_576


@dataclass(frozen=True, slots=True)
class Limits:
    file_mb: int = 50
    unpacked_mb: int = 200

    def too_large(self) -> BadValue:
        problem = _("The file is larger than the limit of {mb} MB. Split it.", mb=self.file_mb)
        return BadValue(problem, "file")


def too_many_lines() -> BadValue:
    problem = _("The file has more than the limit of {n} lines. Split it.", n=f"{MOST_LINES:,}")
    return BadValue(problem, "file")
