"""What happened before the visitor came: three evenings, and the start of this one.

It is played flat out through the real path each time, so its length is what the demo takes to open.
"""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from datetime import date, datetime, time, timedelta

from domain.application import alerts
from domain.application.access import Actor
from domain.application.alerts.queries import still_open
from domain.application.books import audits
from domain.application.books.count_room import BoxContents
from domain.application.casino import Casino
from domain.application.reports import days
from domain.application.tables.queries import settings_of
from domain.clock import SimulatedClock
from domain.game.cards import Card
from domain.model.alert import AlertKind
from domain.model.staff import Role
from domain.views.alerts import EVERY_ALERT
from shoe_driver.receiver import Receiver
from shoe_driver.simulator.cable import DirectCable
from shoe_driver.simulator.console import Script
from shoe_driver.simulator.simulation import hired, run_flat_out
from webadmin.demo.controls import Tasks
from webadmin.demo.dealers import DemoDealer
from webadmin.demo.house import TABLES

# The tables that opened on each earlier evening, the oldest first. Those that key bets share one
# game, since the analysis takes over a second for each game of which a shoe has ended.
EVENINGS = (("T5", "T8"), ("T5", "T7"), ("T2", "T3", "T6"))
_OPENING, _NIGHT_SHIFT, _CLOSING = time(21), time(22), time(22, 15)
# How many minutes ago each table opened tonight.
_TONIGHT = {"T1": 32, "T2": 40, "T3": 55, "T4": 28, "T5": 45, "T6": 42, "T7": 30, "T8": 24}
_LONGEST_ROUND = timedelta(minutes=2)  # without a fault
_HELD_AT, _SHORT_AT = "T4", "T3"
_KEYED_TWICE, _LATE_BUY_INS, _FILL = 700_00, (1200_00, 850_00, 2400_00), 10_000_00
_NOTES = (100_00, 50_00, 20_00)


def play_history(
    casino: Casino, clock: SimulatedClock, now: datetime, seed: int
) -> tuple[dict[str, DemoDealer], Tasks]:
    """Returns tonight's dealers, with their cables out, and what was left for the visitor."""
    today, usual_backlog = casino.installation.calendar.day_of(now), casino.backlog
    with ExitStack() as stack:
        cables = {}
        for table in TABLES:
            reader = settings_of(casino, Actor.system(), table)[1].reader
            receiver = stack.enter_context(closing(Receiver(casino, table, reader)))
            cables[table] = DirectCable(casino, receiver)
        # This process writes the journals itself, so a bet need not look for them on disk.
        casino.backlog = lambda table, cursor: cables[table.name].receiver.has_backlog(cursor)
        history = _History(casino, clock, cables)
        for ago, names in zip(range(len(EVENINGS), 0, -1), EVENINGS, strict=True):
            day = today - timedelta(days=ago)
            dealers = history.play_evening(day, names, seed + ago, is_latest=ago == 1)
            history.do_the_books(day, audited=ago > 1)
        boxes = [
            BoxContents(each.table, number, _in_notes(cash))
            for each in dealers
            for number, cash in each.dealer.cashier.cage.uncounted.items()
        ]
        tonight, unread = history.play_tonight(now, seed)
        for cable in cables.values():
            cable.unplug()
    casino.backlog = usual_backlog
    held = tonight[_HELD_AT].dealer.played.round_id
    return tonight, Tasks(_HELD_AT, held, unread, day, _SHORT_AT, boxes)


