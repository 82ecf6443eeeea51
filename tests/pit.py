"""A real installation with staff and one table, worked in a few words. Cards go in as bytes."""

import json
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count

from sqlalchemy import text

from domain.application import staff, tables
from domain.application.access import Actor
from domain.application.installation import create_installation
from domain.application.readings.intake import record_heartbeats
from domain.application.rounds import betting, dealing, rulings
from domain.clock import SimulatedClock
from domain.game.cards import Card
from domain.game.drawing import Place, next_place
from domain.game.outcome import Outcome
from domain.game.rules_file import parse_rules
from domain.model import readings
from domain.model.book import Spot
from domain.model.reader import Reader
from domain.model.round import Round
from domain.model.ruling import Action, Ruling
from domain.model.staff import Role, Staff
from domain.model.table import Settings
from domain.views.alerts import open_alerts
from domain.views.directory import get_by_id
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.round_view import round_view
from domain.views.rounds.search import every_round
from domain.views.tables.table_view import table_view
from shoe_driver.feed import open_casino
from shoe_driver.ports import port_identity
from shoe_driver.protocols import protocol_named
from shoe_driver.receiver import Receiver

PASSWORD = "a test password"
DEALER = Actor("dealer", Role.DEALER)
RELIEF = Actor("relief", Role.DEALER)
SUPERVISOR = Actor("supervisor", Role.SUPERVISOR)
MANAGER = Actor("manager", Role.SUPERVISOR)
AUDITOR = Actor("auditor", Role.AUDITOR)
ADMIN = Actor("admin", Role.ADMIN)
STAFF = (DEALER, RELIEF, SUPERVISOR, MANAGER, AUDITOR, ADMIN)


def faces(text):
    """`"KS 9H ? 2"`: a bare rank is a spade, and `?` is unread."""
    return [None if word == "?" else Card.parse(word.ljust(2, "S")) for word in text.split()]


def hand(text):
    """Cards in dealing order, placed by the rules."""
    layout = {}
    for face in faces(text):
        layout[next_place(layout)] = face
    return layout


