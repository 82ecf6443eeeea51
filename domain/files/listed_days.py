"""Dates as a spreadsheet writes them into a CSV file, which depends on its owner's country."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date
from functools import cached_property
from time import strptime

from domain.errors import BadValue
from domain.language import _

_TIME = r"(?:[ T][0-9:.]+(?: [AP]M)?)?"
_YEAR_FIRST = re.compile(r"([0-9]{4})[-/.年]([0-9]{1,2})[-/.月]([0-9]{1,2})日?" + _TIME)
_YEAR_LAST = re.compile(r"([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})" + _TIME)
_WITH_A_MONTHS_NAME = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_LONGEST = 40


class DayColumn:
    """One 14/03/2027 shows that the day comes first in all of a column."""

    def __init__(self, cells: Callable[[], Iterable[str]]) -> None:
        self._cells = cells

    def year_first(self, cell: str) -> str:
        """A cell whose order the column does not settle is left as it is."""
        either_way = _either_way(cell)
        if len(set(either_way.values())) == 2 and len(self._orders) == 1:
            return either_way[self._orders[0]].isoformat()
        return cell

    @cached_property
    def _orders(self) -> list[str]:
        readings = map(_either_way, self._cells())
        return list({order for each in readings if len(each) == 1 for order in each})


def read_day(cell: str) -> date:
    text = _plain(cell)
    if len(days := set(_either_way(cell).values())) == 2:
        problem = _(
            "The date {text} could be {one} or {other}. Write it in that way, or save the "
            "file as XLSX.",
            text=repr(text),
            one=min(days),
            other=max(days),
        )
        raise BadValue(problem)
    if days:
        return days.pop()
    if found := _YEAR_FIRST.fullmatch(text):
        with suppress(ValueError):
            return date(*map(int, found.groups()))
    for form in _WITH_A_MONTHS_NAME:
        with suppress(ValueError):
            return date(*strptime(re.sub("[-,. ]+", " ", text), form)[:3])
    raise BadValue(_("Write the date like 2026-03-01, not {text}.", text=repr(text)))


def _either_way(cell: str) -> dict[str, date]:
    """What a date that ends in its year can mean, by which part comes first."""
    days = {}
    if cell and (found := _YEAR_LAST.fullmatch(_plain(cell))):
        first, second, year = map(int, found.groups())
        for order, month, day in (("day", second, first), ("month", first, second)):
            with suppress(ValueError):
                days[order] = date(year, month, day)
    return days


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell[:_LONGEST])
