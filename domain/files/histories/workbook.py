"""The cells of an XLSX file, as text.

It is read here because openpyxl builds a tree for each row, and for all of the styles and the
names, so that a few kilobytes can ask it for gigabytes. All that is kept here has a limit.
"""

import io
import posixpath
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from xml.parsers.expat import ExpatError
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from domain.errors import BadValue
from domain.files.histories.delimited import MOST_COLUMNS, Row, trimmed
from domain.files.histories.limits import MEGABYTE, MOST_LINES, Limits, too_many_lines
from domain.files.histories.spellings import LONGEST_CELL
from domain.files.histories.xml_stream import Element, elements
from domain.language import _

MOST_SHEETS = 200
_MOST_PARTS = 10_000
_MOST_CELLS_IN_A_ROW = 16_384  # Excel's limit
_MOST_STYLES = 65_536  # likewise
_LONGEST_NAME = 255
_CODED_CHARACTER = re.compile("_x(00[0-7][0-9A-Fa-f])_")
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|([- ])|0')
_PADDED = re.compile(f"(?:{_FORMAT_PART.pattern})+")
_WHOLE = re.compile(r"([0-9]+)(?:\.0+)?")
# What `zipfile` and the parser raise for bytes that are not what they should be.
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError, ExpatError)


class Workbook:
    def __init__(self, data: bytes, limits: Limits, pads_numbers: bool = False) -> None:
        """With `pads_numbers`, 42 in a format such as 00000 is read as it is shown."""
        with _damage_refused():
            self._archive = _opened(data, limits)
            book = self._related("", "officeDocument").popitem()[1]
            self.sheets = self._visible_sheets(book)  # each one's name -> its part
            self._epoch = MAC_EPOCH if self._counts_from_1904(book) else WINDOWS_EPOCH
            self._strings: list[str] = []
            self._date_styles: set[str] = set()
            self._padded_styles: dict[str, str] = {}
            for part in islice(self._related(book, "sharedStrings").values(), 1):
                self._strings = self._shared_strings(part, limits)
            for part in islice(self._related(book, "styles").values(), 1):
                codes = self._format_codes(part)
                dates = set(filter(is_date_format, set(codes)))
                self._date_styles = {str(n) for n, code in enumerate(codes) if code in dates}
                if pads_numbers:
                    padded = set(filter(_PADDED.fullmatch, set(codes)))
                    self._padded_styles = {str(n): c for n, c in enumerate(codes) if c in padded}

    def rows(self, sheet: str) -> Iterator[Row]:
        """Those that are not blank."""
        line, column, cells, text = 0, 0, list[str](), ""
        with _damage_refused():
            for element in self._elements(self.sheets[sheet]):
                if element.name == "v" or _is_text(element):
                    text = _joined(text, element.text)
                elif element.name == "c":
                    letters = element.attributes.get("r", "").rstrip("0123456789")
                    column = column_index_from_string(letters) if letters else column + 1
                    if column > _MOST_CELLS_IN_A_ROW:
                        raise ValueError("A row has too many cells.")
                    if text and column <= MOST_COLUMNS:
                        cells += [""] * (column - len(cells))
                        cells[column - 1] = self._cell(element, text)
                    text = ""
                elif element.name == "row" and element.parent == "sheetData":
                    line = int(float(element.attributes.get("r", line + 1)))
                    if line > MOST_LINES:
                        raise too_many_lines()
                    if any(cells):
                        yield Row(line, cells)
                    column, cells = 0, []

    def _cell(self, cell: Element, text: str) -> str:
        match cell.attributes.get("t", "n"):
            case "s":
                return self._strings[int(text)]
            case "b":
                return str(text != "0")
            case "n" if cell.attributes.get("s") in self._date_styles:
                # A spreadsheet turns a hand such as 5-9 into a date, and a fault should show that.
                with suppress(OverflowError, ValueError):
                    return str(from_excel(float(text), self._epoch))
            case "n" if (code := self._padded_styles.get(cell.attributes.get("s", ""))) and (
                whole := _WHOLE.fullmatch(text)
            ):
                return _padded(whole[1], code)
            case "n" if not text.lstrip("-").isdigit():
                return str(float(text))
        return _tidied(text)

    def _elements(self, part: str) -> Iterator[Element]:
        with self._archive.open(part) as file:
            yield from elements(file)

    def _related(self, part: str, kind: str) -> dict[str, str]:
        """The parts of this kind that a part refers to, by the id that it gives them."""
        folder, name = posixpath.split(part)
        found: dict[str, str] = {}
        for element in self._elements(posixpath.join(folder, "_rels", f"{name}.rels")):
            if element.attributes.get("Type", "").endswith(f"/{kind}"):
                path = posixpath.join("/", folder, _name(element, "Target"))
                found[_name(element, "Id")] = posixpath.normpath(path).lstrip("/")
                if len(found) > _MOST_PARTS:
                    raise ValueError("It refers to too many parts.")
        return found

    def _counts_from_1904(self, book: str) -> bool:
        """As a workbook that began on a Mac may. Its dates would otherwise be four years early."""
        for element in self._elements(book):
            if element.name in ("workbookPr", "sheets"):
                return element.attributes.get("date1904") in ("1", "true")
        return False

    def _visible_sheets(self, book: str) -> dict[str, str]:
        parts, sheets = self._related(book, "worksheet"), dict[str, str]()
        for element in self._elements(book):
            if element.name != "sheet" or element.attributes.get("state", "visible") != "visible":
                continue
            ids = (value for key, value in element.attributes.items() if key.endswith(":id"))
            if part := parts.get(next(ids, "")):  # and not a chart
                name = _name(element, "name")
                if name in sheets or part in sheets.values():
                    raise ValueError("A sheet is listed twice.")
                sheets[name] = part
            if len(sheets) > MOST_SHEETS:
                problem = _("The workbook has more than the limit of {n} sheets.", n=MOST_SHEETS)
                raise BadValue(problem, "file")
        return sheets

    def _shared_strings(self, part: str, limits: Limits) -> list[str]:
        strings, text, room_bytes = [], "", 2 * limits.unpacked_mb * MEGABYTE
        for element in self._elements(part):
            if _is_text(element):
                text = _joined(text, element.text)
            elif element.name == "si":
                strings.append(_tidied(text))
                text, room_bytes = "", room_bytes - sys.getsizeof(strings[-1]) - 16
                if room_bytes < 0:
                    problem = _("The workbook holds too much text. Split it, or save it as CSV.")
                    raise BadValue(problem, "file")
        return strings

    def _format_codes(self, part: str) -> list[str]:
        """The number format of each style, in order."""
        formats = {str(number): code for number, code in BUILTIN_FORMATS.items()}
        styles: list[str] = []
        for element in self._elements(part):
            number = element.attributes.get("numFmtId", "")[:10]
            if element.parent == "numFmts" and len(formats) < _MOST_STYLES:
                formats[number] = element.attributes.get("formatCode", "")[:_LONGEST_NAME]
            elif element.parent == "cellXfs" and len(styles) < _MOST_STYLES:
                styles.append(formats.get(number, ""))
        return styles


