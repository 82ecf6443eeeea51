"""A table's chip tray, from one count to the next. Each count ends a period and begins another."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, TypedDict, cast
from uuid import UUID

from domain.errors import BadValue, WrongMoment
from domain.game.money import MAX_MINOR_UNITS
from domain.language import Labelled, _, pgettext
from domain.model.base import Aggregate, Created, Event, Moment, clean_text, id_for
from domain.model.book import Chair, Mark, listed_marks
from domain.model.ledger import LEDGER, OUT, net_into_tray
from domain.model.ledger import Flow as Flow

MAX_DENOMINATIONS = 20
Chips = Mapping[int, int]  # denomination, in minor units -> how many


class Stack(TypedDict):
    denomination: int
    count: int


class Purpose(Labelled):
    OPEN = "open", pgettext("count", "Open")
    SHIFT = "shift", pgettext("count", "Shift")
    DAY_END = "day_end", pgettext("count", "Day end")
    CLOSE = "close", pgettext("count", "Close")


def stacks_of(chips: Chips) -> list[Stack]:
    if len(chips) > MAX_DENOMINATIONS:
        raise BadValue(_("Give at most {most} denominations.", most=MAX_DENOMINATIONS), "chips")
    if any(denomination <= 0 or count < 0 for denomination, count in chips.items()):
        raise BadValue(
            _("A denomination is above 0, and a number of chips is not negative."), "chips"
        )
    if any(d > MAX_MINOR_UNITS for d in chips) or value_of(chips) > MAX_MINOR_UNITS:
        raise BadValue(_("That is more than any tray holds."), "chips")
    return [Stack(denomination=d, count=n) for d, n in sorted(chips.items(), reverse=True) if n]


def chips_of(stacks: Sequence[Stack]) -> dict[int, int]:
    return {stack["denomination"]: stack["count"] for stack in stacks}


def value_of(chips: Chips) -> int:
    return sum(denomination * count for denomination, count in chips.items())


class Tray(Aggregate):
    """Amounts are minor units. `win` is the house's, after commission whether marked or not."""

    TOPIC = "Tray"

    def __init__(
        self,
        table: str,
        number: int,
        opener: list[Stack] | None,
        is_open: bool,
        owed: list[Mark],
        pending_slips: dict[str, int],
        keyed: bool = True,
        rolling: Sequence[Stack] = (),
        markers: Sequence[int] = (),
        blind: bool = False,
    ) -> None:
        self.table = table
        self.number = number
        self.opener = None if opener is None else chips_of(opener)  # None: never counted
        self.rolling_opener = chips_of(rolling)  # beside `opener`, which has the cash chips
        self.more_rolling = 0  # the rolling chips among its flows and its win
        self.is_open = is_open
        self.blind = blind  # those who count it are not shown what it should hold
        self.markers = set(markers)  # the numbers of those that are outstanding
        self.keyed = keyed  # if not, only a count can tell what play has done to it
        self.owed = {Chair(mark["seat"], mark["slot"]): mark["amount"] for mark in owed}
        self.owed_at_start = sum(self.owed.values())
        self.slip_keys = dict(pending_slips)  # idempotency key -> slip number
        self.pending_slips = set(pending_slips.values())
        self.flows: Counter[Flow] = Counter()
        self.win = 0
        self.waivers: list[CommissionCleared] = []
        self.count: Counted | None = None  # the count that ended this period

    @staticmethod
    def id_of(table: str, number: int) -> UUID:
        return id_for("tray", table.casefold(), number)

    @classmethod
    def begin(
        cls,
        table: str,
        number: int,
        earlier: "Tray | None",
        moment: Moment,
        keyed: bool = True,
        blind: bool = False,
    ) -> "Tray":
        count = earlier.count if earlier else None
        owed = earlier.owed if earlier else {}
        slips = earlier.slip_keys.items() if earlier else ()
        is_open = count is not None and count.purpose != Purpose.CLOSE
        return cls._begin(
            Begun,
            cls.id_of(table, number),
            moment,
            table=table,
            number=number,
            opener=count.chips if count else None,
            rolling=count.rolling if count else [],
            markers=sorted(earlier.markers) if earlier else [],
            blind=blind and is_open,
            is_open=is_open,
            keyed=keyed or not is_open,  # nothing is played while it is closed
            owed=listed_marks(owed),
            pending_slips={key: n for key, n in slips if earlier and n in earlier.pending_slips},
        )

    @property
    def is_closed(self) -> bool:
        return self.opener is not None and not self.is_open

    @property
    def opening_value(self) -> int | None:
        return (
            None if self.opener is None else value_of(self.opener) + value_of(self.rolling_opener)
        )

    @property
    def rolling_expected(self) -> int | None:
        """The part of `expected` that is in rolling chips."""
        return None if self.expected is None else value_of(self.rolling_opener) + self.more_rolling

    @property
    def waived(self) -> int:
        return sum(waiver.amount for waiver in self.waivers)

    @property
    def more_owed(self) -> int:
        """The rise in marked commission since the last count."""
        return sum(self.owed.values()) - self.owed_at_start

    @property
    def expected(self) -> int | None:
        """What a count should find now. Commission that is waived or owed is not in the tray."""
        before_play = self._before_play
        played = self.win - self.waived - self.more_owed
        return None if before_play is None or not self.keyed else before_play + played

    @property
    def counted_win(self) -> int | None:
        """Known once there is a count at each end of the period."""
        before_play = self._before_play
        return None if before_play is None or not self.count else self.count.total - before_play

    @property
    def _before_play(self) -> int | None:
        """What the tray would hold if no bet had been won or lost."""
        opening = self.opening_value
        return None if opening is None else opening + net_into_tray(self.flows)

    def check_open(self) -> None:
        if not self.is_open:
            raise WrongMoment(
                _("{table} is not open. Open it with a count first.", table=self.table)
            )

    def check_can_give(self, flow: Flow, amount: int, rolling: int = 0) -> None:
        """`rolling` is the part of the amount that is in rolling chips."""
        if not self.keyed or LEDGER[flow].sign != OUT:
            return
        held, held_rolling = self.expected or 0, self.rolling_expected or 0
        if amount - rolling > max(0, held - held_rolling) or rolling > max(0, held_rolling):
            text = _(
                "That {slip} is more than the tray should hold. Check it, or count the tray.",
                slip=flow.word,
            )
            raise WrongMoment(text, "chips")

    def book_round(
        self,
        round_id: UUID,
        win: int,
        marked: Mapping[Chair, int],
        moment: Moment,
        rolling: int = 0,
    ) -> None:
        marks = listed_marks(marked)
        if win or marks or rolling:
            self._record(
                RoundBooked, moment, round=str(round_id), win=win, marked=marks, rolling=rolling
            )

    def move(
        self, flow: Flow, amount: int, reference: str, moment: Moment, rolling: int = 0
    ) -> None:
        """Negative amounts take back an entry or a slip that was voided."""
        self._record(Moved, moment, flow=flow, amount=amount, reference=reference, rolling=rolling)

    def track_marker(self, number: int, outstanding: bool, moment: Moment) -> None:
        if outstanding != (number in self.markers):
            self._record(MarkerTracked, moment, number=number, outstanding=outstanding)

    def await_slip(self, number: int, key: str, moment: Moment) -> None:
        self._record(SlipAwaited, moment, number=number, key=key)

    def release_slip(self, number: int, moment: Moment) -> None:
        self._record(SlipReleased, moment, number=number)

    def clear_commission(
        self, chair: Chair, amount: int, day: date, waiver: str | None, moment: Moment
    ) -> None:
        """Collect it or, with a reason, waive it. Naming the amount makes a double tap harmless."""
        if chair not in self.owed:
            return
        if amount != self.owed[chair]:
            raise WrongMoment(_("The commission owed has changed. Look again."), "amount")
        self._record(
            CommissionCleared,
            moment,
            seat=chair.seat,
            slot=chair.slot,
            amount=amount,
            gaming_day=day.isoformat(),
            waiver=None if waiver is None else clean_text(waiver, "reason", 300),
        )

    def take_count(
        self,
        purpose: Purpose,
        chips: Chips | None,
        dealer: str,
        day: date,
        moment: Moment,
        rolling: Chips | None = None,
        shift: str = "",
    ) -> "Counted":
        """`moment.by` is the supervisor who signs. An opening without chips takes the closer's."""
        if purpose is Purpose.OPEN and self.is_open:
            raise WrongMoment(_("{table} is already open.", table=self.table))
        if purpose is not Purpose.OPEN and not self.is_open:
            raise WrongMoment(_("{table} is not open.", table=self.table))
        is_blank = chips is None and not value_of(rolling or {})
        if is_blank and purpose is Purpose.OPEN and self.opener is not None:
            if self.expected != self.opening_value or self.more_rolling:
                raise BadValue(
                    _("A correction has moved chips since the close. Count them."), "chips"
                )
            chips, rolling = self.opener, self.rolling_opener
        if chips is None:
            raise BadValue(_("Count the chips by denomination."), "chips")
        if purpose is Purpose.CLOSE:
            self._check_can_close()
        in_rolling, expected = value_of(rolling or {}), self.expected
        total = value_of(chips) + in_rolling
        self._record(
            Counted,
            moment,
            purpose=purpose,
            chips=stacks_of(chips),
            rolling=stacks_of(rolling or {}),
            total=total,
            expected=expected,
            variance=0 if expected is None else total - expected,
            rolling_variance=0 if expected is None else in_rolling - (self.rolling_expected or 0),
            dealer=dealer,
            gaming_day=day.isoformat(),
            shift=shift,
        )
        return cast(Counted, self.count)

    def _check_can_close(self) -> None:
        if self.pending_slips:
            number = min(self.pending_slips)
            raise WrongMoment(_("Slip {number} is neither confirmed nor void.", number=number))
        if self.owed:
            raise WrongMoment(_("Commission is still owed. Collect it, or have it waived."))
        if self.markers:
            text = _(
                "Marker {number} is outstanding. Have it repaid, or transferred to the cage.",
                number=min(self.markers),
            )
            raise WrongMoment(text)


