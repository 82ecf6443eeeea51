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

from domain.application.access import Actor
from domain.application.books import reports
from domain.application.installation import create_installation
from domain.audit.verification import verify_deeply, verify_log
from domain.clock import SimulatedClock
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import every_round
from shoe_driver.feed import open_casino
from shoe_driver.simulator.faults import Fault, hidden_faults
from shoe_driver.simulator.mistakes import Mistake
from shoe_driver.simulator.simulation import Plan, dealer_at, simulated_table
from tests.simulation.accountant import check_books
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
MOST_STEPS_A_ROUND = 1000
STALL, LATE_JOURNAL, DOUBLED = "stall with unread bytes", "late journal", "doubled record"
_LOSES_CARDS = {Fault.LOST_FRAME, Fault.LOST_HAND, Fault.NINE_LOST_FRAMES, Fault.GARBLED_CARD}


@dataclass
class Run:
    seed: int
    shoes: list
    books: Books
    log_faults: list  # with what the accountant finds
    mishaps: Counter

    @property
    def rounds(self):
        return [truth for shoe in self.shoes for truth in shoe.rounds]

    @property
    def complaints(self):
        return [*map(str, self.log_faults), *audit(self.shoes, self.books)]

    def events(self, topic):
        return [f for events in self.books.events.values() for t, f in events if t == topic]


