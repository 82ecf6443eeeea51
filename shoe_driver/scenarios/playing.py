"""Playing scenarios into a store, each at a table of its own, on a simulated clock."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from itertools import count
from pathlib import Path

from domain.application import staff
from domain.application.access import Actor
from domain.application.casino import Casino
from domain.application.installation.opening import open_simulated
from domain.application.installation.settings_file import SETTINGS_FILE, read_settings
from domain.clock import SimulatedClock, system_clock
from domain.errors import BadValue
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.raw_log import read_head
from domain.store.recorder import events_after
from domain.views.directory import names
from domain.views.rounds.record import RoundRecord
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import every_round
from shoe_driver.feed import open_casino
from shoe_driver.protocols import unattached
from shoe_driver.reader_file import load_protocol
from shoe_driver.receiver import Receiver
from shoe_driver.scenarios.dealer import ScriptedDealer, rules_in_force, seconds_for
from shoe_driver.scenarios.script import Scenario
from shoe_driver.scenarios.script_file import parse_scenario, staff_of
from shoe_driver.scenarios.seating import set_up_table
from shoe_driver.simulator.cable import DirectCable
from shoe_driver.simulator.simulation import run_flat_out


@dataclass(frozen=True, slots=True)
class Result:
    scenario: Scenario
    table: str
    records: list[RoundRecord]
    failures: list[str]  # each names the file and the round
    first_failed: int | None  # the number of that round


def play_text(text: str, protocol: str | None = None, data: Path | None = None) -> Result:
    """Play one script. Paths in it are taken from the working folder."""
    spoken = load_protocol(protocol) if protocol else None
    scenario = parse_scenario(text, protocol=spoken, currency=currency_of(data))
    (result,) = play([scenario], data)
    return result


def currency_of(data: Path | None) -> str:
    """That of a script which names none."""
    is_made = data is not None and (data / SETTINGS_FILE).exists()
    return str(read_settings(data)["currency"]) if data and is_made else "USD"


def play(
    scenarios: list[Scenario], data: Path | None = None, progress: Callable[[], None] = lambda: None
) -> Iterator[Result]:
    """Into the simulated installation `data`, or else into a scratch one for each currency."""
    currencies = list(dict.fromkeys(scenario.currency.code for scenario in scenarios))
    if data and len(currencies) > 1:
        raise BadValue(f"One installation cannot take {' and '.join(currencies)}.")
    for currency in currencies:
        these = [scenario for scenario in scenarios if scenario.currency.code == currency]
        yield from _play_together(these, data, progress)


def _play_together(
    scenarios: list[Scenario], data: Path | None, progress: Callable[[], None]
) -> Iterator[Result]:
    """Play is timed to end about now, unless the store's history leaves no room for that."""
    currency, people = scenarios[0].currency, staff_of(scenarios)
    seconds = sum(seconds_for(round_) for scenario in scenarios for round_ in scenario.rounds)
    clock = SimulatedClock(system_clock().replace(microsecond=0) - timedelta(seconds=seconds))
    with (
        tempfile.TemporaryDirectory(prefix="sabot-") as scratch,
        open_casino(open_simulated(data or Path(scratch), currency.code), clock) as casino,
    ):
        if casino.currency != currency:
            raise BadValue(f"{data} is in {casino.currency.code}, not {currency.code}.")
        with casino.store.read() as cache:
            for last in events_after(cache.sql, read_head(cache.sql).position - 1, 1):
                clock.now = max(clock.now, last.event.timestamp + timedelta(seconds=5))
            known = {name: cache.find(Staff, Staff.id_of(name)) for name in people}
        for name, found in known.items():
            if found and (found.name, found.role, found.enabled) != (name, people[name], True):
                raise BadValue(f"{data} has a user {found.name}, who cannot be a {people[name]}.")
        for name in (name for name, found in known.items() if not found):
            staff.add_user(casino, Actor.system(), name, people[name], password=None)
        for scenario in scenarios:
            yield _play(casino, clock, scenario, progress)


def _play(
    casino: Casino, clock: SimulatedClock, scenario: Scenario, progress: Callable[[], None]
) -> Result:
    with casino.store.query() as sql:
        taken = {name.casefold() for name in names(sql, Table)}
    table = next(f"S{number}" for number in count(1) if f"s{number}" not in taken)
    reader, first = unattached(scenario.protocol, scenario.codes), scenario.rounds[0]
    set_up_table(casino, table, reader, rules_in_force(first, bool(first.burn)), is_new=True)
    with closing(Receiver(casino, table, reader)) as receiver:
        # This process writes the journal itself, so a bet need not look for it on disk.
        casino.backlog = lambda _table, cursor: receiver.has_backlog(cursor)
        cable = DirectCable(casino, receiver)
        dealer = ScriptedDealer(casino, scenario, cable)
        run_flat_out(casino, clock, [(cable, dealer.play(progress))])
    with casino.store.query() as sql:
        records = list(every_round(sql, RoundFilter(table=table)))
    failures = [f"{scenario.name}, {round_.place}: {text}" for round_, text in dealer.failures]
    first_failed = dealer.failures[0][0].number if failures else None
    return Result(scenario, table, records, failures, first_failed)
