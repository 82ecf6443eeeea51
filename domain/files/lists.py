"""A list in a CSV or XLSX file: its header is found, and each row is read by name."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import IO, Generic, TypeVar

from domain.errors import BadValue
from domain.files.histories.delimited import Row, split_rows
from domain.files.histories.files import Sheet, sheets_or_text, text_sheet
from domain.files.histories.limits import Limits
from domain.files.listed_days import DayColumn
from domain.language import _, joined, ngettext
from domain.saved_text import keyword

LIST_LIMITS = Limits(file_mb=20, unpacked_mb=100)
MOST_FAULTS = 20
UNHEADED = "unheaded"  # among a row's cells: the first that stands under a blank header
_ROWS_ABOVE_THE_HEADER = 30
_SEPARATORS = ("\t", ";", ",", "|")
_SECRET_COLUMNS = {"password", "passwd", "pin"}
_NOT_A_LETTER = re.compile(r"[\W_]+")
T = TypeVar("T")


class BadRows(BadValue):
    def __init__(self, faults: Sequence[str]) -> None:
        self.faults = faults[:MOST_FAULTS]
        self.headline = (
            _("Nothing was imported. These are the first {most} rows at fault.", most=MOST_FAULTS)
            if len(faults) > MOST_FAULTS
            else ngettext(
                "Nothing was imported: {count} row is at fault.",
                "Nothing was imported: {count} rows are at fault.",
                len(faults),
            )
        )
        super().__init__(joined([self.headline, *self.faults], "\n"), "file")


@dataclass(frozen=True, slots=True)
class Place:
    sheet: str | None
    line: int

    def __str__(self) -> str:
        return str(self.label)

    @property
    def label(self) -> str:
        if self.sheet is None:
            return _("Line {line}", line=self.line)
        return _("Sheet {sheet}, row {line}", sheet=self.sheet, line=self.line)

    def fault(self, problem: str) -> str:
        return _("{place}: {problem}", place=self.label, problem=problem)


@dataclass(frozen=True, slots=True)
class Layout(Generic[T]):
    columns: Mapping[str, Sequence[str]]  # each name's other headers, as letters and digits only
    required: Sequence[str]
    most_rows: int
    # Turns a row's cells into its key, such as a member's number, and its value. None skips it.
    parse: Callable[[Mapping[str, str]], tuple[str, T] | None]
    refuses_secrets: bool = False
    # For a column that only the file can name, such as a banknote's.
    own_column: Callable[[str], str | None] = lambda _header: None
    days: Sequence[str] = ()  # the columns that hold dates


@dataclass(slots=True)
class ParsedList(Generic[T]):
    rows: dict[str, tuple[Place, T]] = field(default_factory=dict)  # by their keys
    notes: list[str] = field(default_factory=list)  # on how the file was read


def read_list(file: IO[bytes], encoding: str | None, layout: Layout[T]) -> ParsedList[T]:
    """Every sheet that has the header is read. Raises `BadRows` unless all their rows are good."""
    listing, faults = ParsedList[T](), list[str]()
    rows = _named_rows(_sheets(file, encoding, layout), layout, listing.notes)
    for count, (place, row, header) in enumerate(rows, start=1):
        if count > layout.most_rows:
            text = _("The file has more than {most:,} rows. Split it.", most=layout.most_rows)
            raise BadValue(text, "file")
        try:
            if (parsed := layout.parse(_cells(row, header))) is None:
                continue
            key, value = parsed
            first_at, first = listing.rows.setdefault(key, (place, value))
            if first != value:
                raise BadValue(_("{place} lists {key} differently.", place=first_at.label, key=key))
        except BadValue as error:
            faults.append(place.fault(error.message))
            if len(faults) > MOST_FAULTS:
                break
    if faults:
        raise BadRows(faults)
    if not listing.rows:
        raise BadValue(_("The file has no rows below its header."), "file")
    return listing


@dataclass(frozen=True, slots=True)
class _Header:
    row: Row
    columns: dict[str, list[int]]
    days: dict[str, DayColumn] = field(default_factory=dict)


def _sheets(file: IO[bytes], encoding: str | None, layout: Layout[T]) -> list[Sheet]:
    def separator_of(lines: Sequence[str]) -> str:
        headers = {each: _find_header(split_rows(lines, each), layout) for each in _SEPARATORS}
        return max(headers, key=lambda s: len(found.row.cells) if (found := headers[s]) else 0)

    advice = _("Save it as CSV or XLSX.")
    content = sheets_or_text(file, LIST_LIMITS, encoding, advice, pads_numbers=True)
    return [text_sheet(content, separator_of)] if isinstance(content, str) else content


def _find_header(rows: Iterable[Row], layout: Layout[T]) -> _Header | None:
    """The row near the top that names the most columns, since a title may name one."""
    meanings = {each: name for name, others in layout.columns.items() for each in (name, *others)}
    found = []
    for row in islice(rows, _ROWS_ABOVE_THE_HEADER):
        columns: dict[str, list[int]] = {}
        for index, cell in enumerate(row.cells):
            if name := meanings.get(_letters(cell)) or layout.own_column(cell):
                columns.setdefault(name, []).append(index)
        if columns.keys() >= set(layout.required):
            found.append(_Header(row, columns))
    return max(found, key=lambda header: len(header.columns), default=None)


def _named_rows(
    sheets: Sequence[Sheet], layout: Layout[T], notes: list[str]
) -> Iterator[tuple[Place, Row, _Header]]:
    headers = [(sheet, _find_header(sheet.rows(), layout)) for sheet in sheets]
    if not any(header for _sheet, header in headers):
        text = _(
            "No row near the top of the file is a header with {required}. The columns are {all}.",
            required=joined(layout.required, _(" and ")),
            all=", ".join(layout.columns),
        )
        raise BadValue(text, "file")
    for sheet, header in headers:
        if header is None:
            notes.append(_("Sheet {sheet} has no header, and was not read.", sheet=sheet.name))
            continue
        _check_header(Place(sheet.name, header.row.line), header, layout, notes)
        for name in header.columns.keys() & layout.days:
            header.days[name] = DayColumn(partial(_column, sheet, header, name))
        for row in sheet.rows():
            # A printed report repeats its header on each page.
            if row.line > header.row.line and row.cells != header.row.cells:
                yield Place(sheet.name, row.line), row, header


def _column(sheet: Sheet, header: _Header, name: str) -> Iterator[str]:
    (index,) = header.columns[name]
    return (row.cell(index) for row in sheet.rows() if row.line > header.row.line)


def _check_header(place: Place, header: _Header, layout: Layout[T], notes: list[str]) -> None:
    for name, indexes in header.columns.items():
        if len(indexes) > 1:
            both = joined((header.row.cells[index] for index in indexes[:2]), _(" and "))
            text = _("{both} could each be the {name}. Rename one.", both=both, name=name)
            raise BadValue(place.fault(text), "file")
    read = {index for (index,) in header.columns.values()}
    others = [cell[:40] for n, cell in enumerate(header.row.cells) if cell and n not in read]
    if layout.refuses_secrets and _SECRET_COLUMNS & set(map(_letters, others)):
        text = _("Passwords and PINs are not taken from a file. Delete that column.")
        raise BadValue(place.fault(text), "file")
    if others:
        text = _("These columns were not read: {names}.", names=", ".join(others[:20]))
        notes.append(place.fault(text))


def _cells(row: Row, header: _Header) -> dict[str, str]:
    if row.open_quote:
        raise BadValue(_("A quotation mark is never closed."))
    if any(row.cells[len(header.row.cells) :]):
        raise BadValue(_("It has more cells than the header. Put a name with a comma in quotes."))
    cells = {name: row.cell(index) for name, (index,) in header.columns.items()}
    unheaded = (row.cell(index) for index, name in enumerate(header.row.cells) if not name)
    cells[UNHEADED] = next(filter(None, unheaded), "")
    return cells | {name: column.year_first(cells[name]) for name, column in header.days.items()}


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", keyword(text[:100]))


def one_of(cell: str, meanings: Mapping[str, T], what: str) -> T:
    """`meanings` goes by letters alone, in lower case. `what` says which words are taken."""
    if (word := _letters(cell)) not in meanings:
        raise BadValue(_("{text} is not {what}.", text=repr(cell[:40]), what=what))
    return meanings[word]