class Begun(Created):
    TOPIC = "Tray.Begun"
    class_version = 2
    table: str
    number: int
    opener: list[Stack] | None
    is_open: bool
    owed: list[Mark]
    pending_slips: dict[str, int]
    keyed: bool
    rolling: list[Stack]
    markers: list[int]
    blind: bool

    @staticmethod
    def upcast_v1_v2(state: dict[str, Any]) -> None:
        state.update(keyed=True, rolling=[], markers=[], blind=False)


class RoundBooked(Event):
    """A settlement, or the difference that a correction made."""

    TOPIC = "Tray.RoundBooked"
    class_version = 2
    round: str
    win: int
    marked: list[Mark]
    rolling: int  # the rolling chips that were taken

    @staticmethod
    def upcast_v1_v2(state: dict[str, Any]) -> None:
        state["rolling"] = 0

    def apply(self, tray: Tray) -> None:
        tray.win += self.win
        tray.more_rolling += self.rolling
        for mark in self.marked:
            chair = Chair(mark["seat"], mark["slot"])
            tray.owed[chair] = tray.owed.get(chair, 0) + mark["amount"]


class Moved(Event):
    TOPIC = "Tray.Moved"
    class_version = 2
    flow: str
    amount: int
    reference: str  # a buy-in's id, or the number of a slip or a marker
    rolling: int  # the rolling chips that came in by it, or (negative) went out

    @staticmethod
    def upcast_v1_v2(state: dict[str, Any]) -> None:
        state["rolling"] = 0

    def apply(self, tray: Tray) -> None:
        tray.flows[Flow(self.flow)] += self.amount
        tray.more_rolling += self.rolling


