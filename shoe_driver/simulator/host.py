"""Seating the simulated patrons, learning who they are, and selling them chips."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from domain.application import patrons
from domain.application.casino import Casino
from domain.application.contexts import CallSupervisor
from domain.application.money import buy_ins as buy_ins_
from domain.model.book import Chair
from domain.model.table import Table
from domain.store import patron_details
from domain.views.directory import everyone
from domain.views.rounds.search import ids_of_person
from shoe_driver.simulator.cage import Cage
from shoe_driver.simulator.console import Console, Script
from shoe_driver.simulator.credit import CreditDesk
from shoe_driver.simulator.patrons import SimulatedPatron

_MEMBERS = range(1001, 1061)
# The placeholder names of Chinese textbooks, like John Doe.
_CHINESE_NAMES = {1008: "张三", 1018: "李四", 1028: "王五", 1038: "趙六"}
_SHOWS_A_CARD = 0.45
_NAMED_LATER = 0.3  # of the others
_ASKED_IN_A_ROUND = 0.05
_BETS_A_BUY_IN = 20
_MOST_BUY_INS = 3  # after which they fetch chips from the cage


@dataclass(slots=True)
class _Guest:
    id: str
    buy_in: int
    to_be_named: bool
    chips: int = 0
    buy_ins: int = 0
    repaid: int = 0


class Host:
    def __init__(
        self, console: Console, table_minimum: int, rng: Random, cage: Cage, credit: CreditDesk
    ) -> None:
        self._cage, self._credit = cage, credit
        self._console = console
        self._crew = console.crew
        self._minimum = table_minimum
        self._rng = rng
        self._guests: dict[Chair, _Guest] = {}

    def change_company(
        self, company: Sequence[SimulatedPatron], leaving: Iterable[Chair], keyed: bool
    ) -> Script[None]:
        attempt, table, rng = self._console.attempt, self._console.table, self._rng
        for chair in leaving:
            yield from attempt(patrons.leave, self._crew.dealer, table, chair)
        self._guests = {}
        self._credit.see_off()
        # Few bring so much cash that it has to be reported.
        most = max(self._minimum, self._console.casino.installation.cash_threshold // 5)
        for patron in company:
            chair, shows_card = Chair(patron.seat, patron.slot), rng.random() < _SHOWS_A_CARD
            if patron.member:
                shows_card, card = True, (patron.member, f"Member {patron.member}")
            else:
                card = (yield from self._member()) if shows_card else ("", "")
            try:
                identity = yield from attempt(patrons.seat, self._crew.dealer, table, chair, *card)
            except CallSupervisor:  # they are turned away, and a stranger takes the seat
                identity = yield from attempt(patrons.seat, self._crew.dealer, table, chair)
            else:
                if any(card):
                    yield from self._credit.welcome(chair, keyed)
            buy_in = min(most, _BETS_A_BUY_IN * patron.purse * self._minimum)
            later = not shows_card and rng.random() < _NAMED_LATER
            self._guests[chair] = _Guest(identity, buy_in, later)

    def sell_chips(self) -> Script[int]:
        """To everybody who has run out. Returns the value that left the tray."""
        attempt, table, sold = self._console.attempt, self._console.table, 0
        for chair, guest in self._guests.items():
            if guest.chips > 0 or guest.buy_ins == _MOST_BUY_INS or chair in self._credit.rolling:
                continue
            try:
                if self._credit.pays_cash(chair):
                    cash = chair, guest.buy_in, self._console.casino.new_id().hex
                    yield from attempt(buy_ins_.buy_in, self._crew.dealer, table, *cash)
                    self._cage.in_box += guest.buy_in
                else:
                    yield from self._credit.lend(chair, guest.buy_in)
            except CallSupervisor:
                continue
            guest.chips, guest.buy_ins = guest.buy_in, guest.buy_ins + 1
            sold += guest.buy_in
        return sold

    def settle_markers(self, outstanding: Mapping[int, int]) -> Script[int]:
        """Before the company leaves. Returns the value that came back to the tray."""
        whole_chips = {c: g.chips // self._minimum * self._minimum for c, g in self._guests.items()}
        repaid = yield from self._credit.settle(whole_chips, outstanding)
        for chair, amount in repaid.items():
            self._guests[chair].repaid += amount
        return sum(repaid.values())

    def ask_for_cards(self) -> Script[None]:
        """Now and then, somebody who sat down anonymously proves to be a member."""
        for guest in self._guests.values():
            if guest.to_be_named and self._rng.random() < _ASKED_IN_A_ROUND:
                guest.to_be_named = False
                if any(card := (yield from self._member())):
                    with suppress(CallSupervisor):  # the pit has been alerted
                        yield from self._console.attempt(
                            patrons.identify, self._crew.dealer, guest.id, *card
                        )

    @property
    def bought(self) -> dict[Chair, int]:
        return {chair: g.buy_in * g.buy_ins - g.repaid for chair, g in self._guests.items()}

    def hand_over(self, due: Mapping[Chair, int]) -> None:
        for chair, amount in due.items():
            if guest := self._guests.get(chair):
                guest.chips += amount

    def _member(self) -> Script[tuple[str, str]]:
        """A number and a name, or blanks if that member is at a table already."""
        number = self._rng.choice(_MEMBERS)
        if (yield from self._console.attempt(_is_seated, str(number))):
            return "", ""
        return str(number), _CHINESE_NAMES.get(number, f"Member {number}")


def _is_seated(casino: Casino, number: str) -> bool:
    with casino.unchecked() as context:
        member = patron_details.member(context.tx.sql, number)
        if member is None:
            return False
        seated = {s.patron for table in everyone(context.tx, Table) for s in table.seated.values()}
        return not seated.isdisjoint(ids_of_person(context.tx.sql, member.id))
