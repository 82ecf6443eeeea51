"""The casino behind `sabot demo`: a few days of history, then four tables in real time."""

import logging
import secrets
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from domain.application import alerts, staff, tables
from domain.application.access import Actor
from domain.application.alerts.queries import still_open
from domain.application.casino import Casino
from domain.application.installation import create_installation
from domain.application.reports import days
from domain.application.staff.badges import set_badge
from domain.application.tables.queries import settings_of
from domain.clock import SimulatedClock, system_clock
from domain.errors import SabotError, WrongMoment
from domain.game.cards import Card
from domain.language import _
from domain.model.alert import AlertKind
from domain.model.staff import Role
from domain.views.alerts import EVERY_ALERT
from shoe_driver.feed import open_casino
from shoe_driver.ports import make_reader, port_identity
from shoe_driver.receiver import Receiver
from shoe_driver.simulator import simulation
from shoe_driver.simulator.cable import DirectCable
from shoe_driver.simulator.dealer import Script, SimulatedDealer
from shoe_driver.simulator.faults import Fault, faults_of
from shoe_driver.simulator.outlets import Outlet, TcpOutlet
from webadmin.demo.members import import_demo_members, meet_members
from webadmin.demo.pits import arrange_pits

_RULES_OF_TABLES = ("standard", "no-commission", "ez", "all")  # the first is the visitor's
_UNKEYED = (3,)  # T3
_DAYS_OF_HISTORY = 3
_ROUNDS_A_DAY = 60
_ROUNDS_INTO_THE_SHOE = 24
_FAULT_RATE = 0.04
_WITH_CHEATS = simulation.Plan(rounds=90, tables=2, cheats=True)
_CHEATS_CAME = timedelta(minutes=80)  # ago. They leave before the last half hour is dealt.
_USERS: Mapping[Role, str] = {
    role: f"Visiting {role}" for role in Role if role not in (Role.ADMIN, Role.DEVICE)
}
_OWN_ALERTS = {
    AlertKind.LINK_DOWN: "The shoe was moved to another port",
    AlertKind.SUPERVISOR_ACCESS: "The account was made for the demo",
}
log = logging.getLogger(__name__)