class MarkerTracked(Event):
    TOPIC = "Tray.MarkerTracked"
    number: int
    outstanding: bool

    def apply(self, tray: Tray) -> None:
        (tray.markers.add if self.outstanding else tray.markers.discard)(self.number)


class SlipAwaited(Event):
    TOPIC = "Tray.SlipAwaited"
    number: int
    key: str

    def apply(self, tray: Tray) -> None:
        tray.slip_keys[self.key] = self.number
        tray.pending_slips.add(self.number)


class SlipReleased(Event):
    TOPIC = "Tray.SlipReleased"
    number: int

    def apply(self, tray: Tray) -> None:
        tray.pending_slips.discard(self.number)


class CommissionCleared(Event):
    TOPIC = "Tray.CommissionCleared"
    seat: str
    slot: int
    amount: int
    gaming_day: str
    waiver: str | None  # why it was waived; None if it was collected

    def apply(self, tray: Tray) -> None:
        del tray.owed[Chair(self.seat, self.slot)]
        if self.waiver:
            tray.waivers.append(self)


class Counted(Event):
    TOPIC = "Tray.Counted"
    class_version = 2
    purpose: str
    chips: list[Stack]
    rolling: list[Stack]
    total: int  # of both
    expected: int | None
    variance: int  # negative: the tray is short
    rolling_variance: int  # the part of it that is in rolling chips
    dealer: str
    gaming_day: str
    shift: str

    @staticmethod
    def upcast_v1_v2(state: dict[str, Any]) -> None:
        state.update(rolling=[], rolling_variance=0, shift="")

    def apply(self, tray: Tray) -> None:
        tray.count = self