class Pit:
    """Time stands still but for a few milliseconds a step. `rules` is TOML, or a profile's name.

    A `watched` receiver sees its port silent only while the pit waits, and so is blind otherwise.
    """

    def __init__(
        self, folder, protocol="angel", rules="standard", dealer=True, watched=False, **installation
    ):
        self.folder = folder
        self.clock = SimulatedClock(datetime(2026, 3, 1, 21, tzinfo=UTC))
        self.casino = open_casino(create_installation(folder, **installation), self.clock)
        with self.casino.store.write():
            for actor in STAFF:
                with self.casino.unchecked("system:test") as context:
                    context.tx.add(Staff.add(actor.name, actor.role, context.moment))
        self._add_table("T1", protocol, rules, dealer, watched)

    @classmethod
    def in_casino(cls, casino, table, protocol="angel", rules="standard", watched=False):
        """A new table, in an installation that has the staff already and a simulated clock."""
        pit = cls.__new__(cls)
        pit.folder, pit.clock, pit.casino = casino.installation.folder, casino.clock, casino
        pit._add_table(table, protocol, rules, True, watched)
        return pit

    def _add_table(self, table, protocol, rules, dealer, watched):
        self.table, self._watched = table, watched
        self.protocol = protocol_named(protocol)
        self.encoder = self.protocol.encoder({})
        self.reader = Reader("", protocol, self.protocol.line)
        self._keys = count(1)
        self._last_said = None
        own = parse_rules(rules) if "=" in rules else None
        settings = Settings(self.reader, own.name if own else rules)
        tables.add_table(self.casino, ADMIN, self.table, settings, port_identity, own)
        self.receiver = Receiver(self.casino, self.table, self.reader, watched=watched)
        self.receiver.up()
        self.send(b"")
        if dealer:
            dealing.sign_in(self.casino, DEALER, self.table)

    def close(self):
        self.receiver.close()
        self.casino.close()

    def give_password(self, *actors):
        """Hashing is slow, so staff have `PASSWORD` only once a test asks."""
        for actor in actors:
            staff.reset_password(self.casino, Actor.system(), actor.name, PASSWORD)

    def wait(self, seconds=0.01):
        """Time passes, with the floor alive."""
        self.clock.advance(seconds)
        if self._watched:
            self.receiver.saw_silence(self.receiver.now())
        record_heartbeats(self.casino, {self.table: self.receiver.heartbeat()})

    # The shoe

    def send(self, data, store=True):
        """With `store=False` the bytes wait in the journal."""
        self.clock.advance(0.01)
        if data:
            self.receiver.receive(data)
        if store:
            self.receiver.catch_up()
            self.wait()

    def say(self, *said, store=True):
        for reading in said:
            if reading == self._last_said:  # sooner, it would be one record sent twice
                self.clock.advance(0.2)
            self._last_said = reading
            self.send(self.encoder.encode(reading), store)

    def draw(self, text, store=True):
        """Cards in dealing order, from the start of a hand, with no result from the shoe."""
        if self.protocol.gives_places:
            self.say(*(readings.Drawn(*card) for card in hand(text).items()), store=store)
        else:
            self.say(*map(readings.Passed, faces(text)), store=store)

    def deal(self, text, store=True):
        """A whole hand."""
        self.draw(text, store)
        if self.protocol.gives_places:
            self.announce(text, store)

    def announce(self, text, store=True):
        outcome = Outcome.of(hand(text))
        result = readings.ShoeResult(outcome.winner, outcome.player.pair, outcome.banker.pair)
        self.say(result, store=store)

    def reconnect(self):
        self.receiver.down("the cable was pulled")
        self.receiver.up()
        self.send(b"")

    # The people

    def next_round(self, actor=DEALER):
        self.wait()
        return dealing.next_round(self.casino, actor, self.table)

    def ticket(self, actor=DEALER, key=None, round_id=None, approver=None):
        key = key or f"key-{next(self._keys)}"
        return betting.Ticket(actor, round_id or self.view.round.id, key, approver)

    def bet(self, seat, kind, stake, slot=1, **ticket):
        self.clock.advance(0.001)
        amount = self.casino.currency.parse(str(stake))
        betting.place(self.casino, self.ticket(**ticket), Spot(str(seat), kind, slot), amount)

    def play(self, cards, *bets):
        """A round from "next round" to its result. Each bet is (seat, kind, stake)."""
        round_id = self.next_round()
        for bet in bets:
            self.bet(*bet)
        self.deal(cards)
        return self.round(round_id)

    def ruling(self, action, cards=None, **more):
        """`cards` is a whole hand as text, or a dict such as `{"B1": "9H"}`."""
        if isinstance(cards, str):
            cards = hand(cards)
        elif cards:
            cards = {Place(place): faces(code)[0] for place, code in cards.items()}
        return replace(Ruling(Action(action), "Seen on video", cards or {}), **more)

    def rule(self, action, cards=None, round_id=None, asker=DEALER, approver=SUPERVISOR, **more):
        self.wait()
        seen = self.round(round_id) if round_id else self.view.round
        ruling = self.ruling(action, cards, **more)
        rulings.submit(self.casino, asker, seen.id, ruling, seen.revision, approver)
        return self.round(seen.id)

    # What they see

    @property
    def view(self):
        with self.casino.store.read() as cache:
            return table_view(cache, self.table, self.clock())

    def round(self, round_id):
        with self.casino.store.read() as cache:
            return round_view(get_by_id(cache, Round, round_id))

    @property
    def records(self):
        with self.casino.store.query() as sql:
            return list(every_round(sql, RoundFilter()))

    @property
    def alerts(self):
        with self.casino.store.query() as sql:
            return open_alerts(sql)

    def events(self, topic):
        with self.casino.store.query() as sql:
            rows = sql.execute(
                text("SELECT state FROM stored_events WHERE topic = :topic ORDER BY rowid"),
                {"topic": topic},
            )
        return [json.loads(bytes(state)) for (state,) in rows]
