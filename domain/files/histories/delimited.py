"""Splitting text into rows and cells, so that one damaged line spoils no other."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from domain.language import _

ALIGNED, UNDIVIDED = "  ", "\n"
SEPARATORS = ("\t", ";", "|", ",", ALIGNED, " ", UNDIVIDED)
MOST_COLUMNS = 500
CUT_OFF = _("The last line is cut off.")

_LONGEST_LINE = 20_000
_MOST_LINES_IN_A_ROW = 40
_GAP = re.compile(r" {2,}")
_RULED_LINE = re.compile(r"[|+: ]*[-=]{3}[-=|+: ]*|```\w*")


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # where an editor or a spreadsheet shows it
    cells: Sequence[str]
    unended: bool = False  # the file stops in this row, without a line break
    open_quote: bool = False
    character: int = 1  # where on its line a JSON record begins
    fault: str | None = None  # why a JSON record could not be read
    aside: str | None = None  # why it is not to be refereed

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def trimmed(cells: Iterable[str]) -> list[str]:
    return [cell.strip().strip("\ufeff\u200b") for cell in cells]


def split_rows(lines: Sequence[str], separator: str) -> Iterator[Row]:
    """The rows that are not blank. A file that ends in a line break has an empty last line."""
    at = 0
    while at < len(lines):
        cells, taken, open_quote = _row_at(lines, at, separator)
        cells = trimmed(cells[:MOST_COLUMNS])
        if any(cells) and not _RULED_LINE.fullmatch(lines[at][:_LONGEST_LINE]):
            yield Row(at + 1, cells, at + taken == len(lines), open_quote)
        at += taken


def _row_at(lines: Sequence[str], at: int, separator: str) -> tuple[list[str], int, bool]:
    line = lines[at][:_LONGEST_LINE]
    if separator == UNDIVIDED:
        return [line], 1, False
    if separator == ALIGNED:
        return _GAP.split(line.strip()), 1, False
    if '"' not in line:
        return line.split(separator), 1, False
    ahead = range(at, min(at + _MOST_LINES_IN_A_ROW, len(lines)))
    following = (f"{lines[n][:_LONGEST_LINE]}\n" for n in ahead)
    reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num, False
    except csv.Error:
        # A quote that never closes properly must not swallow the rows below it.
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        return cells, 1, line.count('"') % 2 == 1
