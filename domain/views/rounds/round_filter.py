"""Which rounds are wanted, and how a URL or a command line says so."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any

from domain.errors import BadValue
from domain.game.bets import KINDS
from domain.game.money import Currency
from domain.game.outcome import Winner
from domain.language import _
from domain.model.round_state import Flag, Status

# Every parameter, with a line of help.
PARAMETERS = {
    "table": "The table's name.",
    "pit": "At the tables that are now in this pit.",
    "day": "One gaming day, as 2026-03-01.",
    "from_day": "The first gaming day.",
    "to_day": "The last gaming day.",
    "since": "Opened at or after this time, as 2026-03-01T21:04. Local unless it gives a zone.",
    "until": "Opened before this time.",
    "shoe": "The shoe's number at its table.",
    "number": "The round's number in its shoe.",
    "batch": "The batch number of the shoe's cards.",
    "dealer": "The dealer's name.",
    "winner": f"One of {', '.join(Winner)}.",
    "status": f"One of {', '.join(Status)}.",
    "flag": f"One of {', '.join(Flag)}.",
    "seat": "With a bet from this seat.",
    "patron": "With a bet by this patron: a member number, or an id.",
    "kind": "With a bet of this kind, such as banker or tie.",
    "min_stake": "With a stake of at least this amount.",
    "max_stake": "With a stake of at most this amount.",
    "min_payout": "With a bet that won at least this amount.",
}
_YEARS = range(1970, 9000)
_LONGEST_VALUE = 80


@dataclass(frozen=True, slots=True)
class RoundFilter:
    """From `seat` on, the conditions must all hold for one bet, of a held or closed round."""

    table: str | None = None
    status: str | None = None
    from_day: date | None = None
    to_day: date | None = None
    since: datetime | None = None
    until: datetime | None = None
    shoe: int | None = None
    number: int | None = None
    batch: str | None = None
    dealer: str | None = None
    winner: str | None = None
    flag: str | None = None
    pit: str | None = None
    seat: str | None = None
    patron: str | None = None
    kind: str | None = None
    min_stake: int | None = None  # minor units, as are the next two
    max_stake: int | None = None
    min_payout: int | None = None


def parse_filter(
    given: Mapping[str, str | None],
    currency: Currency,
    zone: tzinfo,
    kinds: Collection[str] = KINDS,
) -> RoundFilter:
    """Blank values, and names that are not in `PARAMETERS`, are passed over."""
    readers: dict[str, Callable[[str], object]] = {
        **dict.fromkeys(("day", "from_day", "to_day"), _day),
        **dict.fromkeys(("since", "until"), lambda text: _time(text, zone)),
        **dict.fromkeys(("shoe", "number"), _count),
        **dict.fromkeys(("min_stake", "max_stake", "min_payout"), currency.parse),
        "winner": lambda text: _choice(text, list(Winner)),
        "status": lambda text: _choice(text, list(Status)),
        "flag": lambda text: _choice(text, list(Flag)),
        "kind": lambda text: _choice(text, kinds),
    }
    values: dict[str, Any] = {}
    for name in PARAMETERS:
        if text := " ".join((given.get(name) or "").split()):
            try:
                if len(text) > _LONGEST_VALUE or not text.isprintable():
                    raise BadValue(_("It is too long, or cannot be printed."))
                values[name] = readers.get(name, str)(text)
            except BadValue as error:
                why = _("Cannot filter by {name}. {cause}", name=name, cause=error.message)
                raise BadValue(why, name) from error
    if day := values.pop("day", None):
        if values.keys() & {"from_day", "to_day"}:
            raise BadValue(_("Give one day or a range of days, not both."), "day")
        values |= {"from_day": day, "to_day": day}
    for low, high in (("from_day", "to_day"), ("since", "until"), ("min_stake", "max_stake")):
        if values.keys() >= {low, high} and values[low] > values[high]:
            why = _("Nothing can match: {low} is beyond {high}.", low=low, high=high)
            raise BadValue(why, high)
    return RoundFilter(**values)


def _day(text: str) -> date:
    try:
        if (day := date.fromisoformat(text)).year in _YEARS:
            return day
    except ValueError:
        pass
    raise BadValue(_("{text} is not a day: write it like 2026-03-01.", text=repr(text)))


def _time(text: str, zone: tzinfo) -> datetime:
    try:
        if (moment := datetime.fromisoformat(text)).year in _YEARS:
            exact = (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
            # Records keep milliseconds, so a finer bound is the next whole one.
            return exact + timedelta(microseconds=-exact.microsecond % 1000)
    except ValueError:
        pass
    raise BadValue(_("{text} is not a time: write it like 2026-03-01T21:04.", text=repr(text)))


def _count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise BadValue(_("{text} is not a whole number of up to nine digits.", text=repr(text)))
    return int(text)


def _choice(text: str, choices: Collection[str]) -> str:
    if text.lower() not in choices:
        listed = ", ".join(choices)
        raise BadValue(_("{text} is not one of {choices}.", text=repr(text), choices=listed))
    return text.lower()
