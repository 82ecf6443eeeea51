"""The simulated cage: it signs slips and markers, and counts what was really put in each box."""

from datetime import datetime, timedelta
from random import Random

from domain.application.access import Actor
from domain.application.books import count_room, procedures
from domain.application.books.count_room import BoxContents
from domain.application.casino import Casino
from domain.application.money import markers, slips
from domain.model.procedures import Practice, Procedures
from domain.model.table import Table
from domain.views.books.boxes import latest_box
from domain.views.books.practice import banknotes, practice_of
from domain.views.directory import get_by_name
from domain.views.money.trays import SMALL_CHANGE
from shoe_driver.simulator.console import Console, Script

_SHIFTS = ("Day", "Swing", "Night")
_PROGRAMMES = {"Premium": "1.1"}
_MISCOUNTED = 0.05


def keep_books(casino: Casino) -> None:
    """Three shifts, a count room and a programme, unless the house has made its own choice."""
    with casino.store.read() as cache:
        if cache.find(Procedures, Procedures.ID):
            return
    first = datetime.combine(casino.clock(), casino.installation.calendar.day_starts)
    shifts = {name: f"{first + timedelta(hours=8 * n):%H:%M}" for n, name in enumerate(_SHIFTS)}
    practice = Practice(shifts, count_boxes=True, programmes=_PROGRAMMES)
    procedures.set_practice(casino, Actor.system(), practice)


def practice_in(casino: Casino) -> Practice:
    with casino.unchecked() as context:  # which sees a batch that is not yet committed
        return practice_of(context.tx)


class Cage:
    def __init__(self, console: Console, rng: Random) -> None:
        self.in_box = 0  # the cash in the table's box, in minor units. Lower it to plant a theft.
        self.counts_boxes = True
        self.uncounted: dict[int, int] = {}  # the cash in each box that was left, by its number
        self._console = console
        self._cashiers = console.crew.cage
        self._rng = rng

    def sign_slip(self, number: int) -> Script[None]:
        if self._cashiers:
            yield from self._console.attempt(slips.sign_slip_for_cage, self._cashiers[0], number)

    def receive_marker(self, number: int) -> Script[None]:
        if self._cashiers:
            yield from self._console.attempt(markers.receive_marker, self._cashiers[0], number)

    def count_box(self) -> Script[None]:
        """The one that the tray's count has just pulled. Now and then it takes a second try."""
        cash, self.in_box = self.in_box, 0
        number = yield from self._console.attempt(_waiting_box, self._console.table)
        if not number:
            return
        if not (self._cashiers and self.counts_boxes):
            self.uncounted[number] = self.uncounted.get(number, 0) + cash
            return
        practice = yield from self._console.attempt(practice_in)
        notes = banknotes(practice, self._console.casino.installation)
        totals = [cash + notes[-1], cash] if self._rng.random() < _MISCOUNTED else [cash]
        for earlier, total in enumerate(totals):
            contents = BoxContents(self._console.table, number, _in_notes(total, notes), earlier)
            reason = "Two notes were stuck together" * earlier
            clerk, witness = reversed(self._cashiers)
            yield from self._console.attempt(
                count_room.count_boxes, clerk, [contents], witness, reason
            )


def _waiting_box(casino: Casino, table: str) -> int | None:
    with casino.unchecked() as context:
        box = latest_box(context.tx, table)
        is_latest = box and box.pulls[-1].period == get_by_name(context.tx, Table, table).tray - 1
        return box.number if box and is_latest and not box.counts else None


def _in_notes(cash: int, notes: list[int]) -> dict[int, int]:
    counted = {}
    for note in dict.fromkeys([*notes, SMALL_CHANGE]):
        counted[note], cash = divmod(cash, note)
    return counted
