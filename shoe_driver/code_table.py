"""A deck's own barcodes, from a file of `code,card` lines as people and spreadsheets save them."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from domain.errors import BadValue
from domain.game.cards import SUIT_SIGNS, Card
from domain.language import _
from domain.saved_text import decode

MAX_TABLE_BYTES = 256 * 1024
MAX_CODES = 2000
MAX_CODE_LENGTH = 64

_CODE = re.compile(rf"[!-~]([ -~]{{0,{MAX_CODE_LENGTH - 2}}}[!-~])?")
_SPREADSHEET_NUMBER = re.compile(r"\d+[.,]0+|\d[.,]\d+E\+\d+")
_CARD = re.compile(r"(10|[1-9TJQKA])([SHDC])")
_JOKER = re.compile(r"(RED|BLACK|BIG|SMALL|LITTLE)?(JOKER|JKR?)[12AB]?|[大小][王鬼]")
_NO_CARD = "Joker"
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
    return parse_codes(decode(data, errors="replace"))


def parse_codes(text: str) -> dict[str, str]:
    """Code -> card, such as `{"0417": "TH"}`. A code is text, so its leading zeros count.

    Jokers are left out, so that one that is dealt is an unread card.
    """
    if len(text) > MAX_TABLE_BYTES:
        raise BadValue(_("The code table is over {kb} KB.", kb=MAX_TABLE_BYTES // 1024), "codes")
    codes: dict[str, str] = {}
    aces: set[str] = set()  # the ways in which their rank is written
    for number, code, written in _entries(text.lstrip("\ufeff").rstrip("\x1a").splitlines()):
        card = _card_code(written)
        if card is None:
            raise _bad_line(
                number, _("{text} is not a card such as TH or 10H", text=repr(written[:20]))
            )
        if card.startswith("A"):
            aces.add(written[0].upper())
        if len(aces) > 1:
            raise _bad_line(number, _("both A and 1 are ranks here; write an ace as A, a ten as T"))
        if not is_code(code):
            raise _bad_line(
                number, _("a code is 1 to {most} ASCII characters", most=MAX_CODE_LENGTH)
            )
        if _SPREADSHEET_NUMBER.fullmatch(code):
            problem = _("{code} was saved as a number; format the column as text", code=repr(code))
            raise _bad_line(number, problem)
        if codes.setdefault(code, card) != card:
            problem = _("code {code} is both {a} and {b}", code=repr(code), a=codes[code], b=card)
            raise _bad_line(number, problem)
    codes = {code: card for code, card in codes.items() if card != _NO_CARD}
    if not codes:
        raise BadValue(_("The code table has no lines of the form code,card."), "codes")
    check_codes(codes)
    return codes


def is_code(text: str) -> bool:
    return _CODE.fullmatch(text) is not None


def check_codes(codes: Mapping[str, str]) -> None:
    if len(codes) > MAX_CODES:
        raise BadValue(_("The code table has more than {n} codes.", n=f"{MAX_CODES:,}"), "codes")
    for code, card in codes.items():
        if not is_code(code):
            values = {"code": repr(code[:20]), "most": MAX_CODE_LENGTH}
            problem = _("{code} is not a code: give 1 to {most} ASCII characters.", **values)
            raise BadValue(problem, "codes")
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
            raise _bad_line(number, _("give a code and a card, such as 1010,AS"))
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
        raise BadValue(_("The code table is not a CSV file: {why}.", why=error), "codes") from error
    return [unicodedata.normalize("NFKC", cell).strip() for cell in cells]


def _card_code(written: str) -> str | None:
    name = written.upper().translate(_SUIT_LETTERS).replace(" ", "")
    if card := _CARD.fullmatch(name):
        return {"10": "T", "1": "A"}.get(card[1], card[1]) + card[2]
    return _NO_CARD if _JOKER.fullmatch(name) else None


def _bad_line(number: int, problem: str) -> BadValue:
    return BadValue(_("Line {line} of the code table: {why}.", line=number, why=problem), "codes")