class _History:
    def __init__(
        self, casino: Casino, clock: SimulatedClock, cables: Mapping[str, DirectCable]
    ) -> None:
        self._casino, self._clock, self._cables = casino, clock, cables
        self._manager = hired(casino, "Shift manager", Role.SUPERVISOR)
        self._auditor = hired(casino, "Revenue auditor", Role.AUDITOR)

    def play_evening(
        self, day: date, names: tuple[str, ...], seed: int, is_latest: bool
    ) -> list[DemoDealer]:
        """On the latest, one buy-in is keyed twice, and the last boxes are left uncounted."""

        def evening(table: DemoDealer, late_buy_in: int) -> Script[None]:
            dealer = table.dealer
            yield from self._open(table, self._at(day, _OPENING))
            yield from self._play_until(table, self._at(day, _NIGHT_SHIFT) - timedelta(minutes=20))
            if is_latest and table.table == _SHORT_AT:
                yield from table.sell_chips(_KEYED_TWICE, keyed_twice=True)
            if table.table == names[0]:
                yield from dealer.cashier.move(_FILL, rolling=False)
            yield from self._play_until(table, self._at(day, _NIGHT_SHIFT))
            yield from dealer.cashier.before_round(dealer.patrons.seated)  # which counts the tray
            yield from table.hand_over("Night")
            yield from table.sell_chips(late_buy_in)
            yield from self._play_until(table, self._at(day, _CLOSING))
            dealer.cashier.cage.counts_boxes = not is_latest
            yield from dealer.sign_out()

        self._clock.now = self._at(day, _OPENING)
        dealers = [DemoDealer(self._casino, name, self._cables[name], seed) for name in names]
        self._run(
            {d.table: evening(d, cash) for d, cash in zip(dealers, _LATE_BUY_INS, strict=False)}
        )
        return dealers

    def do_the_books(self, day: date, audited: bool) -> None:
        """Close the day's routine alerts and sign it off, on the next morning."""
        casino = self._casino
        self._clock.now = self._at(day + timedelta(days=1), time(10))
        found = still_open(casino, self._manager, EVERY_ALERT, None, 200)
        if routine := [each.id for each in found if each.kind is not AlertKind.BOX_VARIANCE]:
            alerts.close_many(casino, self._manager, routine, "Looked into")
        days.sign_off(casino, self._manager, day)
        if audited:
            self._clock.now += timedelta(hours=1)
            seen = audits.closing(casino, self._auditor, day).fingerprint
            audits.sign_audit(casino, self._auditor, day, seen, accept_missing=True)

    def play_tonight(self, now: datetime, seed: int) -> tuple[dict[str, DemoDealer], Card]:
        """It ends just before `now`, so that the real clock is no step back."""
        unread = []

        def so_far(table: DemoDealer) -> Script[None]:
            yield from self._open(table, now - timedelta(minutes=_TONIGHT[table.table]))
            yield from self._play_until(table, now - 5 * _LONGEST_ROUND)
            table.dealer.fault_rate = 0
            if table.table == _HELD_AT:
                yield from self._play_until(table, now - 2 * _LONGEST_ROUND)
                unread.append((yield from table.deal_an_unread_card()))
            else:
                yield from self._play_until(table, now - _LONGEST_ROUND)

        self._clock.now = now - timedelta(minutes=max(_TONIGHT.values()))
        dealers = {n: DemoDealer(self._casino, n, cable, seed) for n, cable in self._cables.items()}
        self._run({name: so_far(table) for name, table in dealers.items()})
        return dealers, unread[0]

    def _open(self, table: DemoDealer, at: datetime) -> Script[None]:
        yield (at - self._clock.now).total_seconds()
        table.dealer.cable.plug()
        yield from table.dealer.sign_in()

    def _play_until(self, table: DemoDealer, end: datetime) -> Script[None]:
        while self._clock.now < end:
            yield from table.play_round()

    def _run(self, scripts: Mapping[str, Script[None]]) -> None:
        shifts = [(self._cables[table], script) for table, script in scripts.items()]
        run_flat_out(self._casino, self._clock, shifts)

    def _at(self, day: date, hour: time) -> datetime:
        local = datetime.combine(day, hour, self._casino.installation.calendar.zone)
        return local.astimezone(self._clock.now.tzinfo)


def _in_notes(cash: int) -> dict[int, int]:
    """Mostly hundreds, as in a real box. Every simulated buy-in is a multiple of fifty."""
    hundred, fifty, twenty = _NOTES
    hundreds, rest = divmod(cash - 4 * fifty - 5 * twenty, hundred)
    return {hundred: hundreds, fifty: 4 + rest // fifty, twenty: 5}
