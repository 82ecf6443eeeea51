"""How large a hand history may be."""

from dataclasses import dataclass

from domain.errors import BadValue

MEGABYTE = 1_000_000
MOST_LINES = 1_048_576


@dataclass(frozen=True, slots=True)
class Limits:
    file_mb: int = 50
    unpacked_mb: int = 200

    def too_large(self) -> BadValue:
        return BadValue(
            f"The file is larger than the limit of {self.file_mb} MB. Split it.", "file"
        )


def too_many_lines() -> BadValue:
    return BadValue(f"The file has more than the limit of {MOST_LINES:,} lines. Split it.", "file")
