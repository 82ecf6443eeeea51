"""How a house keeps its books. Until somebody sets them, it uses none of this."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import time
from decimal import Decimal
from typing import Any

from domain.errors import BadValue
from domain.language import Labelled, _
from domain.model.base import Aggregate, Created, Event, Moment, clean_text, id_for
from domain.model.tray import MAX_DENOMINATIONS

MOST_SHIFTS, MOST_PROGRAMMES = 6, 20
_HIGHEST_RATE, _FINEST_RATE = Decimal(10), Decimal("0.0001")


class Account(Labelled):
    """What the journal posts to. The label serves until the house gives a name of its own."""

    CASH = "cash", _("Cash")
    TABLE_CHIPS = "table_chips", _("Chips at the tables")
    CAGE_CHIPS = "cage_chips", _("Chips in the cage")
    PIT_MARKERS = "pit_markers", _("Markers in the pit")
    CAGE_MARKERS = "cage_markers", _("Markers receivable")
    FRONT_MONEY = "front_money", _("Front money held")
    REVENUE = "revenue", _("Table games revenue")
    REBATES = "rebates", _("Rolling rebates")
    REBATES_OWED = "rebates_owed", _("Rebates payable")


@dataclass(frozen=True, slots=True)
class Practice:
    """Amounts are minor units. One that is None follows from `sabot.toml`."""

    shifts: Mapping[str, str] = field(default_factory=dict)  # name -> its start, as 14:00
    count_boxes: bool = False
    notes: Sequence[int] = ()  # the banknotes that a box count asks for
    box_variance_threshold: int | None = None
    blind_counts: bool = False
    cage_signs: bool = False
    cash_log_threshold: int | None = None
    programmes: Mapping[str, str] = field(default_factory=dict)  # name -> its rebate, in percent
    accounts: Mapping[str, str] = field(default_factory=dict)  # an `Account` -> the house's name

    def checked(self, day_starts: time) -> "Practice":
        notes = sorted(set(self.notes), reverse=True)
        if len(notes) >= MAX_DENOMINATIONS or 0 in notes:
            text = _("Give fewer than {most} banknotes, each above 0.", most=MAX_DENOMINATIONS)
            raise BadValue(text, "notes")
        accounts = {
            Account(a).value: clean_text(n, "account", 60) for a, n in self.accounts.items()
        }
        rates = _named(self.programmes, MOST_PROGRAMMES, "programmes")
        return replace(
            self,
            shifts=_checked_shifts(_named(self.shifts, MOST_SHIFTS, "shifts"), day_starts),
            notes=notes,
            programmes={name: _checked_rate(rate) for name, rate in rates.items()},
            accounts=accounts,
        )

    @property
    def shift_starts(self) -> dict[str, time]:
        return {name: time.fromisoformat(start) for name, start in self.shifts.items()}

    def account(self, account: Account) -> str:
        return self.accounts.get(account) or account.label


def _named(given: Mapping[str, str], most: int, setting: str) -> dict[str, str]:
    if len(given) > most:
        raise BadValue(_("Give at most {most} of these.", most=most), setting)
    named = {clean_text(name, "name", 30): value.strip() for name, value in given.items()}
    if len({name.casefold() for name in named}) < len(given):
        raise BadValue(_("Two of these have the same name."), setting)
    return named


def _checked_shifts(shifts: Mapping[str, str], day_starts: time) -> dict[str, str]:
    starts = {}
    for name, text in shifts.items():
        try:
            hour, minute = text.split(":")
            starts[name] = time(int(hour), int(minute))
        except (ValueError, OverflowError):
            problem = _("Give the start of {shift} as a time such as 14:00.", shift=name)
            raise BadValue(problem, "shifts") from None
    if len(set(starts.values())) < len(starts):
        raise BadValue(_("Two shifts start at the same time."), "shifts")
    if starts and day_starts not in starts.values():
        problem = _(
            "One shift has to start with the gaming day, at {at}.", at=f"{day_starts:%H:%M}"
        )
        raise BadValue(problem, "shifts")
    in_order = sorted(starts, key=lambda name: (starts[name] < day_starts, starts[name]))
    return {name: f"{starts[name]:%H:%M}" for name in in_order}


def _checked_rate(text: str) -> str:
    try:
        rate = Decimal(text.removesuffix("%"))
        if 0 <= rate <= _HIGHEST_RATE and not rate % _FINEST_RATE:
            return f"{abs(rate).normalize():f}"
    except ArithmeticError:
        pass  # what is no number is refused below, like a number that is no rate
    problem = _("{text} is not a rate: give a percentage up to 10, such as 1.25.", text=repr(text))
    raise BadValue(problem, "programmes")


class Procedures(Aggregate):
    TOPIC = "Procedures"
    ID = id_for("procedures")

    def __init__(self) -> None:
        self.practice = Practice()

    @classmethod
    def begin(cls, moment: Moment) -> "Procedures":
        return cls._begin(Begun, cls.ID, moment)

    def change(self, practice: Practice, moment: Moment) -> None:
        self._record(Changed, moment, before=asdict(self.practice), after=asdict(practice))


class Begun(Created):
    TOPIC = "Procedures.Begun"


class Changed(Event):
    TOPIC = "Procedures.Changed"
    before: dict[str, Any]
    after: dict[str, Any]

    def apply(self, procedures: Procedures) -> None:
        procedures.practice = Practice(**self.after)
