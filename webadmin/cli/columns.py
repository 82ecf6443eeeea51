"""Tables for the terminal."""

from decimal import Decimal
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from domain.files.book_exports import Sheet
    from domain.files.spreadsheets import Cell

_ONLY_IN_FILES = ("currency", "patron_id", "times", "amounts")


def aligned(rows: list[list[str]], keys: int) -> str:
    """Never wrapped or cut to fit the terminal, which could hide digits."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(place: int, text: str) -> str:
        room = " " * (widths[place] - cell_len(text))
        return room + text if keys <= place < len(widths) - 1 else text + room

    return "".join("  ".join(padded(*c) for c in enumerate(row)).rstrip() + "\n" for row in rows)


def book_table(sheet: "Sheet") -> str:
    """What stands before the currency names a line. What follows it is figures."""
    records, keys = sheet.records(), sheet.header[: sheet.header.index("currency")]
    names = [name for name in sheet.header if name not in _ONLY_IN_FILES]
    rows = [[*(name.replace("_", " ") for name in names), str(records[0]["currency"])]]
    rows += [[*(_cell(name, record[name]) for name in names), ""] for record in records]
    return aligned(rows, len(set(keys) & set(names)))


def _cell(name: str, value: "Cell") -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Decimal):
        return f"{value:.2%}" if name == "hold" else f"{value:,f}"
    return "-" if value is None else str(value)
