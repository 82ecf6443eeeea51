"""A casino played flat out on a simulated clock, through the journal, decoder, feed and store."""

import heapq
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from domain.application import staff, tables
from domain.application.access import Actor
from domain.application.casino import Casino
from domain.application.tables import profiles
from domain.clock import SimulatedClock, system_clock
from domain.errors import BadValue
from domain.game.rules import Rules
from domain.game.rules_file import parse_rules
from domain.game.stored_rules import stored_rules
from domain.model.reader import Reader
from domain.model.staff import Role, Staff
from domain.model.table import Settings, Table
from domain.store.installation import Installation
from domain.store.raw_log import read_head
from domain.store.recorder import events_after
from shoe_driver.feed import open_casino
from shoe_driver.ports import port_identity
from shoe_driver.protocols import PROTOCOLS, protocol_of, unattached
from shoe_driver.reader_file import load_protocol
from shoe_driver.receiver import Receiver
from shoe_driver.simulator import pit_boss
from shoe_driver.simulator.cable import Cable, DirectCable
from shoe_driver.simulator.cage import keep_books
from shoe_driver.simulator.dealer import Crew, Script, SimulatedDealer
from shoe_driver.simulator.shoe import EmulatedShoe

STEPS_PER_COMMIT = 1000
_SECONDS_A_ROUND = 36  # a little over the average, so that a run ends before the present
_SECONDS_A_FAULT = 25
_SECONDS_OF_REGULARS, _SECONDS_OF_CHEATS = 4, 8
_HEARTBEAT_EVERY = timedelta(seconds=2)

_AfterRound = Callable[[str], Script[None]]


@dataclass(frozen=True, slots=True)
class Plan:
    rounds: int
    tables: int = 1
    seed: int = 0
    rules: str = "standard"  # a profile's name, or a file
    protocol: str | None = None  # a name or a file; None: the tables take turns
    start: datetime | None = None  # None: so that the run ends about now
    fault_rate: float = 0  # the share of rounds in which something goes wrong
    cheats: bool = False  # regulars take the seats, some of them cheats
    unkeyed: Collection[int] = ()  # the numbers of the tables where bets are not keyed
    pits: int = 0  # among which the tables are shared, each with a supervisor at work


def simulate(
    installation: Installation, plan: Plan, progress: Callable[[int], None] = lambda _: None
) -> datetime:
    """Returns the simulated time at which the run began."""
    clock = SimulatedClock(plan.start or _start_for(plan))
    with ExitStack() as stack:
        casino = stack.enter_context(open_casino(installation, clock))
        with casino.store.query() as sql:
            stored = read_head(sql).position
            for last in events_after(sql, stored - 1, 1):  # history is only added to
                clock.now = max(clock.now, last.event.timestamp + timedelta(minutes=1))
        casino.random_bytes = Random(f"{plan.seed} ids {stored}").randbytes
        began, played = clock(), _Counter(progress)
        shifts = []
        receivers: dict[str, Receiver] = {}
        # This process writes the journals itself, so a bet need not look for them on disk.
        casino.backlog = lambda table, cursor: receivers[table.name].has_backlog(cursor)
        if plan.pits:
            pit_boss.import_member_list(casino)
        for number in range(1, plan.tables + 1):
            name, rules, reader = simulated_table(casino, plan, number)
            receivers[name] = stack.enter_context(closing(Receiver(casino, name, reader)))
            cable = DirectCable(casino, receivers[name])
            dealer = dealer_at(casino, name, rules, reader, cable, plan.seed, plan.fault_rate)
            share = plan.rounds // plan.tables + (number <= plan.rounds % plan.tables)
            after = [_seat_regulars(dealer, plan, number)] if plan.cheats else []
            if plan.pits:
                rng = Random(f"{plan.seed} {name} pit")
                after.append(pit_boss.PitBoss(dealer.console, rng).after)
            shifts.append((cable, _shift(dealer, share, played, after)))
        run_flat_out(casino, clock, shifts)
    return began


def dealer_at(
    casino: Casino,
    table: str,
    rules: Rules,
    reader: Reader,
    cable: Cable,
    seed: int,
    fault_rate: float = 0,
    crew: Crew | None = None,
) -> SimulatedDealer:
    """Cards and people have separate sources of chance, so neither disturbs the other."""
    crew = crew or Crew(
        hired(casino, f"Dealer {table}", Role.DEALER),
        hired(casino, "Pit supervisor", Role.SUPERVISOR),
        hired(casino, "Shift manager", Role.SUPERVISOR),
        (hired(casino, "Cage cashier", Role.CASHIER), hired(casino, "Count clerk", Role.CASHIER)),
    )
    keep_books(casino)
    cards, people = (Random(f"{seed} {table} {what}") for what in ("cards", "people"))
    faces_late = table[-1] in "02468"  # both ways of sending faces are in use
    shoe = EmulatedShoe(protocol_of(reader), rules, cards, faces_late=faces_late)
    dealer = SimulatedDealer(casino, table, rules, crew, shoe, cable, people, fault_rate)
    with casino.store.read() as cache:
        dealer.keys_bets = cache.get(Table, Table.id_of(table)).settings.keyed
    return dealer


