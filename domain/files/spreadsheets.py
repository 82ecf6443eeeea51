"""Rows as CSV or XLSX, in constant memory.

A cell's Python type decides what the spreadsheet sees: `int` and `Decimal` are numbers, and a
`str` is text, never a formula.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice

Cell = str | int | Decimal | bool | None
Rows = Iterable[Sequence[Cell]]

CSV_TYPE = "text/csv; charset=utf-8"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
SHEET_ROWS = 1_048_576  # Excel's limit, the header included

_CHUNK_ROWS = 500
_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def csv_chunks(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """UTF-8 with a byte-order mark, without which Excel garbles Chinese."""
    encoding = "utf-8-sig"
    for batch in _batches([_csv_cell(cell) for cell in row] for row in chain([header], rows)):
        text = io.StringIO()
        csv.writer(text).writerows(batch)
        yield text.getvalue().encode(encoding)
        encoding = "utf-8"


def xlsx_chunks(
    title: str, header: Sequence[str], rows: Rows, sheet_rows: int = SHEET_ROWS
) -> Iterator[bytes]:
    """Rows that one sheet cannot hold go on in `title 2`, under the same header."""
    from domain.files.workbook_writer import workbook_chunks  # openpyxl is slow to import

    return workbook_chunks(title, header, rows, most=sheet_rows - 1)


def _batches(rows: Rows) -> Iterator[list[Sequence[Cell]]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, _CHUNK_ROWS)):
        yield batch


def _csv_cell(cell: Cell) -> str | int | None:
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA_START.match(cell) else cell
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return f"{cell:f}" if isinstance(cell, Decimal) else cell
