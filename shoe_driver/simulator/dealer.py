"""A simulated dealer, who works a table through the same use cases as the console."""

from collections.abc import Callable
from random import Random
from typing import TypeVar

from domain.application.access import Actor
from domain.application.casino import Casino
from domain.application.rounds import dealing
from domain.game.drawing import Place, is_complete
from domain.game.rules import Rules
from domain.game.stored_rules import stored_rules
from domain.model.round import Round
from domain.views.directory import get_by_id
from shoe_driver.simulator.bookkeeping import Bookkeeper
from shoe_driver.simulator.cable import Cable
from shoe_driver.simulator.cashier import Cashier
from shoe_driver.simulator.console import Console, Crew, Script
from shoe_driver.simulator.faults import Fault
from shoe_driver.simulator.judgement import Felt
from shoe_driver.simulator.mistakes import Bet, Mistake, Played, mishap
from shoe_driver.simulator.patrons import Patrons
from shoe_driver.simulator.shoe import EmulatedShoe, NextDraw
from shoe_driver.simulator.supervisor import SimulatedSupervisor

__all__ = ["Crew", "Script", "SimulatedDealer"]

T = TypeVar("T")
_RECONNECT_SECONDS = 4
_SECONDS_TO_BET = 5  # where no keying takes that time


def _hold_unless_closed(casino: Casino, dealer: Actor, round_id: str) -> None:
    """The last reading can settle the round while the dealer reaches for the button."""
    with casino.store.write() as tx:
        if not get_by_id(tx, Round, round_id).is_closed:
            dealing.hold_round(casino, dealer, round_id, "The hand is over, but not on screen")


