"""The casino behind `sabot demo`: a few evenings of history, then its tables in real time."""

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
from domain.application.books import count_room
from domain.application.installation import create_installation
from domain.application.protection import analyst
from domain.application.staff.badges import set_badge
from domain.application.tables.queries import settings_of
from domain.clock import SimulatedClock, system_clock
from domain.errors import SabotError, WrongMoment
from domain.game.cards import Card
from domain.game.drawing import Place
from domain.language import _
from domain.model.alert import AlertKind
from domain.model.staff import Role
from domain.views.alerts import EVERY_ALERT
from shoe_driver.feed import open_casino
from shoe_driver.ports import make_reader, port_identity
from shoe_driver.simulator.dealer import SimulatedDealer
from shoe_driver.simulator.faults import Fault, faults_of
from shoe_driver.simulator.outlets import Outlet, TcpOutlet
from shoe_driver.simulator.simulation import hired
from webadmin.demo.dealers import FAULT_RATE, DemoDealer
from webadmin.demo.history import EVENINGS, play_history
from webadmin.demo.house import USUAL_RULES, VISITORS_TABLE, build_house, zone_of_evening
from webadmin.demo.members import import_demo_members, meet_members

_USERS: Mapping[Role, str] = {
    role: f"Visiting {role}" for role in Role if role not in (Role.ADMIN, Role.DEVICE)
}
_ANALYSIS_SECONDS = 20  # after which the page of findings says that it is behind
log = logging.getLogger(__name__)


class DemoCasino:
    """Implements `controls.Demo`. A real floor process reads its shoes through pyserial."""

    users: Mapping[Role, str] = _USERS
    table, watched_table = VISITORS_TABLE, "T2"

    def __init__(self, folder: Path, seed: int, rules: str = USUAL_RULES) -> None:
        """`rules` are those of the visitor's table: a profile, or a file."""
        now = system_clock()
        installation = create_installation(folder, timezone=zone_of_evening(now), simulated=True)
        # Everything up to the real floor's start happens on one clock, so that none steps back.
        clock = SimulatedClock(now - timedelta(days=len(EVENINGS), hours=4))
        self._stack = ExitStack()
        self.casino = self._stack.enter_context(open_casino(installation, clock))
        self.supervisor_password = secrets.token_hex(4)
        self.supervisor_badge = "7001", f"{secrets.randbelow(10_000):04}"
        self.second_cashier = "Second cashier", secrets.token_hex(4)
        self._add_visitors()
        build_house(self.casino, rules)
        import_demo_members(self.casino)
        dealers, self.tasks = play_history(self.casino, clock, now, seed)
        self.casino.clock = system_clock
        self._outlets = {name: self._attach(each.dealer) for name, each in dealers.items()}
        self._shoe = dealers.pop(self.table).dealer.shoe
        self._faulty_hand: Mapping[Place, Card] = {}
        self._dealers = list(dealers.values())
        meet_members([each.dealer.console for each in self._dealers], seed)
        self._close_own_alerts()
        self._displays: dict[str, str] = {}
        self._turn, self._analysed = threading.Lock(), threading.Event()

    def _add_visitors(self) -> None:
        casino, system = self.casino, Actor.system()
        for role, name in _USERS.items():
            password = self.supervisor_password if role is Role.SUPERVISOR else None
            staff.add_user(casino, system, name, role, password)
        set_badge(casino, system, _USERS[Role.SUPERVISOR], *self.supervisor_badge)
        staff.add_user(casino, system, self.second_cashier[0], Role.CASHIER, self.second_cashier[1])

    def _close_own_alerts(self) -> None:
        """Moving the shoes to their ports raised alerts, which a visitor should not have to see."""
        manager = self._dealers[0].dealer.crew.manager
        for alert in still_open(self.casino, manager, EVERY_ALERT, None, 200):
            if alert.kind is AlertKind.LINK_DOWN:
                alerts.close(self.casino, manager, alert.id, "The shoe was moved to another port")

    def _attach(self, dealer: SimulatedDealer) -> Outlet:
        dealer.cable = outlet = self._stack.enter_context(closing(TcpOutlet()))
        settings = settings_of(self.casino, Actor.system(), dealer.table)[1]
        settings = replace(settings, reader=make_reader(outlet.url, settings.reader.protocol))
        tables.change_table(self.casino, Actor.system(), dealer.table, settings, port_identity)
        return outlet

    def start_dealing(self, stop: threading.Event) -> None:
        for dealer in self._dealers:
            dealer.dealer.fault_rate = FAULT_RATE
            playing = threading.Thread(target=self._play, args=(dealer, stop), name=dealer.table)
            playing.start()
            self._stack.callback(playing.join)
        self._stack.callback(stop.set)

    def keep_watch(self, stop: threading.Event) -> None:
        """The site opens meanwhile, since only surveillance has to wait for the findings."""
        try:
            analyst.Analyst(self.casino).catch_up()
        finally:
            self._analysed.set()
        analyst.keep_watch(self.casino, stop)

    def wait_for_findings(self) -> None:
        self._analysed.wait(_ANALYSIS_SECONDS)

    def wait_until_connected(self, seconds: float) -> bool:
        return all(outlet.wait_connected(seconds) for outlet in self._outlets.values())

    def _play(self, dealer: DemoDealer, stop: threading.Event) -> None:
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

    def count_boxes(self) -> None:
        casino = self.casino
        clerk, witness = (hired(casino, n, Role.CASHIER) for n in ("Count clerk", "Cage cashier"))
        for box in self.tasks.boxes:
            if not count_room.label(casino, clerk, box.table, box.box).counts:
                count_room.count_boxes(casino, clerk, [box], witness)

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
            if self._shoe.hand.faults:
                self._faulty_hand = dict(self._shoe.layout)
            if self._shoe.unplugged:
                outlet.drain(1)
                outlet.unplug()
                outlet.plug()
            outlet.send(data)

    def faulty_hand(self) -> Mapping[Place, Card]:
        return self._faulty_hand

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
