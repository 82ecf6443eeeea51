"""Simulated members who play on markers, from front money, or with rolling chips."""

from collections.abc import Mapping
from random import Random

from domain.application.money import markers
from domain.application.patrons import programmes
from domain.model.book import Chair
from domain.model.marker import Tender
from shoe_driver.simulator.cage import Cage, practice_in
from shoe_driver.simulator.console import Console, Script

_TENDERS = {Tender.CASH: 6, Tender.MARKER: 3, Tender.FRONT_MONEY: 1}  # by how many members use each
_ROLLS = 0.2
_MADE_OUT_WRONGLY = 0.08


class CreditDesk:
    def __init__(self, console: Console, cage: Cage, rng: Random) -> None:
        self.rolling: set[Chair] = set()
        self._console = console
        self._crew = console.crew
        self._cage = cage
        self._rng = rng
        self._tenders: dict[Chair, Tender] = {}
        self._owed: dict[int, tuple[Chair, int]] = {}  # by the marker's number

    def welcome(self, chair: Chair, keyed: bool) -> Script[None]:
        """A member has sat down. One who rolls has bought those chips at the cage."""
        (self._tenders[chair],) = self._rng.choices(list(_TENDERS), list(_TENDERS.values()))
        offered = list((yield from self._console.attempt(practice_in)).programmes)
        if self._rng.random() < _ROLLS and offered and keyed:
            joining = self._console.table, chair, self._rng.choice(offered)
            yield from self._console.attempt(
                programmes.join_programme, self._crew.supervisor, *joining
            )
            self.rolling.add(chair)

    def pays_cash(self, chair: Chair) -> bool:
        return self._tenders.get(chair, Tender.CASH) is Tender.CASH

    def lend(self, chair: Chair, amount: int) -> Script[None]:
        if self._rng.random() < _MADE_OUT_WRONGLY:
            wrong = yield from self._issue(chair, 10 * amount)
            voiding = wrong, "Made out for the wrong amount", self._crew.supervisor
            yield from self._console.attempt(markers.void_marker, self._crew.dealer, *voiding)
        number = yield from self._issue(chair, amount)
        self._owed[number] = chair, amount

    def settle(
        self, stacks: Mapping[Chair, int], outstanding: Mapping[int, int]
    ) -> Script[dict[Chair, int]]:
        """Each repays what their chips allow, and the rest goes to the cage. Returns who paid what.

        `outstanding` is by number, and may have markers that an earlier run left.
        """
        attempt, repaid = self._console.attempt, dict.fromkeys(stacks, 0)
        for number, left in outstanding.items():
            chair, lent = self._owed.pop(number, (None, 0))
            if chair and (amount := min(lent, stacks[chair] - repaid[chair])) > 0:
                key = self._console.casino.new_id().hex
                yield from attempt(markers.repay_marker, self._crew.dealer, number, amount, key)
                repaid[chair] += amount
                left -= amount
            if left:
                yield from attempt(markers.transfer_marker, self._crew.supervisor, number)
                yield from self._cage.receive_marker(number)
        return repaid

    def see_off(self) -> None:
        self._tenders, self.rolling = {}, set()

    def _issue(self, chair: Chair, amount: int) -> Script[int]:
        marker = self._console.table, chair, amount, self._console.casino.new_id().hex
        signed = self._tenders[chair], self._crew.supervisor
        return self._console.attempt(markers.issue_marker, self._crew.dealer, *marker, *signed)
