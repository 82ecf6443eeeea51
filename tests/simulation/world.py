"""A seeded casino on an unreliable host, which keeps the truth for the auditor."""

import heapq
import json
import sys
import traceback
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random
from uuid import UUID

from domain.application.installation import create_installation
from domain.application.verification import verify_deeply, verify_log
from domain.clock import SimulatedClock
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import every_round
from shoe_driver.simulator.faults import Fault, hidden_faults
from shoe_driver.simulator.mistakes import Mistake
from shoe_driver.simulator.simulation import Plan, dealer_at, simulated_table
from tests.simulation.auditor import Books, TrueRound, TrueShoe, audit
from tests.simulation.machine import Machine

# Tables take the three protocols in turn, so twelve of them pair each house with each protocol.
HOUSES = (
    'name = "everything"\nextends = "all"',
    'name = "squeeze"\nextends = "standard"\nreveal = "when_turned"\ncommission_taken = "marked"',
    'name = "burns"\nextends = "ez"\nextra_card = "burn"\ncut_card = "stop"\nburn = 3',
    'name = "mean"\nextends = "no-commission"\nrounding = "down"\nmax_gap = 2000\nburn = "none"',
)
TABLES = 12
_LOSES_CARDS = {Fault.LOST_FRAME, Fault.LOST_HAND, Fault.NINE_LOST_FRAMES, Fault.GARBLED_CARD}


@dataclass
class Run:
    seed: int
    shoes: list
    books: Books
    log_faults: list
    mishaps: Counter

    @property
    def rounds(self):
        return [truth for shoe in self.shoes for truth in shoe.rounds]

    @property
    def complaints(self):
        return [*map(str, self.log_faults), *audit(self.shoes, self.books)]

    def events(self, topic):
        return [f for events in self.books.events.values() for t, f in events if t == topic]


def run(folder, seed, rounds, fault_rate):
    """A table that gets stuck is a complaint, which names the seed. The others play on."""
    installation = create_installation(folder / "casino", simulated=True)
    clock = SimulatedClock(datetime(2026, 3, 1, 21, tzinfo=UTC))
    with closing(Machine(installation, clock, Random(f"{seed} machine"))) as machine:
        tables = [_Table(machine, folder, seed, n, fault_rate) for n in range(1, TABLES + 1)]
        machine.run_floor()
        machine.rate = fault_rate
        shares = [rounds // TABLES + (index < rounds % TABLES) for index in range(TABLES)]
        scripts = [table.shift(share) for table, share in zip(tables, shares, strict=True)]
        due = [(clock.now, index) for index in range(TABLES)]
        stuck = []
        while due:
            clock.now, index = heapq.heappop(due)
            try:
                tables[index].before_step()
                pause = next(scripts[index], None)
            except Exception as error:  # noqa: BLE001 - it becomes a complaint
                played = tables[index].dealer.played
                error.add_note(f"Seed {seed}, {rounds} rounds, faults {fault_rate}.")
                error.add_note(f"At {tables[index].name}: {played}")
                stuck.append("".join(traceback.format_exception(error)))
                print(stuck[-1], file=sys.stderr)
                continue
            if pause is not None:
                heapq.heappush(due, (clock.now + timedelta(seconds=pause), index))
    finding = verify_deeply(installation, verify_log(installation), lambda _: None)
    shoes = [shoe for table in tables for shoe in table.shoes]
    return Run(seed, shoes, _books(installation), [*stuck, *finding.faults], machine.mishaps)


def _books(installation):
    events = defaultdict(list)
    with closing(installation.database.connect()) as sql:
        records = {record["id"]: record for record in every_round(sql, RoundFilter())}
        for identity, topic, state in sql.execute(
            "SELECT originator_id, topic, state FROM stored_events"
            " WHERE topic LIKE 'Round.%' OR topic LIKE 'Shoe.%' ORDER BY rowid"
        ):
            fields = json.loads(bytes(state))
            fields.pop("rules", None)
            events[str(UUID(identity))].append((topic, fields))
    return Books(records, dict(events))


class _Table:
    """One dealer's shift. It is also the cable, so it knows which cards nobody heard."""

    def __init__(self, machine, folder, seed, number, fault_rate):
        self._machine = machine
        house = folder / f"house-{number}.toml"
        house.write_text(HOUSES[(number - 1) % len(HOUSES)], encoding="utf-8")
        self.name, rules, reader = simulated_table(machine.web, Plan(0, rules=str(house)), number)
        machine.readers[self.name] = reader
        self.dealer = dealer_at(machine.web, self.name, rules, reader, self, seed, fault_rate)
        self.shoes = []
        self._dealt = None
        self._in_flight = None
        self._unheard_in_round = False

    def shift(self, rounds):
        yield from self.dealer.sign_in()
        for _ in range(rounds):
            self._unheard_in_round = False
            yield from self.dealer.play_round()
            self.shoes[-1].rounds.append(self._truth())
        yield from self.dealer.sign_out()

    def before_step(self):
        self._machine.step()
        self.dealer.console.casino = self._machine.web
        if self._in_flight and self._machine.clock() > self._in_flight[0] + timedelta(seconds=0.9):
            (at, data), self._in_flight = self._in_flight, None
            if line := self._machine.lines.get(self.name):
                line.journal.append("data", at, data)
            else:
                self._unheard_in_round = True

    def send(self, data):
        machine, cards = self._machine, self._cards_just_drawn()
        line = machine.lines.get(self.name)
        if line and data and self._races_a_bet():
            if machine.happens("bet stored before its card was journalled", 0.5 / machine.rate):
                self._in_flight = machine.clock(), data
                return
            machine.mishaps["bet while its card was in the journal"] += 1
            machine.stall(2)
        if line and data:
            line.receive(data)
            if machine.happens("journal record torn", 0.004):
                machine.tear_last_record(self.name)
        if self.name not in machine.lines:
            self.shoes[-1].unheard += cards
            self._unheard_in_round = True
        machine.run_floor()

    def unplug(self):
        self._machine.unplugged.add(self.name)
        if line := self._machine.lines.get(self.name):
            line.down("the device was unplugged")

    def plug(self):
        self._machine.unplugged.remove(self.name)
        if line := self._machine.lines.get(self.name):
            line.up()

    def _races_a_bet(self):
        played = self.dealer.played
        first_card = len(played.hand.layout) == 1 and not self.dealer.shoe.unplugged
        return played.mistake is Mistake.LATE_BET and first_card

    def _cards_just_drawn(self):
        dealt = self.dealer.shoe.dealt
        if dealt is not self._dealt:
            self._dealt = dealt
            self.shoes.append(TrueShoe())
        known = self.shoes[-1].cards
        fresh = [each.card.code for each in dealt[len(known) :]]
        known += fresh
        return fresh

    def _truth(self):
        played, shoe = self.dealer.played, self.dealer.shoe
        hand, faults = played.hand, set(played.hand.faults)
        unheard = self._unheard_in_round or faults & _LOSES_CARDS
        return TrueRound(
            id=played.round_id,
            cards=[card.code for card in hand.layout.values()],
            extra=hand.extra and hand.extra.code,
            chips=dict(played.chips),
            entered=dict(played.entered),
            trouble=[str(what) for what in (*hand.faults, played.mistake) if what]
            + ["outage"] * self._unheard_in_round,
            hidden=bool(faults & set(hidden_faults(shoe.protocol.name))),
            unseen_late_bet=dict([played.late]) if played.late and unheard else {},
            rounding=self.dealer.rules.rounding,
        )