class SimulatedDealer:
    def __init__(
        self,
        casino: Casino,
        table: str,
        rules: Rules,
        crew: Crew,
        shoe: EmulatedShoe,
        cable: Cable,
        rng: Random,
        fault_rate: float = 0,
    ) -> None:
        self.table = table
        self.rules = rules
        self.crew = crew
        self.shoe = shoe
        self.cable = cable
        self.fault_rate = fault_rate
        self.keys_bets = True
        self.mends_mid_hand = 0.2  # the chance, after each card of a faulty hand
        self.console = Console(casino, table, crew)
        self.patrons = Patrons(Random(rng.random()), rules, casino.currency)
        self.played = Played("", None)  # the current round, or else the last
        self.cashier = Cashier(self.console, rules, seed=str(rng.random()))
        self._supervisor = SimulatedSupervisor(
            self.console, shoe, rng, self.cashier.take_and_pay, lambda: self.played.late
        )
        self._bookkeeper = Bookkeeper(self.console, self._supervisor, rules, rng)
        self._rng = rng

    @property
    def casino(self) -> Casino:
        return self.console.casino

    def attempt(self, use_case: Callable[..., T], *arguments: object) -> Script[T]:
        return self.console.attempt(use_case, *arguments)

    def sign_in(self) -> Script[None]:
        yield from self._do(dealing.sign_in, self.table)
        yield from self.cashier.open_table()
        self.cable.send(self.shoe.power_on())
        yield 1

    def sign_out(self) -> Script[None]:
        yield from self.cashier.close_table()
        yield from self._do(dealing.sign_out, self.table)

    def play_round(self) -> Script[str]:
        """One round, after a change of shoe if that is due. Returns its id."""
        table = yield from self.console.glance()
        while table.burning or table.shoe_finished or self.shoe.next_draw is NextDraw.FINISHED:
            yield from self._change_shoe(table.shoe + 1)
            self.patrons.read_sign(stored_rules(table.rules))
            table = yield from self.console.glance()
            if table.latest_id:  # a card of the burn was missed, and later ones taken for play
                yield from self._hold_if_open(table.latest_id)
                yield from self._supervisor.call_off(table.latest_id)
                self.shoe.retire()
        yield from self.cashier.before_round(self.patrons.seated)
        trouble = mishap(self.shoe.protocol.name, self.fault_rate, self._rng)
        if isinstance(trouble, Fault):
            self.shoe.inject(trouble)
        # A ruling may have opened the round with a kept card, which leaves no time for bets.
        mistake = trouble if isinstance(trouble, Mistake) and not table.mid_hand else None
        bets = [] if table.mid_hand else self.patrons.bets()
        bets, unkeyed = (bets, []) if self.keys_bets else ([], bets)
        self.played = Played(table.coming_id, mistake)
        if mistake is Mistake.READER_OUT_OF_ORDER:
            yield from self._play_by_hand(bets)
        else:
            yield from self._play(bets, opened=table.mid_hand)
        yield from self._finish(table.latest_id)
        if not self.keys_bets:
            yield from self.cashier.pay_unkeyed(self.played.round_id, unkeyed)
        yield self._rng.uniform(6, 12)  # taking and paying
        return self.played.round_id

    def _do(self, use_case: Callable[..., T], *arguments: object) -> Script[T]:
        return self.attempt(use_case, self.crew.dealer, *arguments)

    def _change_shoe(self, number: int) -> Script[None]:
        yield from self.cashier.collect_commission()
        self.cable.send(self.shoe.shuffle())
        # Chance alone would give some batch twice, and so raise an alert.
        batch = f"B{self._rng.randrange(10**6):06}-{self.table}-{number}"
        yield from self._do(dealing.new_shoe, self.table, batch)
        self.patrons.change_over()
        while self.shoe.next_draw is NextDraw.BURN:
            yield 0.5
            self.cable.send(self.shoe.draw())
        yield 2

    def _take_bets(self, bets: list[Bet]) -> Script[None]:
        self.played.round_id = yield from self._do(dealing.next_round, self.table)
        yield from self._bookkeeper.take_bets(self.played, bets)
        yield self._rng.uniform(1, 3) + (0 if self.keys_bets else _SECONDS_TO_BET)

    def _play(self, bets: list[Bet], opened: bool) -> Script[None]:
        played, late = self.played, None
        if played.mistake is Mistake.LATE_BET and bets and not self.shoe.kept:
            late = bets.pop()
        if played.mistake is Mistake.NO_NEXT_ROUND:
            played.chips = dict(bets)
        elif not opened:
            yield from self._take_bets(bets)
            if late is None:
                yield from self._do(dealing.close_betting, played.round_id)
        yield from self._draw()
        if late:
            yield from self._bookkeeper.enter_late(played, late)
        while self.shoe.next_draw is NextDraw.MID_HAND:
            yield from self._between_cards()
            yield from self._draw()

    def _draw(self) -> Script[None]:
        yield self._rng.uniform(1, 2.5)
        data = self.shoe.draw()
        self.played.hand = self.shoe.hand
        if self.shoe.unplugged:
            self.cable.unplug()
            yield 1
            self.cable.plug()
            yield _RECONNECT_SECONDS
        self.cable.send(data)
        if not self.played.entered:
            yield from self.console.follow(self.played)

    def _between_cards(self) -> Script[None]:
        played = self.played
        if played.mistake is Mistake.NO_NEXT_ROUND:
            return
        if self.rules.conceals and Place.B2 in self.shoe.layout:
            yield 2
            yield from self._do(dealing.turn, played.round_id)
        is_mendable = played.hand.faults and not is_complete(self.shoe.layout)
        if is_mendable and self._rng.random() < self.mends_mid_hand:
            yield 1
            yield from self._supervisor.let_play_go_on(played.round_id, self._felt())

    def _play_by_hand(self, bets: list[Bet]) -> Script[None]:
        """The reader is silent, or else talks on and is not believed."""
        postponed, self.shoe.armed = self.shoe.armed, []
        if silent := self._rng.random() < 0.5:
            self.cable.unplug()
        yield from self._supervisor.set_manual_entry(allowed=True)
        yield from self._take_bets(bets)
        round_id = self.played.round_id
        yield from self._do(dealing.close_betting, round_id)
        while not self.played.hand.layout or self.shoe.next_draw is NextDraw.MID_HAND:
            yield self._rng.uniform(2, 4)
            data = self.shoe.draw()
            self.played.hand = self.shoe.hand
            self.cable.send(b"" if silent else data)
            yield from self._do(dealing.turn, round_id)
            screen = yield from self.console.round(round_id)
            place, card = list(self.shoe.layout.items())[-1]
            if screen and place not in screen.cards:  # a carried card is there already
                yield from self._do(dealing.key_card, round_id, place, card)
                yield from self.console.follow(self.played)
                round_id = self.played.round_id
        if silent:
            self.cable.plug()
            yield _RECONNECT_SECONDS
        yield from self._supervisor.set_manual_entry(allowed=False)
        self.shoe.armed += postponed

    def _finish(self, previous_id: str | None) -> Script[None]:
        """Compare the screen with the table, and get a supervisor if they differ."""
        yield 1
        yield from self.console.follow(self.played)
        round_id = self.played.round_id
        if self.shoe.can_complete_hand and self._rng.random() < 0.7:
            self.cable.send(self.shoe.complete_hand())
            yield 2
        if self.played.mistake is Mistake.NO_NEXT_ROUND:
            if previous_id and not (yield from self.console.round(round_id)):
                yield from self._supervisor.deal_extras_as_hand(previous_id)
            if not (yield from self.console.round(round_id)):
                yield from self._do(dealing.next_round, self.table)
        yield from self._hold_if_open(round_id)
        if self.shoe.cut_card_out and not (yield from self.console.glance()).cut_card_out:
            yield from self._do(dealing.cut_card, self.table)
        if Fault.IMPOSSIBLE_CARD in self.shoe.hand.faults:
            self.shoe.retire()
        yield from self.console.follow(self.played)
        yield from self._supervisor.put_right(self.played.round_id, self._felt())
        yield from self.cashier.settle_up()
        if self.shoe.kept and not self.shoe.protocol.gives_places:
            table = yield from self.console.glance()
            if not (table.extra_waiting or table.mid_hand):
                self.shoe.withdraw_kept()  # it was lost in a gap, so Sabot could not carry it

    def _hold_if_open(self, round_id: str) -> Script[None]:
        for _ in range(3):  # the last reading may still be on its way
            if self.rules.conceals:
                yield from self._do(dealing.turn, round_id)
            if not (yield from self.console.is_open(round_id)):
                return
            yield 1
        yield from self._do(_hold_unless_closed, round_id)

    def _felt(self) -> Felt:
        shoe = self.shoe
        kept = shoe.kept is not None and shoe.next_draw is not NextDraw.FINISHED
        return Felt(dict(shoe.layout), self.played.chips, shoe.hand.extra, kept)
