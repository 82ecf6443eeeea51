"""A deck's own barcodes, from a file of `code,card` lines as people and spreadsheets save them."""

import codecs
import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from domain.errors import BadValue
from domain.game.cards import SUIT_SIGNS, Card

MAX_TABLE_BYTES = 256 * 1024
MAX_CODES = 2000
MAX_CODE_LENGTH = 64

_CODE = re.compile(rf"[!-~]([ -~]{{0,{MAX_CODE_LENGTH - 2}}}[!-~])?")
_SPREADSHEET_NUMBER = re.compile(r"\d+[.,]0+|\d[.,]\d+E\+\d+")
_CARD = re.compile(r"(10|[2-9TJQKA])([SHDC])")
_SUIT_LETTERS = str.maketrans({sign: suit for suit, sign in SUIT_SIGNS.items()} | {"\ufe0f": ""})
_DELIMITERS = ",\t;| "
_CODE_HEADINGS, _CARD_HEADINGS = {"code", "barcode"}, {"card", "face"}


def load_codes(path: str | Path) -> dict[str, str]:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_TABLE_BYTES + 1)
    except OSError as error:
        raise BadValue(f"Cannot read the code table {path}: {error.strerror}.", "codes") from error
    if len(data) > MAX_TABLE_BYTES:
        raise BadValue(f"The code table {path} is over {MAX_TABLE_BYTES // 1024} KB.", "codes")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return parse_codes(data.decode("utf-16" if is_utf16 else "utf-8", errors="replace"))


def parse_codes(text: str) -> dict[str, str]:
    """Code -> card, such as `{"0417": "TH"}`. A code is text, so its leading zeros count."""
    if len(text) > MAX_TABLE_BYTES:
        raise BadValue(f"The code table is over {MAX_TABLE_BYTES // 1024} KB.", "codes")
    codes: dict[str, str] = {}
    for number, code, written in _entries(text.lstrip("\ufeff").rstrip("\x1a").splitlines()):
        card = _card_code(written)
        if card is None:
            raise _bad_line(number, f"{written[:20]!r} is not a card such as TH or 10H")
        if not _CODE.fullmatch(code):
            raise _bad_line(number, f"a code is 1 to {MAX_CODE_LENGTH} ASCII characters")
        if _SPREADSHEET_NUMBER.fullmatch(code):
            raise _bad_line(number, f"{code!r} was saved as a number; format the column as text")
        if codes.setdefault(code, card) != card:
            raise _bad_line(number, f"code {code!r} is both {codes[code]} and {card}")
    if not codes:
        raise BadValue("The code table has no lines of the form code,card.", "codes")
    check_codes(codes)
    return codes


def check_codes(codes: Mapping[str, str]) -> None:
    if len(codes) > MAX_CODES:
        raise BadValue(f"The code table has more than {MAX_CODES:,} codes.", "codes")
    for code, card in codes.items():
        if not _CODE.fullmatch(code):
            raise BadValue(
                f"{code[:20]!r} is not a code: give 1 to {MAX_CODE_LENGTH} ASCII characters.",
                "codes",
            )
        Card.parse(card)


def _entries(lines: list[str]) -> Iterator[tuple[int, str, str]]:
    """Each line's number, code and card. What stands above a header line is a title."""
    first, delimiters, columns = _header(lines) or (0, _DELIMITERS, None)
    for number, line in enumerate(lines[first:], first + 1):
        if line.lstrip().startswith(("# ", "sep=")) or not line.strip(_DELIMITERS + '"#\xa0'):
            continue
        cells = _cells(line, next((d for d in delimiters if d in line.strip()), delimiters[0]))
        if columns is None:
            cells = [cell for cell in cells if cell]
        code_column, card_column = columns or (0, 1)
        if len(cells) <= max(code_column, card_column) or (columns is None and len(cells) > 2):
            raise _bad_line(number, "give a code and a card, such as 1010,AS")
        yield number, cells[code_column], cells[card_column]


def _header(lines: list[str]) -> tuple[int, str, tuple[int, int]] | None:
    """The header's line number, its delimiter, and the columns of the code and the card."""
    for number, line in enumerate(lines[:20], 1):
        for delimiter in _DELIMITERS.strip(" "):
            cells = [cell.casefold() for cell in _cells(line, delimiter)]
            code = [column for column, cell in enumerate(cells) if cell in _CODE_HEADINGS]
            card = [column for column, cell in enumerate(cells) if cell in _CARD_HEADINGS]
            if len(code) == len(card) == 1:
                return number, delimiter, (code[0], card[0])
            if len(cells) > 1 and any(map(_card_code, cells)):
                return None  # entries have begun, and must not be taken for a title
    return None


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=delimiter != " "), [])
    except csv.Error as error:
        raise BadValue(f"The code table is not a CSV file: {error}.", "codes") from error
    return [unicodedata.normalize("NFKC", cell).strip() for cell in cells]


def _card_code(written: str) -> str | None:
    card = _CARD.fullmatch(written.upper().translate(_SUIT_LETTERS).replace(" ", ""))
    return card[1].replace("10", "T") + card[2] if card else None


def _bad_line(number: int, problem: str) -> BadValue:
    return BadValue(f"Line {number} of the code table: {problem}.", "codes")