def run(folder, seed, rounds, fault_rate, weights=()):
    """A table that gets stuck is a complaint, which names the seed. The others play on.

    `weights` makes some of the host's troubles, by name, more or less likely than usual.
    """
    installation = create_installation(folder / "casino", simulated=True)
    clock = SimulatedClock(datetime(2026, 3, 1, 21, tzinfo=UTC))
    with closing(Machine(installation, clock, Random(f"{seed} machine"), dict(weights))) as machine:
        tables = [_Table(machine, folder, seed, n, fault_rate) for n in range(1, TABLES + 1)]
        machine.run_floor()
        machine.rate = fault_rate
        shares = [rounds // TABLES + (index < rounds % TABLES) for index in range(TABLES)]
        scripts = [table.shift(share) for table, share in zip(tables, shares, strict=True)]
        due = [(clock.now, index) for index in range(TABLES)]
        stuck = []
        while due:
            now, index = heapq.heappop(due)
            clock.now = now + clock.stepped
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
                heapq.heappush(due, (now + timedelta(seconds=pause), index))
    finding = verify_deeply(installation, verify_log(installation), lambda _: None)
    shoes = [shoe for table in tables for shoe in table.shoes]
    faults = [*(stuck or check_books(**accounts_of(installation))), *finding.faults]
    return Run(seed, shoes, _books(installation), faults, machine.mishaps)


def accounts_of(installation):
    """What the accountant is given."""
    with open_casino(installation) as casino, closing(installation.database.connect()) as sql:
        rows = sql.execute("SELECT originator_id, topic, state FROM stored_events ORDER BY rowid")
        log = [(identity, topic, json.loads(bytes(state))) for identity, topic, state in rows]
        sheets = {
            of: reports.sheet(casino, Actor.system(), of, {})
            for of in ("master", "journal", "rolling")
        }
    return {"log": log} | {of: sheet.records() for of, sheet in sheets.items()}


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
        self._host_trouble = []  # in this round
        self._steps = 0  # likewise
        self._wakes_at = None
        self._unread_cards = []
        self._last_faults = set()

    def shift(self, rounds):
        yield from self.dealer.sign_in()
        for _ in range(rounds):
            self._unheard_in_round, self._host_trouble, self._steps = False, [], 0
            yield from self.dealer.play_round()
            yield from self._let_the_floor_catch_up()
            self.shoes[-1].rounds.append(self._truth())
        yield from self.dealer.sign_out()

    def _let_the_floor_catch_up(self):
        if self._host_trouble:
            self._wake_link()
            self._machine.cut_off.discard(self.name)
            yield 1

    def _wake_link(self):
        if self._unread_cards and self.name not in self._machine.unread:  # the floor was killed
            self.shoes[-1].unheard += self._unread_cards
            self._unheard_in_round = True
        self._wakes_at, self._unread_cards = None, []
        self._machine.wake_link(self.name)

    def before_step(self):
        machine, self._steps = self._machine, self._steps + 1
        assert self._steps < MOST_STEPS_A_ROUND, "The round does not end."
        machine.step()
        self.dealer.console.casino = machine.web
        if self._wakes_at and machine.now > self._wakes_at:
            self._wake_link()
            machine.run_floor()
        if self._in_flight and machine.now > self._in_flight[0] + timedelta(seconds=0.9):
            (_, read, data), self._in_flight = self._in_flight, None
            machine.in_flight.remove(self.name)
            if receiver := machine.receivers.get(self.name):
                receiver.journal.append("data", read.wall, data, skew=read.skew)
            else:
                self._unheard_in_round = True

    def send(self, data):
        machine, cards = self._machine, self._cards_just_drawn()
        receiver = machine.receivers.get(self.name)
        if receiver and data and self._is_plain_hand():
            data = self._troubled(data)
        if self.name in machine.unread:
            machine.unread[self.name] += data
            self._unread_cards += cards
            return
        if receiver and data and self._races_a_bet() and not self._host_trouble:
            if machine.happens("bet stored before its card was journalled", 0.5 / machine.rate):
                machine.look(self.name)
                machine.in_flight.add(self.name)
                self._in_flight = machine.now, receiver.now(), data
                return
            machine.mishaps["bet while its card was in the journal"] += 1
            machine.stall(2)
        if receiver and data:
            machine.look(self.name)
            receiver.receive(data)
            if machine.happens("journal record torn", 0.008):
                machine.tear_last_record(self.name)
        if self.name not in machine.receivers:
            self.shoes[-1].unheard += cards
            self._unheard_in_round = True
        machine.run_floor()

    def _is_plain_hand(self):
        """A card of a hand with which nothing else is wrong, but for a late bet."""
        played, shoe = self.dealer.played, self.dealer.shoe
        is_hand = played.hand is shoe.hand and shoe.dealt and shoe.dealt[-1].use == "hand"
        is_faulty = played.hand.faults or shoe.armed or self._host_trouble
        return is_hand and not is_faulty and played.mistake in (None, Mistake.LATE_BET)

    def _troubled(self, data):
        machine, name = self._machine, self.name
        likelihood = 0.3 / machine.rate if self._races_a_bet() else 0.02
        if machine.happens(STALL, likelihood):
            self._host_trouble.append(STALL)
            machine.stall_link(name)
            self._wakes_at = machine.now + timedelta(seconds=machine.rng.choice((1, 2, 8, 600)))
        elif not self._races_a_bet() and machine.happens(LATE_JOURNAL, 0.02):
            self._host_trouble.append(LATE_JOURNAL)
            machine.cut_off.add(name)
        elif not self.dealer.shoe.protocol.gives_places and machine.happens(DOUBLED, 0.03):
            self._host_trouble.append(DOUBLED)
            return data + data
        return data

    def unplug(self):
        self._machine.look(self.name)
        self._machine.unplugged.add(self.name)
        if receiver := self._machine.receivers.get(self.name):
            receiver.down("the device was unplugged")

    def plug(self):
        self._machine.unplugged.remove(self.name)
        if receiver := self._machine.receivers.get(self.name):
            receiver.up()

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
        # Nine frames are more than a hand has, so their loss runs on into the next hand.
        runs_on = Fault.NINE_LOST_FRAMES in self._last_faults
        self._last_faults = faults
        # A floor that comes back to a round without bets has nothing to hold it for.
        unheard = (
            (self._unheard_in_round and not played.entered) or faults & _LOSES_CARDS or runs_on
        )
        return TrueRound(
            id=played.round_id,
            cards=[card.code for card in hand.layout.values()],
            extra=hand.extra and hand.extra.code,
            chips=dict(played.chips),
            entered=dict(played.entered),
            trouble=[str(what) for what in (*hand.faults, played.mistake) if what]
            + ["outage"] * self._unheard_in_round
            + self._host_trouble,
            hidden=bool(faults & set(hidden_faults(shoe.protocol.name))),
            unseen_late_bet=dict([played.late]) if played.late and unheard else {},
            rounding=self.dealer.rules.rounding,
        )