class DemoCasino:
    """Is the `Demo` of the site. A real floor process reads its shoes through pyserial."""

    users: Mapping[Role, str] = _USERS

    def __init__(self, folder: Path, seed: int, rules: str = _RULES_OF_TABLES[0]) -> None:
        """`rules` are those of the visitor's table: a profile, or a file."""
        installation = create_installation(folder, simulated=True)
        for days_ago in range(_DAYS_OF_HISTORY, 0, -1):
            start = system_clock() - timedelta(days=days_ago)
            plan = simulation.Plan(_ROUNDS_A_DAY, len(_RULES_OF_TABLES), seed + days_ago)
            simulation.simulate(
                installation, replace(plan, start=start, fault_rate=_FAULT_RATE, unkeyed=_UNKEYED)
            )
        start = system_clock() - _CHEATS_CAME
        # With the seed of the present shoes, it would deal their cards, and so raise an alert.
        cheats = replace(_WITH_CHEATS, seed=seed + _DAYS_OF_HISTORY + 1, start=start)
        simulation.simulate(installation, cheats)
        self._stack = ExitStack()
        self.casino = self._stack.enter_context(open_casino(installation))
        self.supervisor_password = secrets.token_hex(4)
        # Everything up to the real floor's start happens on one clock, so that none steps back.
        self.casino.clock = clock = SimulatedClock(system_clock() - timedelta(minutes=30))
        for role, name in _USERS.items():
            password = self.supervisor_password if role is Role.SUPERVISOR else None
            staff.add_user(self.casino, Actor.system(), name, role, password)
        self.supervisor_badge = "7001", f"{secrets.randbelow(10_000):04}"
        set_badge(self.casino, Actor.system(), _USERS[Role.SUPERVISOR], *self.supervisor_badge)
        import_demo_members(self.casino)
        today = installation.calendar.day_of(clock())
        supervisor = Actor(_USERS[Role.SUPERVISOR], Role.SUPERVISOR)
        days.sign_off(self.casino, supervisor, today - timedelta(days=_DAYS_OF_HISTORY))
        visitors, *self._dealers = _deal_into_the_shoes(self.casino, clock, seed, rules)
        self.casino.clock = system_clock
        arrange_pits(self.casino, supervisor)
        meet_members([dealer.console for dealer in self._dealers], seed)
        self.table, self._shoe = visitors.table, visitors.shoe
        self._outlets = {d.table: self._attach(d) for d in (visitors, *self._dealers)}
        _close_own_alerts(self.casino, supervisor)
        self._displays: dict[str, str] = {}
        self._turn = threading.Lock()

    def _attach(self, dealer: SimulatedDealer) -> Outlet:
        dealer.cable = outlet = self._stack.enter_context(closing(TcpOutlet()))
        settings = settings_of(self.casino, Actor.system(), dealer.table)[1]
        settings = replace(settings, reader=make_reader(outlet.url, settings.reader.protocol))
        tables.change_table(self.casino, Actor.system(), dealer.table, settings, port_identity)
        return outlet

    def start_dealing(self, stop: threading.Event) -> None:
        for dealer in self._dealers:
            dealer.fault_rate = _FAULT_RATE
            playing = threading.Thread(target=self._play, args=(dealer, stop), name=dealer.table)
            playing.start()
            self._stack.callback(playing.join)
        self._stack.callback(stop.set)

    def wait_until_connected(self, seconds: float) -> bool:
        return all(outlet.wait_connected(seconds) for outlet in self._outlets.values())

    def _play(self, dealer: SimulatedDealer, stop: threading.Event) -> None:
        while not stop.wait(1):
            try:
                for pause in dealer.play_round():
                    if stop.wait(pause):
                        return
            except SabotError as error:  # a visitor may have taken the table, or stopped a round
                log.warning("The simulated dealer at %s has left: %s", dealer.table, error)
                return

    def close(self) -> None:
        self._stack.close()

    # The visitor's shoe

    def draw(self) -> None:
        self.draw_chosen(None)

    def draw_chosen(self, card: Card | None) -> None:
        outlet = self._outlets[self.table]
        with self._turn:
            if not outlet.connected:
                raise WrongMoment(_("The link is coming back. Draw again in a moment."))
            if card:
                self._shoe.put_next(card)
            data = self._shoe.draw()
            if self._shoe.unplugged:
                outlet.drain(1)
                outlet.unplug()
                outlet.plug()
            outlet.send(data)

    def shuffle(self) -> None:
        with self._turn:
            self._outlets[self.table].send(self._shoe.shuffle())

    def faults(self) -> Sequence[Fault]:
        return faults_of(self._shoe.protocol.name)

    def armed(self) -> Sequence[Fault]:
        return list(self._shoe.armed)

    def inject(self, fault: Fault) -> None:
        with self._turn:
            self._shoe.inject(fault)

    def display_secret(self, table: str) -> str:
        with self._turn:
            key = table.casefold()
            if key not in self._displays:
                self._displays[key] = staff.add_display_link(self.casino, Actor.system(), table)
            return self._displays[key]


def _deal_into_the_shoes(
    casino: Casino, clock: SimulatedClock, seed: int, visitors_rules: str
) -> list[SimulatedDealer]:
    """The last half hour, flat out, so that every table has roads to show at once."""
    dealers, shifts = [], []
    with ExitStack() as kept:
        for number, profile in enumerate((visitors_rules, *_RULES_OF_TABLES[1:]), start=1):
            plan = simulation.Plan(_ROUNDS_INTO_THE_SHOE, rules=profile, unkeyed=_UNKEYED)
            name, rules, reader = simulation.simulated_table(casino, plan, number)
            cable = DirectCable(casino, kept.enter_context(closing(Receiver(casino, name, reader))))
            dealers.append(simulation.dealer_at(casino, name, rules, reader, cable, seed))
            shifts.append((cable, _first_rounds(dealers[-1])))
        simulation.run_flat_out(casino, clock, shifts)
        for cable, _script in shifts:
            cable.unplug()
    return dealers


def _close_own_alerts(casino: Casino, supervisor: Actor) -> None:
    """Setting up the demo is no trouble, so it does not open all amber."""
    for alert in still_open(casino, supervisor, EVERY_ALERT, None, 200):
        if note := _OWN_ALERTS.get(alert.kind):
            alerts.close(casino, supervisor, alert.id, note)


def _first_rounds(dealer: SimulatedDealer) -> Script[None]:
    dealer.cable.plug()
    yield from dealer.sign_in()
    for _round in range(_ROUNDS_INTO_THE_SHOE):
        yield from dealer.play_round()
