"""The simulated dealer's care of the tray: counts, slips, markers and marked commission.

The cashier keeps its own tally of the chips, moved only as hands would move them. A count of it
that shows no variance is therefore evidence that the books are right.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time
from random import Random

from domain.application.casino import Casino
from domain.application.money import commission as commission_
from domain.application.money import counts as counts_
from domain.application.money import debts
from domain.application.money import slips as slips_
from domain.errors import Overtaken
from domain.game.paytable import pay
from domain.game.rules import Rules
from domain.model.book import Chair
from domain.model.ledger import LEDGER
from domain.model.round_state import Status
from domain.model.table import Table
from domain.model.tray import Flow, Purpose, value_of
from domain.views.directory import get_by_name
from domain.views.money.trays import TrayView, denominations, tray_view
from domain.views.rounds.round_view import RoundView
from shoe_driver.simulator.cage import Cage, practice_in
from shoe_driver.simulator.console import Console, Script
from shoe_driver.simulator.credit import CreditDesk
from shoe_driver.simulator.host import Host
from shoe_driver.simulator.mistakes import Bet
from shoe_driver.simulator.patrons import SimulatedPatron
from shoe_driver.simulator.rater import Rater

_FLOAT_IN_MINIMUMS = 10_000
_SPOILED_SLIPS = 0.1
_WAIVED = 0.05
_ROUNDS_REMEMBERED = 4


class Cashier:
    def __init__(self, console: Console, rules: Rules, seed: str) -> None:
        currency = console.casino.currency
        minimum = max(currency.minor(offer.minimum) for offer in rules.bets.values())
        self.chips = 0  # the value in the tray, in minor units. Lower it to plant a shortage.
        self.rolling = 0  # the part of that which is in rolling chips
        self.par = _FLOAT_IN_MINIMUMS * minimum  # what fills and credits keep the tray near
        self.cage = Cage(console, Random(f"{seed} cage"))
        self._console = console
        self._crew = console.crew
        self._denominations = denominations(rules, currency)
        self._rng = Random(f"{seed} tray")
        credit = CreditDesk(console, self.cage, Random(f"{seed} credit"))
        self._host = Host(console, minimum, Random(f"{seed} patrons"), self.cage, credit)
        self._rater = Rater(console, minimum, Random(f"{seed} ratings"))
        self._company: Sequence[SimulatedPatron] = ()
        self._paid: dict[str, dict[Chair, int] | None] = {}  # round -> nets, if it is settled
        self._rolling_taken: dict[str, int] = {}  # in each of those rounds
        self._owed: dict[str, list[int]] = {}  # round -> the numbers of its debts
        self._starts: dict[str, time] = {}  # of the shifts
        self._shift = self._shift_now()

    def open_table(self) -> Script[None]:
        tray = yield from self._look()
        self._starts = (yield from self._console.attempt(practice_in)).shift_starts
        self.rolling = tray.rolling_expected or value_of(tray.opening_rolling_chips)
        if tray.is_open:  # an earlier run was cut short, and its tally went with it
            moved = sum(each.sign * tray.flows[each.figure] for each in LEDGER.values())
            self.chips = (tray.expected or 0) if tray.keyed else (tray.opener or 0) + moved
            self.cage.in_box = tray.flows["drop"]
        else:
            self.chips = tray.opener if tray.opener is not None else self.par
            yield from self._count(Purpose.OPEN)
        self._shift = self._shift_now()

    def close_table(self) -> Script[None]:
        yield from self._see_off()
        yield from self._count(Purpose.CLOSE)
        self._company = ()

    def before_round(self, company: Sequence[SimulatedPatron]) -> Script[None]:
        if (shift := self._shift_now()) != self._shift:
            new_day, self._shift = shift[0] != self._shift[0], shift
            yield from self._count(Purpose.DAY_END if new_day else Purpose.SHIFT)
        if company != self._company:
            self._company = list(company)
            yield from self._see_off()
            tray = yield from self._look()
            yield from self._host.change_company(company, tray.seated, tray.keyed)
        yield from self._host.ask_for_cards()
        bought = yield from self._host.sell_chips()
        self.chips -= bought
        yield from self._keep_stocked()

    def take_and_pay(self, screen: RoundView) -> None:
        """Move chips by a round's sheet or, if that was done, by what a correction changed."""
        before = self._paid.pop(screen.id, None)
        nets = {Chair(s.seat, s.slot): sum(b.net or 0 for b in s.bets) for s in screen.seats}
        if before is None:
            due = {Chair(seat.seat, seat.slot): seat.pay - seat.take for seat in screen.seats}
        else:
            due = {chair: nets.get(chair, 0) - before.get(chair, 0) for chair in before | nets}
        self.chips -= sum(due.values())
        taken = sum(seat.take for seat in screen.seats if seat.rolling)
        self.rolling += taken - self._rolling_taken.pop(screen.id, 0)
        self._rolling_taken[screen.id] = taken
        self._host.hand_over(due)
        if owed := [debt.number for debt in screen.debts if debt.cleared_at is None]:
            self._owed[screen.id] = owed
        self._paid[screen.id] = nets if screen.status is Status.SETTLED else None
        if len(self._paid) > _ROUNDS_REMEMBERED:
            oldest = next(iter(self._paid))
            del self._paid[oldest], self._rolling_taken[oldest]

    def pay_unkeyed(self, round_id: str, bets: list[Bet]) -> Script[None]:
        """Take and pay bets that Sabot knows nothing of. A void round's stakes go back."""
        screen = yield from self._console.round(round_id)
        if screen and screen.outcome:
            nets: Counter[Chair] = Counter()
            for spot, stake in bets:
                payout = pay(screen.rules, screen.currency, spot.kind, stake, screen.outcome)
                nets[spot.chair] += payout.net
            self.chips -= nets.total()
            self._host.hand_over(nets)
            yield from self._rater.watch(bets, nets)

    def settle_up(self) -> Script[None]:
        """Say that what corrections left owing has moved, as `take_and_pay` has seen to."""
        owed, self._owed = self._owed, {}
        for round_id, numbers in owed.items():
            yield from self._console.attempt(debts.settle, self._crew.dealer, round_id, numbers)

    def collect_commission(self) -> Script[None]:
        attempt, table = self._console.attempt, self._console.table
        for chair, amount in (yield from self._look()).owed.items():
            if self._rng.random() < _WAIVED:
                supervisor, reason = self._crew.supervisor, "A courtesy to a good customer"
                yield from attempt(
                    commission_.waive_commission, supervisor, table, chair, amount, reason
                )
            else:
                yield from attempt(
                    commission_.collect_commission, self._crew.dealer, table, chair, amount
                )
                self.chips += amount

    def _see_off(self) -> Script[None]:
        yield from self.collect_commission()
        outstanding = {each.number: each.outstanding for each in (yield from self._look()).markers}
        repaid = yield from self._host.settle_markers(outstanding)
        self.chips += repaid
        yield from self._rater.see_off(self._host.bought)

    def _count(self, purpose: Purpose) -> Script[None]:
        if purpose is not Purpose.OPEN:
            yield from self._keep_stocked()
        dealer, supervisor = self._crew.dealer, self._crew.supervisor
        count = purpose, self._racked(self.chips - self.rolling), (yield from self._look()).period
        with suppress(Overtaken):  # by this very count, if the answer to a first try was lost
            yield from self._console.attempt(
                counts_.count,
                dealer,
                self._console.table,
                *count,
                supervisor,
                self._racked(self.rolling),
            )
        yield from self.cage.count_box()

    def _keep_stocked(self) -> Script[None]:
        """Rolling chips pile up as cash chips are paid out. A correction may ask for some back."""
        lot = self.par // 10
        if not 0 <= self.rolling < 2 * lot:
            yield from self.move(-(self.rolling // lot - (self.rolling > 0)) * lot, rolling=True)
        lacking = self.par - (self.chips - self.rolling)
        if 2 * abs(lacking) >= self.par:
            yield from self.move(
                abs(lacking) // lot * lot * (1 if lacking > 0 else -1), rolling=False
            )

    def move(self, into_tray: int, rolling: bool) -> Script[None]:
        """A fill or, if the amount is negative, a credit."""
        flow, supervisor = Flow.FILL if into_tray > 0 else Flow.CREDIT, self._crew.supervisor
        if not rolling and self._rng.random() < _SPOILED_SLIPS:
            number = yield from self._request(flow, abs(into_tray) + self.par // 10, rolling)
            reason = "Made out for the wrong amount"
            yield from self._console.attempt(slips_.void_slip, supervisor, number, reason)
        number = yield from self._request(flow, abs(into_tray), rolling)
        yield from self.cage.sign_slip(number)
        yield from self._console.attempt(slips_.confirm_slip, supervisor, number)
        self.chips += into_tray
        self.rolling += into_tray * rolling

    def _request(self, flow: Flow, amount: int, rolling: bool) -> Script[int]:
        chips, key = self._racked(amount), self._console.casino.new_id().hex
        slip = (flow, {}, key, chips) if rolling else (flow, chips, key)
        return self._console.attempt(
            slips_.request_slip, self._crew.dealer, self._console.table, *slip
        )

    def _racked(self, value: int) -> dict[int, int]:
        """Most of the value in the large chips, and some of every size to pay with."""
        rack = {}
        for chip, smaller in zip(self._denominations, [*self._denominations[1:], 0], strict=True):
            rack[chip] = (value * 7 // 10 if smaller > 1 else value) // chip
            value -= rack[chip] * chip
        return rack

    def _shift_now(self) -> tuple[date, str]:
        casino = self._console.casino
        now, calendar = casino.clock(), casino.installation.calendar
        return calendar.day_of(now), calendar.shift_of(now, self._starts)

    def _look(self) -> Script[TrayView]:
        return self._console.attempt(_tray_at, self._console.table)


def _tray_at(casino: Casino, table: str) -> TrayView:
    with casino.unchecked() as context:  # which sees a batch that is not yet committed
        return tray_view(context.tx, get_by_name(context.tx, Table, table), sees_blind=True)
