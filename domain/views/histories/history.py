"""A whole file's verdicts, row by row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from domain.errors import BadValue
from domain.views.histories.columns import Columns, NoCards, find_columns, parse_choices
from domain.views.histories.delimited import Row
from domain.views.histories.files import Limits, read_sheets
from domain.views.histories.header import SAMPLE_ROWS, find_header
from domain.views.histories.referee import Verdict, judge
from domain.views.histories.spellings import is_cut_short, plain, read_cards

UPLOAD_LIMITS = Limits(file_mb=5, unpacked_mb=30)
MOST_LISTED = 500

_SUM_LABEL = re.compile("(?:grand |sub ?)?(?:totals?|sum|[合总總小][计計]):?")
_FEWEST_CARDS = {"player": 2, "banker": 2, "cards": 4}


@dataclass(frozen=True, slots=True)
class Finding:
    row: int  # from 1 below the header, blank rows not counted, running on across sheets
    verdict: Verdict
    problem: str | None
    where: str  # as an editor or a spreadsheet counts


@dataclass(frozen=True, slots=True)
class Summary:
    """Every row is counted, but only the first faults and skipped rows are kept."""

    notes: list[str]
    ok: int
    faults: int
    skipped: int
    listed: list[Finding]

    @property
    def rows(self) -> int:
        return self.ok + self.faults + self.skipped


class History:
    """Finds the columns at once, so that a file is refused before any verdict is given."""

    def __init__(
        self,
        file: IO[bytes],
        limits: Limits,
        choices: Iterable[str] = (),
        encoding: str | None = None,
    ) -> None:
        self.notes: list[str] = []  # how the file was understood
        self._parts: list[tuple[str, Columns, Iterator[Row]]] = []
        chosen = parse_choices(choices)
        names = [name for name in chosen.values() if name]
        sheets = read_sheets(file, limits, encoding, names)
        refusals = []
        for sheet in sheets:
            title = f"Sheet {sheet.name!r}, " if len(sheets) > 1 else ""
            if not (top := list(islice(sheet.rows, SAMPLE_ROWS))):
                continue
            header = find_header(top, names)
            sample = top[header.rows :]
            try:
                columns = find_columns(header.names, sample, chosen)
            except NoCards as refusal:
                refusals.append((len(top), refusal))
                self.notes.append(f"{title}not checked: no cards were found in it.")
            else:
                self.notes.append(
                    f"{title}columns: {columns}." if title else f"Columns: {columns}."
                )
                self._parts.append((title, columns, chain(sample, sheet.rows)))
        if refusals and not self._parts:
            raise max(refusals, key=lambda sized: sized[0])[1]
        if not self._parts:
            raise BadValue("The file is empty.", "file")

    def findings(self) -> Iterator[Finding]:
        number = 0
        for title, columns, rows in self._parts:
            ragged = False
            for row in rows:
                number += 1
                verdict, problem = _verdict(row, columns, ragged)
                ragged = ragged or len(row.cells) < len(columns.names)
                yield Finding(number, verdict, problem, f"{title}line {row.line}")

    def summary(self) -> Summary:
        counts, listed = Counter[Verdict](), list[Finding]()
        for finding in self.findings():
            counts[finding.verdict] += 1
            if finding.verdict is not Verdict.OK and counts[finding.verdict] <= MOST_LISTED:
                listed.append(finding)
        ok, faults, skipped = (counts[verdict] for verdict in Verdict)
        return Summary(self.notes, ok, faults, skipped, listed)


def _verdict(row: Row, columns: Columns, ragged: bool) -> tuple[Verdict, str | None]:
    """`ragged`: earlier rows left off their empty last cells, so a short one proves nothing."""
    if row.unended and _is_cut_off(row, columns, ragged):
        return Verdict.SKIPPED, "The last line is cut off."
    verdict, problem = judge(row, columns)
    if verdict is not Verdict.FAULT:
        return verdict, problem
    if _same(row.cells, columns.names):
        return Verdict.SKIPPED, "The row repeats the header."
    if 0 in columns.at.values() and row.cells[0].startswith("#"):
        return Verdict.SKIPPED, "The row is a comment."
    if _SUM_LABEL.fullmatch(plain(next(filter(None, row.cells)))):
        return Verdict.SKIPPED, "The row holds the file's totals."
    if row.open_quote:
        problem = f"{problem} The line has a quotation mark that is not closed."
    elif columns.names and any(row.cells[len(columns.names) :]):
        problem = f"{problem} The row has more cells than the header: are quotes missing?"
    return verdict, problem


def _is_cut_off(row: Row, columns: Columns, ragged: bool) -> bool:
    last = len(row.cells) - 1
    if last > max(columns.at.values()):
        return False  # all that is checked came before the cut
    field = next((field for field, column in columns.at.items() if column == last), "")
    if (cards := read_cards(row.cells[last])) and len(cards) < _FEWEST_CARDS.get(field, 0):
        return True
    is_short = len(row.cells) < len(columns.names) and not ragged
    return row.open_quote or is_short or is_cut_short(row.cells[last])


def _same(cells: Sequence[str], names: Sequence[str]) -> bool:
    return [cell.casefold() for cell in cells] == [name.casefold() for name in names]
