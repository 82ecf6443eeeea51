"""The columns of a list of members."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from domain.errors import BadValue
from domain.files.histories.spellings import LONGEST_CELL
from domain.files.listed_days import read_day
from domain.files.lists import Layout, one_of
from domain.language import _
from domain.model.base import clean_text
from domain.model.patron import MemberStatus

_STATUSES = {status.value: status for status in MemberStatus} | {
    "onwatch": MemberStatus.WATCH,
    "watched": MemberStatus.WATCH,
}
_STATUS_WORDS = _("a status: write active, watch or excluded")
# The ways in which people keep a spreadsheet off a number, and the .0 that a program adds to one.
_WRAPPED = re.compile(r"""="(.*)"|'(.*)|([0-9]+)\.0+""")
_RESHAPED = re.compile(r"[0-9]+([.,][0-9]+)?E[+-][0-9]+|[0-9]{1,3}(,[0-9]{3})+(\.0+)?|.* 00:00:00")


class ListedMember(NamedTuple):
    """What is blank in the file is left as it is."""

    name: str
    status: MemberStatus | None
    until: date | None
    reason: str


def _member(cells: Mapping[str, str]) -> tuple[str, ListedMember]:
    number, name = _number(cells["number"]), clean_text(cells.get("name", ""), "name", 80, False)
    word, day = cells.get("status"), cells.get("until")
    status = one_of(word, _STATUSES, _STATUS_WORDS) if word else None
    if len(cells) > 1 and " " in number and not (name or status):
        raise BadValue(_("{text} looks like a remark, not a member.", text=repr(number)))
    if status in (None, MemberStatus.ACTIVE):
        if day and not status:
            raise BadValue(_("It has an end date, but no status."))
        return number, ListedMember(name, status, None, "")
    reason = clean_text(cells.get("reason", ""), "reason", LONGEST_CELL, required=False)
    return number, ListedMember(name, status, read_day(day) if day else None, reason)


def _number(cell: str) -> str:
    if cell.isascii() and cell.isdigit() and len(cell) <= 40:
        return cell
    cell = unicodedata.normalize("NFKC", cell)
    if wrapped := _WRAPPED.fullmatch(cell):
        cell = wrapped[wrapped.lastindex or 0]
    number = clean_text(cell, "member_number", 40).upper()
    if _RESHAPED.fullmatch(number):
        text = _(
            "A spreadsheet has changed the number to {number}. Format its column as text, and "
            "enter it again.",
            number=number,
        )
        raise BadValue(text)
    if not any(map(str.isdigit, number)):
        raise BadValue(_("{text} is not a member number: it has no digit.", text=repr(cell)))
    return number


MEMBERS = Layout(
    columns={
        "number": ("membernumber", "memberno", "memberid", "cardnumber", "cardno"),
        "name": ("membername", "fullname"),
        "status": ("memberstatus",),
        "until": ("enddate",),
        "reason": (),
    },
    required=["number"],
    most_rows=200_000,
    parse=_member,
    days=["until"],
)
