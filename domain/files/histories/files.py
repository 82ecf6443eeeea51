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
from domain.files.histories.json_records import is_json
from domain.files.histories.json_table import JsonTable
from domain.files.histories.limits import MEGABYTE, MOST_LINES, Limits, too_many_lines
from domain.files.histories.questions import NeedsAnswer
from domain.language import _, joined
from domain.saved_text import decode

_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": _("The file is an old Excel file (.xls), or a workbook with a password."),
    b"%PDF": _("The file is a PDF."),
    b"\x1f\x8b": _("The file is compressed with gzip."),
}
_SAVE_AS = _("Save it as CSV, TSV, XLSX or JSON.")
_NOT_FOR_FILES = {"idna", "punycode", "undefined", "unicode-escape", "raw-unicode-escape"}
_CUT_CHARACTER = ("unexpected end of data", "truncated data", "incomplete multibyte sequence")
_SEPARATOR_LINE = re.compile(r'"?sep=([\t;|,])"?', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str | None
    rows: Callable[[], Iterator[Row]]  # from the top each time, so that none need be kept
    keyed: JsonTable | None = None  # its columns are named by its keys, and it has no header


def read_sheets(
    file: IO[bytes], limits: Limits, encoding: str | None, headers: Sequence[str]
) -> list[Sheet]:
    """`headers` are known to be in the file."""
    content = sheets_or_text(file, limits, encoding, _SAVE_AS)
    if not isinstance(content, str):
        return content
    if is_json(content):
        table = JsonTable(content, headers)
        return [Sheet(None, table.rows, table)]
    return [text_sheet(content, partial(_separator, headers=headers))]


def sheets_or_text(
    file: IO[bytes], limits: Limits, encoding: str | None, advice: str, pads_numbers: bool = False
) -> list[Sheet] | str:
    """The content decides the format, not the name. `advice` is for a file of another kind."""
    data = file.read(limits.file_mb * MEGABYTE + 1)
    if len(data) > limits.file_mb * MEGABYTE:
        raise limits.too_large()
    if data.startswith(b"PK\x03\x04"):
        return _workbook_sheets(data, limits, pads_numbers)
    for start, kind in _OTHER_KINDS.items():
        if data.startswith(start):
            raise BadValue(joined([kind, advice]), "file")
    text = re.sub("\r\n?", "\n", _decoded(data, encoding or "utf-8").rstrip("\x1a\0"))
    if text[:1000].count("\0") > 3:
        raise BadValue(joined([_("The file is not text."), advice]), "file")
    if text.count("\n") > MOST_LINES:
        raise too_many_lines()
    return text


def text_sheet(text: str, separator_of: Callable[[Sequence[str]], str]) -> Sheet:
    """`separator_of` is given the lines, unless the file declares its separator."""
    lines = text.split("\n")
    if declared := _SEPARATOR_LINE.fullmatch(lines[0]):
        lines[0], separator = "", declared[1]
    else:
        separator = separator_of(lines)
    return Sheet(None, partial(split_rows, lines, separator))


def _separator(lines: Sequence[str], headers: Sequence[str]) -> str:
    return max(SEPARATORS, key=lambda one: _fit(lines, one, headers))


def _decoded(data: bytes, encoding: str) -> str:
    try:
        if codecs.lookup(encoding).name in _NOT_FOR_FILES:
            raise LookupError(encoding)
        return decode(data, encoding)
    except UnicodeDecodeError as error:
        text = decode(data, encoding, errors="replace")
        if error.reason in _CUT_CHARACTER:
            return text.rstrip("\ufffd")
        problem = _(
            "Line {line} is not {encoding} text. The file has another encoding, such as gb18030,"
            " big5 or cp1252.",
            line=text.partition("\ufffd")[0].count("\n") + 1,
            encoding=(error.encoding if error.encoding.startswith("utf") else encoding).upper(),
        )
        raise NeedsAnswer(problem, "encoding") from error
    except (LookupError, ValueError) as error:
        name = repr(encoding[:40])
        problem = _("{name} is not a text encoding. Try gb18030, big5 or cp1252.", name=name)
        raise BadValue(problem, "encoding") from error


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


def _workbook_sheets(data: bytes, limits: Limits, pads_numbers: bool) -> list[Sheet]:
    from domain.files.histories.workbook import Workbook  # slow to import, and most files are text

    book = Workbook(data, limits, pads_numbers)
    return [Sheet(name, partial(book.rows, name)) for name in book.sheets]
