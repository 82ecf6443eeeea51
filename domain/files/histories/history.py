"""A whole file's verdicts, row by row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO

from domain.errors import BadValue
from domain.files.histories.columns import TOTALS, Columns, NoCards, find_columns, parse_choices
from domain.files.histories.delimited import CUT_OFF, Row
from domain.files.histories.files import Sheet, read_sheets
from domain.files.histories.header import SAMPLE_ROWS, Header, find_header
from domain.files.histories.limits import MOST_LINES, Limits, too_many_lines
from domain.files.histories.referee import Verdict, judge, unknown_result
from domain.files.histories.spellings import is_cut_short, plain, read_cards
from domain.language import _, joined, ngettext

UPLOAD_LIMITS = Limits(file_mb=5, unpacked_mb=30)
MOST_LISTED = 500

_SAMPLE_CHARACTERS = 2_000_000
_MOST_WORDS = 10
_DEEPEST_INDENT = 24
_REPEATED_HEADER = _("The row repeats the header.")
_COMMENT = _("The row is a comment.")
_SUMS = _("The row holds the file's totals.")
_NO_CARDS = _("No cards were found, so only the totals are checked against the winner.")
_SUM_LABEL = re.compile("(?:grand |sub ?)?(?:totals?|sum|[合总總小][计計]):?")
_FEWEST_CARDS = {"player": 2, "banker": 2, "cards": 4}


@dataclass(frozen=True, slots=True)
class Finding:
    row: int  # from 1 below the header, blank rows not counted, running on across sheets
    verdict: Verdict
    problem: str | None
    sheet: str | None  # named only if the file has several
    line: int  # as an editor or a spreadsheet counts
    character: int = 1  # JSON may have many records on a line

    @property
    def where(self) -> str:
        if self.character > _DEEPEST_INDENT:
            return _("line {line}, column {column}", line=self.line, column=self.character)
        if self.sheet is None:
            return _("line {line}", line=self.line)
        return _("Sheet {sheet}, line {line}", sheet=self.sheet, line=self.line)


@dataclass(frozen=True, slots=True)
class Summary:
    """Every row is counted, but only the first faults and skipped rows are kept."""

    notes: list[str]
    ok: int
    faults: int
    skipped: int
    listed: list[Finding]
    is_cut_off: bool
    unchecked_winners: int  # rows whose word for the result is not known

    @property
    def rows(self) -> int:
        return self.ok + self.faults + self.skipped


@dataclass(slots=True)
class _Word:
    text: str
    first_row: int
    rows: int = 0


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
        self._parts: list[tuple[str | None, Columns, Sheet, int]] = []  # with the header's rows
        self._unknown_words: dict[str, _Word] = {}
        self._unchecked_winners = 0
        chosen = parse_choices(choices)
        names = [name for name in chosen.values() if name]
        sheets = read_sheets(file, limits, encoding, names)
        refusal, refused_rows = None, 0
        for sheet in sheets:
            title = repr(sheet.name) if len(sheets) > 1 else None
            if not (top := sheet.keyed.sample() if sheet.keyed else list(_sample(sheet))):
                continue
            header = Header(sheet.keyed.names, 0) if sheet.keyed else find_header(top, names)
            try:
                columns = find_columns(header.names, top[header.rows :], chosen)
            except NoCards as problem:
                if len(top) > refused_rows:  # the longest sheet is likeliest to be the one meant
                    refusal, refused_rows = problem, len(top)
                note = _("Sheet {sheet}, not checked: no cards were found in it.", sheet=title)
            else:
                note = _("Columns: {columns}.", columns=columns)
                if title:
                    note = _("Sheet {sheet}, columns: {columns}.", sheet=title, columns=columns)
                note = joined([note, _NO_CARDS]) if columns.layout == TOTALS else note
                self._parts.append((title, columns, sheet, header.rows))
            self.notes.append(note)
        if refusal and not self._parts:
            raise refusal
        if not self._parts:
            raise BadValue(_("The file is empty."), "file")

    def findings(self) -> Iterator[Finding]:
        number, self._unknown_words, self._unchecked_winners = 0, {}, 0
        for title, columns, sheet, header_rows in self._parts:
            for row in islice(sheet.rows(), header_rows, None):
                if (number := number + 1) > MOST_LINES:
                    raise too_many_lines()
                verdict, problem = _verdict(row, columns)
                word = unknown_result(row, columns)
                if word and problem not in (CUT_OFF, _REPEATED_HEADER, _COMMENT, _SUMS):
                    self._count_unknown(word, number)
                yield Finding(number, verdict, problem, title, row.line, row.character)

    def closing_notes(self) -> list[str]:
        """Once the findings have been read: each result word that is not known, named once."""
        notes: list[str] = [
            ngettext(
                "The result {word} is not known, so the winner of row {row} was not checked.",
                "The result {word} is not known, so the winner was not checked in {count:,} rows,"
                " from row {row}.",
                word.rows,
                word=repr(word.text[:60]),
                row=word.first_row,
            )
            for word in self._unknown_words.values()
        ]
        if rest := self._unchecked_winners - sum(w.rows for w in self._unknown_words.values()):
            notes.append(
                ngettext(
                    "One more row has a result that is not known.",
                    "{count:,} more rows have results that are not known.",
                    rest,
                )
            )
        return notes

    def _count_unknown(self, text: str, row: int) -> None:
        self._unchecked_winners += 1
        if plain(text) in self._unknown_words or len(self._unknown_words) < _MOST_WORDS:
            self._unknown_words.setdefault(plain(text), _Word(text, row)).rows += 1

    def summary(self) -> Summary:
        counts, listed = Counter[Verdict](), list[Finding]()
        is_cut_off = False
        for finding in self.findings():
            is_cut_off = finding.problem == CUT_OFF
            counts[finding.verdict] += 1
            if finding.verdict is not Verdict.OK and counts[finding.verdict] <= MOST_LISTED:
                listed.append(finding)
        ok, faults, skipped = (counts[verdict] for verdict in Verdict)
        notes = [*self.notes, *self.closing_notes()]
        return Summary(notes, ok, faults, skipped, listed, is_cut_off, self._unchecked_winners)


def _sample(sheet: Sheet) -> Iterator[Row]:
    characters = 0
    for row in islice(sheet.rows(), SAMPLE_ROWS):
        yield row
        if (characters := characters + sum(map(len, row.cells))) > _SAMPLE_CHARACTERS:
            return


def _verdict(row: Row, columns: Columns) -> tuple[Verdict, str | None]:
    if row.fault or row.aside:
        return (Verdict.FAULT, row.fault) if row.fault else (Verdict.SKIPPED, row.aside)
    if row.unended and _is_cut_off(row, columns):
        # A cut after the cards excuses no fault in what came before it.
        whole = replace(row, cells=row.cells[:-1])
        if len(whole.cells) > _last_card_column(columns):
            verdict, problem = judge(whole, columns)
            if verdict is Verdict.FAULT:
                return verdict, problem
        return Verdict.SKIPPED, CUT_OFF
    verdict, problem = judge(row, columns)
    if verdict is not Verdict.FAULT:
        return verdict, problem
    if _same(row.cells, columns.names):
        return Verdict.SKIPPED, _REPEATED_HEADER
    if 0 in columns.at.values() and row.cells[0].startswith("#"):
        return Verdict.SKIPPED, _COMMENT
    if _SUM_LABEL.fullmatch(plain(next(filter(None, row.cells)))):
        return Verdict.SKIPPED, _SUMS
    hint = None
    if row.open_quote:
        hint = _("The line has a quotation mark that is not closed.")
    elif columns.names and any(row.cells[len(columns.names) :]):
        hint = _("The row has more cells than the header: are quotes missing?")
    elif row.unended and len(row.cells) <= min(
        _last_card_column(columns) + 1, len(columns.names) - 1
    ):
        hint = _("The file ends early in this row, and may have been cut off.")
    return verdict, joined([problem, hint])


def _is_cut_off(row: Row, columns: Columns) -> bool:
    """Only if it shows. Many programs leave off empty last cells, and the last line break."""
    last = len(row.cells) - 1
    if last < max(columns.at[field] for field in columns.layout[:4]):
        return True
    field = next((field for field, column in columns.at.items() if column == last), None)
    if field is None:
        return row.open_quote and last < _last_card_column(columns)
    if (cards := read_cards(row.cells[last])) and len(cards) < _FEWEST_CARDS.get(field, 0):
        return True
    return row.open_quote or is_cut_short(row.cells[last])


def _last_card_column(columns: Columns) -> int:
    return max(columns.at[field] for field in columns.layout if field in columns.at)


def _same(cells: Sequence[str], names: Sequence[str]) -> bool:
    return [cell.casefold() for cell in cells] == [name.casefold() for name in names]
