"""A counting machine's file: a row for each box, and a column for each banknote."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from functools import partial
from typing import NamedTuple

from domain.errors import BadValue
from domain.files.listed_days import read_day
from domain.files.lists import UNHEADED, Layout
from domain.game.money import Currency
from domain.language import _
from domain.model.box import MOST_AT_ONCE
from domain.model.tray import stacks_of, value_of
from domain.saved_text import keyword
from domain.views.money.trays import SMALL_CHANGE

_WHOLE = re.compile(r"(\d{1,9}|\d{1,3}([, ]\d{3}){1,2})(\.0+)?", re.ASCII)
_AROUND_A_NOTE = re.compile(r"^x ?| ?(x|\N{MULTIPLICATION SIGN}|'?s|notes?|bills?)$")
_SUMS = {"total", "totals", "grand total", "sum"}
_UNCLEAR = "?"


class MachineCount(NamedTuple):
    table: str
    day: date
    shift: str
    box: int | None
    notes: dict[int, int]


def box_counts(currency: Currency) -> Layout[MachineCount]:
    return Layout(
        columns={
            "table": ("tablename", "tableno", "tableid", "tablenumber"),
            "day": ("gamingday", "gamingdate", "date"),
            "shift": (),
            "box": ("boxno", "boxnumber"),
            "coins": ("coin", "smallchange"),
            "total": ("amount", "value", "totalamount", "totalvalue"),
        },
        required=["table", "day"],
        most_rows=MOST_AT_ONCE + 1,  # with a row of totals
        parse=partial(_count, currency),
        days=["day"],
        own_column=partial(_banknote, currency),
    )


def _banknote(currency: Currency, header: str) -> str | None:
    """Name a banknote's column by its value in minor units.

    Any other header with a digit is marked as unclear, since skipping it could lose a count.
    """
    if not any(map(str.isdigit, header)):
        return None
    with suppress(BadValue):
        return str(currency.parse(_AROUND_A_NOTE.sub("", keyword(header))))
    return _UNCLEAR + header[:40]


def _count(currency: Currency, cells: Mapping[str, str]) -> tuple[str, MachineCount] | None:
    if _SUMS & {keyword(cells[name]).removesuffix(":") for name in ("table", "day")}:
        return None
    if unclear := [name[1:] for name, cell in cells.items() if name[0] == _UNCLEAR and cell]:
        text = _(
            "The column {name} may be a banknote's. Head it with the value alone.",
            name=repr(unclear[0]),
        )
        raise BadValue(text)
    if cells[UNHEADED] and not cells.get("total"):  # a total would show that notes are missing
        text = _("{text} is in a column that has no header.", text=repr(cells[UNHEADED][:30]))
        raise BadValue(text)
    given = {int(name): _whole(cell) for name, cell in cells.items() if name.isdigit() and cell}
    if cells.get("coins"):
        given[SMALL_CHANGE] = given.get(SMALL_CHANGE, 0) + currency.parse(cells["coins"])
    if not given:
        raise BadValue(_("It has no count of any banknote. For an empty box, give 0."))
    notes = {stack["denomination"]: stack["count"] for stack in stacks_of(given)}
    if cells.get("total") and currency.parse(cells["total"]) != value_of(notes):
        sums = {"notes": currency.shown(value_of(notes)), "total": cells["total"][:40]}
        raise BadValue(_("Its numbers of notes come to {notes}, but its total is {total}.", **sums))
    box = _whole(cells["box"]) if cells.get("box") else None
    found = MachineCount(cells["table"], read_day(cells["day"]), cells.get("shift", ""), box, notes)
    return " ".join(str(part).upper() for part in found[:4] if part), found


def _whole(cell: str) -> int:
    if not (found := _WHOLE.fullmatch(keyword(cell))):
        raise BadValue(_("{text} is not a whole number.", text=repr(cell[:30])))
    return int(re.sub("[, ]", "", found[1]))
