"""Rows as CSV or XLSX, streamed in constant memory.

A cell's Python type decides what the spreadsheet sees: `int` and `Decimal` are numbers, and a
`str` is text, never a formula. The XLSX is written here because openpyxl can send nothing before
it has the last row, and passes a `Decimal` through a float.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.utils import get_column_letter

Cell = str | int | Decimal | bool | None
Rows = Iterable[Sequence[Cell]]

CSV_TYPE = "text/csv; charset=utf-8"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
SHEET_ROWS = 1_048_576  # Excel's limit, the header included

_CHUNK_ROWS = 500
_EXACT_DIGITS = 15  # a spreadsheet rounds longer numbers
_MOST_PLACES = 6
_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
# What XML cannot hold, and text that looks like the `_x0007_` by which XLSX writes it.
_NEEDS_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_PROLOGUE = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_BOLD_STYLE, _FIRST_NUMBER_STYLE = 1, 2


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
    outlet, remaining, titles = _Outlet(), iter(rows), list[str]()
    with ZipFile(outlet, "w", ZIP_DEFLATED) as archive:
        ahead = list(islice(remaining, 1))
        while ahead or not titles:
            titles.append(f"{title} {len(titles) + 1}" if titles else title)
            with archive.open(f"xl/worksheets/sheet{len(titles)}.xml", "w") as sheet:
                for xml in _sheet(header, islice(chain(ahead, remaining), sheet_rows - 1)):
                    sheet.write(xml.encode())
                    if chunk := outlet.drain():
                        yield chunk
            ahead = list(islice(remaining, 1))
        for name, xml in _workbook_parts(titles).items():
            archive.writestr(name, _PROLOGUE + xml)
    yield outlet.drain()


class _Outlet:
    """A file that cannot seek, so that `ZipFile` never goes back to what has been sent."""

    def __init__(self) -> None:
        self._pending = bytearray()

    def write(self, data: bytes, /) -> int:
        self._pending += data
        return len(data)

    def drain(self) -> bytes:
        chunk, self._pending = bytes(self._pending), bytearray()
        return chunk

    def flush(self) -> None:
        """`drain` takes the bytes."""

    def close(self) -> None:
        """Nothing is held open."""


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


def _sheet(header: Sequence[str], rows: Rows) -> Iterator[str]:
    letters = [get_column_letter(number) for number in range(1, len(header) + 1)]
    batches = _batches(rows)
    first = next(batches, [])
    widths = "".join(
        f'<col min="{n}" max="{n}" width="{_width(column)}" customWidth="1"/>'
        for n, column in enumerate(zip(header, *first, strict=True), 1)
    )
    names = "".join(
        _text_cell(f"{letter}1", name, _BOLD_STYLE)
        for letter, name in zip(letters, header, strict=True)
    )
    yield (
        f'{_PROLOGUE}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f'</sheetView></sheetViews><cols>{widths}</cols><sheetData><row r="1">{names}</row>'
    )
    for number, row in enumerate(chain(first, chain.from_iterable(batches)), 2):
        cells = (_xlsx_cell(f"{at}{number}", cell) for at, cell in zip(letters, row, strict=True))
        yield f'<row r="{number}">{"".join(cells)}</row>'
    yield "</sheetData></worksheet>"


def _width(column: Iterable[Cell]) -> int:
    """With room for grouping commas and for longer amounts further down."""
    return min(max(len(str(cell).encode()) for cell in column) + 5, 60)


def _xlsx_cell(at: str, cell: Cell) -> str:
    if cell is None or cell == "":
        return ""
    if isinstance(cell, str):
        return _text_cell(at, cell)
    if isinstance(cell, bool):
        return f'<c r="{at}" t="b"><v>{cell:d}</v></c>'
    written = f"{Decimal(cell):f}"
    if len(written.replace(".", "").strip("-0")) > _EXACT_DIGITS:
        return _text_cell(at, written)
    places = min(len(written.partition(".")[2]), _MOST_PLACES)
    style = _FIRST_NUMBER_STYLE + places if isinstance(cell, Decimal) else 0
    return f'<c r="{at}" s="{style}"><v>{written}</v></c>'


def _text_cell(at: str, text: str, style: int = 0) -> str:
    held = escape(_NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
    return f'<c r="{at}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{held}</t></is></c>'


def _workbook_parts(titles: Sequence[str]) -> dict[str, str]:
    numbers = range(1, len(titles) + 1)
    parts = [("worksheet", f"worksheets/sheet{n}.xml") for n in numbers]
    parts.append(("styles", "styles.xml"))
    types = "".join(
        f'<Override PartName="/xl/{path}" ContentType='
        f'"application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for kind, path in [("sheet.main", "workbook.xml"), *parts]
    )
    sheets = "".join(
        f'<sheet name={quoteattr(title)} sheetId="{n}" r:id="rId{n}"/>'
        for n, title in enumerate(titles, 1)
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels"'
        ' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _relationships([("officeDocument", "xl/workbook.xml")]),
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATION}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/styles.xml": _styles(),
    }


def _relationships(parts: Sequence[tuple[str, str]]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{n}" Type="{_RELATION}/{kind}" Target="{path}"/>'
        for n, (kind, path) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def _styles() -> str:
    """Plain, bold, and then one for each number of decimal places."""
    first_custom_id = 164
    formats = {
        first_custom_id + places: f"#,##0.{'0' * places}".rstrip(".")
        for places in range(_MOST_PLACES + 1)
    }
    codes = "".join(f'<numFmt numFmtId="{n}" formatCode="{code}"/>' for n, code in formats.items())
    numbers = "".join(f'<xf numFmtId="{n}" xfId="0" applyNumberFormat="1"/>' for n in formats)
    face = '<sz val="11"/><name val="Calibri"/>'
    return (
        f'<styleSheet xmlns="{_MAIN}"><numFmts>{codes}</numFmts>'
        f"<fonts><font>{face}</font><font><b/>{face}</font></fonts>"
        '<fills><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills>'
        "<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>"
        f'<cellXfs><xf xfId="0"/><xf fontId="1" xfId="0" applyFont="1"/>{numbers}</cellXfs>'
        '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )
