"""Rows as XLSX. openpyxl keeps each sheet in a temporary file until the last row is in."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from decimal import Decimal
from itertools import chain, count, islice
from tempfile import TemporaryFile
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from domain.files.spreadsheets import Cell, Rows

_CHUNK_BYTES = 64 * 1024
_ROWS_MEASURED = 500  # for the widths of the columns
_EXACT_DIGITS = 15  # a spreadsheet rounds longer numbers
_BOLD = Font(name="Calibri", size=11, bold=True)
# What XML cannot hold, and text that looks like the `_x0007_` by which XLSX writes it.
_NEEDS_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def workbook_chunks(title: str, header: Sequence[str], rows: Rows, most: int) -> Iterator[bytes]:
    """Each row gives an empty chunk, at which the caller can stop. The bytes follow the last."""
    book, remaining = Workbook(write_only=True), iter(rows)
    with ExitStack() as sheets, TemporaryFile(prefix="sabot-") as file:
        for number in count(1):
            top = list(islice(remaining, min(_ROWS_MEASURED, most)))
            if number > 1 and not top:
                break
            sheet = book.create_sheet(f"{title} {number}" if number > 1 else title)
            sheets.callback(_remove_temporary_file, sheet)
            _write_header(sheet, header, top)
            for row in islice(chain(top, remaining), most):
                sheet.append([_cell(sheet, value) for value in row])
                yield b""
        book.save(file)
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


def _write_header(sheet: Any, header: Sequence[str], top: Rows) -> None:
    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip(header, *top, strict=True), 1):
        # With room for grouping commas and for longer amounts further down.
        width = max(len(str(value).encode()) for value in column) + 5
        sheet.column_dimensions[get_column_letter(number)].width = min(width, 60)
    names = [_cell(sheet, name) for name in header]
    for name in names:
        name.font = _BOLD
    sheet.append(names)


def _cell(sheet: Any, value: Cell) -> Any:
    """Left to guess, openpyxl takes `=1` for a formula, and writes 9.95 as 9.949999999999999."""
    if value is None or value == "":
        return None
    if isinstance(value, bool):
        return value
    text = value if isinstance(value, str) else f"{Decimal(value):f}"
    cell = WriteOnlyCell(sheet, _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
    is_text = isinstance(value, str) or len(text.replace(".", "").strip("-0")) > _EXACT_DIGITS
    cell.data_type = "s" if is_text else "n"
    if isinstance(value, Decimal) and not is_text:
        cell.number_format = f"#,##0.{'0' * len(text.partition('.')[2])}".rstrip(".")
    return cell


def _remove_temporary_file(sheet: Any) -> None:
    """openpyxl does so only when it saves the sheet, or at exit, and has no public way to ask."""
    try:
        if not sheet.closed:
            sheet.close()
    finally:
        with suppress(FileNotFoundError):
            sheet._writer.cleanup()