def _start_for(plan: Plan) -> datetime:
    seconds = _SECONDS_A_ROUND + plan.fault_rate * _SECONDS_A_FAULT
    if plan.cheats:  # there are more bets to take
        seconds += _SECONDS_OF_REGULARS + _SECONDS_OF_CHEATS / min(plan.tables, 5)
    length = timedelta(seconds=seconds * (plan.rounds // plan.tables + 1), minutes=5)
    return system_clock().replace(microsecond=0) - length


class _Counter:
    def __init__(self, progress: Callable[[int], None]) -> None:
        self._progress = progress
        self._count = 0

    def add_one(self) -> None:
        self._count += 1
        self._progress(self._count)


def _seat_regulars(dealer: SimulatedDealer, plan: Plan, number: int) -> _AfterRound:
    # These load NumPy, which a plain simulation does without.
    from shoe_driver.simulator.misdeeds import Misdeeds
    from shoe_driver.simulator.regulars import Regulars, cast_of

    rng, rules = Random(f"{plan.seed} {dealer.table} regulars"), dealer.rules
    cast = cast_of(number, plan.tables, rules)
    dealer.patrons = regulars = Regulars(rng, rules, dealer.casino.currency, dealer.shoe, cast)
    return Misdeeds(dealer.console, dealer.cashier, regulars, rng).after


def _shift(
    dealer: SimulatedDealer, rounds: int, played: _Counter, after: Sequence[_AfterRound] = ()
) -> Script[None]:
    dealer.cable.plug()
    yield from dealer.sign_in()
    for _ in range(rounds):
        round_id = yield from dealer.play_round()
        for deed in after:
            yield from deed(round_id)
        played.add_one()
    yield from dealer.sign_out()


def run_flat_out(
    casino: Casino, clock: SimulatedClock, shifts: list[tuple[DirectCable, Script[None]]]
) -> None:
    due = [(clock.now, index) for index in range(len(shifts))]
    beaten = [clock.now - _HEARTBEAT_EVERY] * len(shifts)
    while due:
        with casino.store.write():
            for _ in range(STEPS_PER_COMMIT):
                if not due:
                    break
                clock.now, index = heapq.heappop(due)
                cable, script = shifts[index]
                if clock.now - beaten[index] >= _HEARTBEAT_EVERY:
                    cable.heartbeat()
                    beaten[index] = clock.now
                pause = next(script, None)
                if pause is not None:
                    heapq.heappush(due, (clock.now + timedelta(seconds=pause), index))


def simulated_table(casino: Casino, plan: Plan, number: int) -> tuple[str, Rules, Reader]:
    name, system = f"T{number}", Actor.system()
    profile, own_rules = tables.profile_or_file(casino, plan.rules)
    protocol = plan.protocol or list(PROTOCOLS)[(number - 1) % len(PROTOCOLS)]
    pit = ""
    if plan.pits:
        pit = f"Pit {(number - 1) * plan.pits // plan.tables + 1}"
        usual = own_rules or parse_rules(profiles.text(casino, system, profile))
        if (rules := pit_boss.with_presets(usual)) is not usual:
            profile, own_rules = rules.name, rules
    keyed = number not in plan.unkeyed
    settings = Settings(unattached(load_protocol(protocol)), profile, keyed=keyed, pit=pit)
    with casino.store.read() as cache:
        table = cache.find(Table, Table.id_of(name))
        earlier = table.settings if table else None
    if earlier is None:
        tables.add_table(casino, system, name, settings, port_identity, own_rules)
    elif earlier.reader.port:
        raise BadValue(f"Table {name} has a reader attached. Simulate into another folder.")
    else:
        tables.change_table(casino, system, name, settings, port_identity, own_rules)
    with casino.store.read() as cache:
        return name, stored_rules(cache.get(Table, Table.id_of(name)).rules.now), settings.reader


def hired(casino: Casino, name: str, role: Role) -> Actor:
    """Simulated staff have no password, so nobody can sign in as them."""
    with casino.store.read() as cache:
        known = cache.find(Staff, Staff.id_of(name)) is not None
    if not known:
        staff.add_user(casino, Actor.system(), name, role, password=None)
    return Actor(name, role)
