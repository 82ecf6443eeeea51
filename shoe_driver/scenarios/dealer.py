"""A dealer and a supervisor who do just what a script says, through the console's use cases."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from itertools import count
from uuid import UUID

from domain.application.access import Actor
from domain.application.casino import Casino
from domain.application.money import debts
from domain.application.rounds import betting, dealing, rulings
from domain.application.rounds.play import Play
from domain.errors import LateBet, OutsideLimits, SabotError, StoreUnavailable, WrongMoment
from domain.game.drawing import Place
from domain.game.rules import Rules
from domain.model.round import Round
from domain.model.round_state import Status
from domain.model.ruling import Action, Ruling
from domain.model.staff import Role
from shoe_driver.protocols import unattached
from shoe_driver.scenarios.expectations import unmet
from shoe_driver.scenarios.script import Expected, Incident, Scenario, ScriptedRound, ScriptedRuling
from shoe_driver.scenarios.script_file import SUPERVISOR
from shoe_driver.scenarios.scripted_shoe import Draw, ScriptedShoe
from shoe_driver.scenarios.seating import Seating, set_up_table
from shoe_driver.simulator.cable import DirectCable
from shoe_driver.simulator.console import Script
from shoe_driver.simulator.mistakes import Bet, Mistake

# In seconds. A pause is long enough for a heartbeat, which vouches for the bets before it.
_PAUSE, _A_CARD, _BETTING_SECONDS, _PAYING_SECONDS = 2, 1.5, 10, 8
_NEAR_MIDNIGHT = timedelta(minutes=10)  # of the gaming day: longer than any round
_SUPERVISOR = Actor(SUPERVISOR, Role.SUPERVISOR)


def seconds_for(round_: ScriptedRound) -> float:
    """No less than it takes."""
    pauses = 1 + 2 * round_.new_shoe + 5 * (len(round_.hand.faults) + len(round_.rulings))
    cards = len(round_.burn) + len(round_.hand.layout)
    return _PAUSE * pauses + _A_CARD * cards + _BETTING_SECONDS + _PAYING_SECONDS


def rules_in_force(round_: ScriptedRound, burns: bool) -> Rules:
    """A shoe with no scripted burn is dealt under rules that ask for none."""
    rules = round_.rules
    return (
        rules if burns or not rules.burn else replace(rules, name=f"{rules.name} no burn", burn=0)
    )


class ScriptedDealer:
    def __init__(self, casino: Casino, scenario: Scenario, cable: DirectCable) -> None:
        self.failures: list[tuple[ScriptedRound, str]] = []
        self.round_ids: list[str] = []
        self._casino, self._scenario, self._cable = casino, scenario, cable
        self._table = cable.receiver.table
        self._shoe = ScriptedShoe(scenario.protocol, scenario.codes, scenario.faces_late)
        self._seating = Seating(casino, self._table)
        self._round = first = scenario.rounds[0]
        self._dealer = Actor("", Role.DEALER)
        self._rules, self._burns = first.rules, bool(first.burn)
        self._keys = count(1)

    def play(self, progress: Callable[[], None]) -> Script[None]:
        """A step that Sabot refuses ends the script, since its later rounds count on that step."""
        self._cable.plug()
        self._cable.send(self._shoe.power_on())
        try:
            for round_ in self._scenario.rounds:
                self._round = round_
                yield from self._play(round_)
                progress()
        except StoreUnavailable:
            raise
        except SabotError as refusal:
            self._fail(f"play stopped: {refusal}{self._holds()}")
        with suppress(WrongMoment):  # the script may end in mid-round
            self._seating.clear(self._dealer, lambda _chair, _member: True)
            dealing.sign_out(self._casino, self._dealer, self._table)

    def _play(self, round_: ScriptedRound) -> Script[None]:
        yield from self._prepare(round_)
        faults = round_.hand.faults
        if by_hand := Mistake.READER_OUT_OF_ORDER in faults:
            yield from self._set_manual_entry(True, "The reader is out of order")
        if Mistake.NO_NEXT_ROUND in faults:
            yield from self._deal_unannounced(round_)
        else:
            yield from self._take_bets(round_)
            yield from self._deal(round_)
        yield from self._finish(round_)
        if by_hand:
            yield from self._set_manual_entry(False, "The reader works again")
        self._expect(round_.number, round_.expect, "")
        yield _PAYING_SECONDS

    def _prepare(self, round_: ScriptedRound) -> Script[None]:
        now, calendar = self._casino.clock(), self._casino.installation.calendar
        # A round that stood empty into a new day would give way to another, and skip a number.
        if (left := calendar.span(calendar.day_of(now))[1] - now) < _NEAR_MIDNIGHT:
            yield left.total_seconds()
        self._hand_over_to(round_.dealer)
        burns = bool(round_.burn) if round_.new_shoe else self._burns
        if round_.rules is not self._rules or burns != self._burns:
            self._rules, self._burns = round_.rules, burns
            self._seating.clear(self._dealer, lambda chair, _: chair.seat not in self._rules.seats)
            reader = unattached(self._scenario.protocol, self._scenario.codes)
            set_up_table(self._casino, self._table, reader, rules_in_force(round_, burns), False)
            yield _PAUSE
        if round_.new_shoe:
            self._seating.collect_commission(self._dealer)
            batch = f"{self._table}-{round_.number}"
            dealing.new_shoe(self._casino, self._dealer, self._table, batch)
            for draw in self._shoe.burn(round_.burn):
                yield from self._send(draw)
            yield _PAUSE
        self._seating.arrange(self._dealer, round_.bets.members)

    def _hand_over_to(self, name: str) -> None:
        if name != self._dealer.name:
            self._dealer = Actor(name, Role.DEALER)
            dealing.sign_in(self._casino, self._dealer, self._table)

    def _take_bets(self, round_: ScriptedRound) -> Script[None]:
        self.round_ids.append(dealing.next_round(self._casino, self._dealer, self._table))
        yield _PAUSE
        for bet in round_.bets.entered:
            self._place(bet, _SUPERVISOR)
        for bet in round_.bets.not_approved:
            self._try(bet, OutsideLimits, "outside the limits")
        yield _BETTING_SECONDS
        # Otherwise it is the first card that ends the betting.
        if not round_.bets.late or Mistake.READER_OUT_OF_ORDER in round_.hand.faults:
            dealing.close_betting(self._casino, self._dealer, self.round_ids[-1])

    def _place(self, bet: Bet, approver: Actor | None) -> None:
        key = f"scripted-{next(self._keys)}"
        betting.place(
            self._casino, betting.Ticket(self._dealer, self.round_ids[-1], key, approver), *bet
        )

    def _try(self, bet: Bet, refusal: type[SabotError], why: str) -> None:
        with suppress(refusal):
            self._place(bet, None)
            self._fail(f"expected seat {bet[0].seat}'s bet to be refused as {why}, got it taken")

    def _deal(self, round_: ScriptedRound) -> Script[None]:
        hand, places = round_.hand, list(round_.hand.layout)
        for draw in self._shoe.deal(hand):
            yield from self._send(draw)
            if draw.place is None:
                continue
            if Mistake.READER_OUT_OF_ORDER in hand.faults:
                self._key(round_, draw.place)
            number = places.index(draw.place) + 1
            if number == min(1 + hand.carried, len(places)):
                for bet in round_.bets.late:
                    self._try(bet, LateBet, "late")
            if hand.strikes(Incident.STOPPED, draw.place):
                yield from self._stop("Something is wrong at the table")
            for each in round_.rulings:
                if each.after_card == number:
                    yield from self._rule(each)

    def _deal_unannounced(self, round_: ScriptedRound) -> Script[None]:
        """A card-only reader's cards are the last round's extra ones until they are carried."""
        with self._look() as play:
            number = play.shoe.rounds + 1 if play.shoe else 1
            self.round_ids.append(str(Round.id_of(self._table, play.table.shoe, number)))
        yield from self._deal(round_)
        if number > 1 and not self._scenario.protocol.gives_places:
            carry = Ruling(Action.CARRY_EXTRA, "They are the next hand")
            yield from self._rule(ScriptedRuling(carry, round_.number - 1, None, None, None, {}))

    def _send(self, draw: Draw) -> Script[None]:
        yield _A_CARD
        if draw.unplugged:
            self._cable.unplug()
            yield _PAUSE
            self._cable.plug()
            yield _PAUSE
        self._cable.send(draw.data)

    def _key(self, round_: ScriptedRound, place: Place) -> None:
        with self._stored() as stored:
            is_there = place in stored.deal.layout  # as a carried card is
        self._turn(self.round_ids[-1])
        if not is_there and (face := round_.hand.layout[place]):
            dealing.key_card(self._casino, self._dealer, self.round_ids[-1], place, face)

    def _finish(self, round_: ScriptedRound) -> Script[None]:
        if round_.hand.cut_card:  # which does nothing if the shoe has reported it
            dealing.cut_card(self._casino, self._dealer, self._table)
        if round_.expect.get("status") is not Status.OPEN:
            self._turn(self.round_ids[-1])
            with self._stored() as stored:
                is_open = stored.status is Status.OPEN
            if is_open:
                yield from self._stop("The hand is over, but not on screen")
        for each in round_.rulings:
            if each.after_card is None:
                yield from self._rule(each)

    def _turn(self, round_id: str) -> None:
        if self._rules.conceals:
            dealing.turn(self._casino, self._dealer, round_id)

    def _stop(self, reason: str) -> Script[None]:
        yield _PAUSE
        dealing.hold_round(self._casino, self._dealer, self.round_ids[-1], reason)

    def _set_manual_entry(self, allowed: bool, reason: str) -> Script[None]:
        yield _PAUSE
        rulings.set_manual_entry(self._casino, _SUPERVISOR, self._table, allowed, reason)
        yield _PAUSE

    def _rule(self, scripted: ScriptedRuling) -> Script[None]:
        """The dealer asks, the supervisor signs at the console, and what is owed is settled."""
        yield _PAUSE
        round_id, ruling = self.round_ids[scripted.round - 1], scripted.ruling
        self._turn(round_id)
        self._expect(scripted.round, scripted.before, f"before {ruling.action}, ")
        self._hand_over_to(scripted.dealer or self._round.dealer)
        with self._stored(scripted.round) as stored:
            revision, unplaced = stored.revision, len(stored.deal.queue)
        if ruling.action in (Action.CORRECT_CARDS, Action.VOID) and unplaced:
            has_extra = self._scenario.rounds[scripted.round - 1].hand.extra is not None
            ruling = replace(ruling, queued=unplaced - has_extra)
        supervisor = Actor(scripted.supervisor or SUPERVISOR, Role.SUPERVISOR)
        rulings.submit(self._casino, self._dealer, round_id, ruling, revision, supervisor)
        yield _PAUSE
        with self._stored(scripted.round) as stored:
            owed = [debt.number for debt in stored.open_debts]
        if owed:
            debts.settle(self._casino, self._dealer, round_id, owed)
        self._hand_over_to(self._round.dealer)

    def _expect(self, number: int, expected: Expected, when: str) -> None:
        if not expected:
            return
        spots = self._scenario.rounds[number - 1].bets.spots
        with self._look() as play:
            stored = _round_in(play, self.round_ids[number - 1])
            missed = "; ".join(unmet(play.context, stored, expected, spots))
        if missed:
            self._fail(f"{when}{missed}.{self._holds()}")

    def _holds(self) -> str:
        with self._look() as play:
            held = [_round_in(play, round_id) for round_id in play.table.held]
            return "".join(
                f" Round {self.round_ids.index(str(each.id)) + 1} is held: {text}"
                for each in held
                for text in list(each.holds.values())[:1]
                if str(each.id) in self.round_ids
            )

    def _fail(self, text: str) -> None:
        self.failures.append((self._round, text))

    @contextmanager
    def _look(self) -> Iterator[Play]:
        with self._casino.unchecked() as context:  # which sees a batch that is not yet committed
            yield Play.at(context, self._table)

    @contextmanager
    def _stored(self, number: int = 0) -> Iterator[Round]:
        """That round of the script, or else the latest."""
        with self._look() as play:
            yield _round_in(play, self.round_ids[number - 1])


def _round_in(play: Play, round_id: str) -> Round:
    if (found := play.context.tx.find(Round, UUID(round_id))) is None:
        raise WrongMoment("No card of this round was heard, and nobody opened it.")
    return found
