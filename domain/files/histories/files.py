"""From a file's bytes to sheets of rows, within limits."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import IO

from domain.errors import BadValue
from domain.files.histories.delimited import SEPARATORS, Row, split_rows
from domain.files.histories.header import SAMPLE_ROWS, find_header
from domain.files.histories.limits import MEGABYTE, MOST_LINES, Limits, too_many_lines
from domain.files.histories.questions import NeedsAnswer

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls), or a workbook with a password",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed with gzip",
    b'{"': "JSON",
}
_NOT_FOR_FILES = {"idna", "punycode", "undefined", "unicode-escape", "raw-unicode-escape"}
_CUT_CHARACTER = ("unexpected end of data", "truncated data", "incomplete multibyte sequence")
_SEPARATOR_LINE = re.compile(r'"?sep=([\t;|,])"?', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str | None
    rows: Callable[[], Iterator[Row]]  # from the top each time, so that none need be kept


def read_sheets(
    file: IO[bytes], limits: Limits, encoding: str | None, headers: Sequence[str]
) -> list[Sheet]:
    """The content decides the format, not the name. `headers` are known to be in the file."""
    data = file.read(limits.file_mb * MEGABYTE + 1)
    if len(data) > limits.file_mb * MEGABYTE:
        raise limits.too_large()
    if data.startswith(b"PK\x03\x04"):
        return _workbook_sheets(data, limits)
    for start, kind in _OTHER_KINDS.items():
        if data.startswith(start):
            raise BadValue(f"The file is {kind}. Save it as CSV, TSV or XLSX.", "file")
    text = _decoded(data, encoding).rstrip("\x1a\0").replace("\r\n", "\n").replace("\r", "\n")
    if text[:1000].count("\0") > 3:
        raise BadValue("The file is not text. Save it as CSV, TSV or XLSX.", "file")
    if text.count("\n") > MOST_LINES:
        raise too_many_lines()
    lines = text.split("\n")
    if declared := _SEPARATOR_LINE.fullmatch(lines[0]):
        lines[0], separator = "", declared[1]
    else:
        separator = max(SEPARATORS, key=lambda one: _fit(lines, one, headers))
    return [Sheet(None, partial(split_rows, lines, separator))]


def _decoded(data: bytes, named: str | None) -> str:
    marked = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    encoding = marked or named or _unmarked_encoding(data)
    try:
        if codecs.lookup(encoding).name in _NOT_FOR_FILES:
            raise LookupError(encoding)
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        if error.reason in _CUT_CHARACTER:
            return before
        line = before.count("\n") + 1
        raise NeedsAnswer(
            f"Line {line} is not {encoding.removesuffix('-sig').upper()} text. The file has"
            " another encoding, such as gb18030, big5 or cp1252.",
            "encoding",
        ) from error
    except (LookupError, ValueError) as error:
        raise BadValue(
            f"{encoding[:40]!r} is not a text encoding. Try gb18030, big5 or cp1252.", "encoding"
        ) from error


def _unmarked_encoding(data: bytes) -> str:
    """In UTF-16, every other byte of a digit or a separator is zero."""
    even, odd = data[0:1000:2], data[1:1000:2]
    if max(even.count(0), odd.count(0)) * 4 <= len(even):
        return "utf-8"
    return "utf-16-be" if even.count(0) > odd.count(0) else "utf-16-le"


def _fit(lines: Sequence[str], separator: str, headers: Sequence[str]) -> tuple[int, int]:
    """Cards hold commas and spaces too, so the right separator is the one that reveals a header.

    Failing that, it is the one that gives the most rows of one width.
    """
    rows = list(islice(split_rows(lines, separator), SAMPLE_ROWS // 5))
    header = find_header(rows, headers)
    widths = Counter(len(row.cells) for row in rows)
    if header.recognised:
        even = widths[len(header.names)]
        # Spaces also split a header's names, so they count only where the rows agree.
        return (0, 0) if separator == " " and even * 2 <= len(rows) else (header.recognised, even)
    if separator == " ":
        return 0, 0
    even = max((count for width, count in widths.items() if width > 1), default=0)
    return 0, min(even, len(rows) * 3 // 4)  # past that, the order of SEPARATORS decides


def _workbook_sheets(data: bytes, limits: Limits) -> list[Sheet]:
    from domain.files.histories.workbook import Workbook  # slow to import, and most files are text

    book = Workbook(data, limits)
    return [Sheet(name, partial(book.rows, name)) for name in book.sheets]