def _opened(data: bytes, limits: Limits) -> ZipFile:
    """A part gives no more than the size that it declares, so long as it is read in chunks."""
    if data.count(b"PK\x01\x02") > _MOST_PARTS:  # before ZipFile makes an object of each
        raise ValueError("It has too many parts.")
    archive = ZipFile(io.BytesIO(data))
    if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in archive.infolist()):
        raise ValueError("ZipFile unpacks the other methods without a limit.")
    if sum(part.file_size for part in archive.infolist()) > limits.unpacked_mb * MEGABYTE:
        problem = _(
            "The workbook unpacks to more than the limit of {mb} MB. Split it, or save it as CSV.",
            mb=limits.unpacked_mb,
        )
        raise BadValue(problem, "file")
    return archive


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, LookupError, ValueError) as error:
        problem = _("The file is a damaged workbook, or a ZIP archive that is not XLSX.")
        raise BadValue(problem, "file") from error


def _padded(digits: str, code: str) -> str:
    """Each 0 of the format shows one digit, and the first also shows any that are over."""
    places = sum(part[0] == "0" for part in _FORMAT_PART.finditer(code))
    digits = digits.zfill(places)
    first = len(digits) - places + 1
    shown = iter([digits[:first], *digits[first:]])
    return _FORMAT_PART.sub(lambda p: next(shown) if p[0] == "0" else p[p.lastindex or 0], code)


def _name(element: Element, attribute: str) -> str:
    if len(name := element.attributes[attribute]) > _LONGEST_NAME:
        raise ValueError("A name is too long.")
    return name


def _is_text(element: Element) -> bool:
    """And not the guide to its pronunciation."""
    return element.name == "t" and element.parent != "rPh"


def _joined(text: str, more: str) -> str:
    """Long enough to be seen to be too long."""
    return (text + more).lstrip()[: 2 * LONGEST_CELL]


def _tidied(text: str) -> str:
    decoded = _CODED_CHARACTER.sub(lambda code: chr(int(code[1], 16)), text)
    return trimmed([decoded])[0][: LONGEST_CELL + 1]
