"""A simulated dealer as the demo has them: unhurried, with modest patrons, and relieved."""

from collections.abc import Iterator
from random import Random

from domain.application import patrons
from domain.application.access import Actor
from domain.application.casino import Casino
from domain.application.money import buy_ins
from domain.application.rounds import dealing, rulings
from domain.application.tables.queries import table_state
from domain.game.cards import Card
from domain.model.book import Chair
from domain.model.round_state import Status
from shoe_driver.simulator import simulation
from shoe_driver.simulator.cable import Cable
from shoe_driver.simulator.console import Script
from shoe_driver.simulator.faults import Fault
from shoe_driver.simulator.misdeeds import Misdeeds
from shoe_driver.simulator.patrons import ModestPatrons
from shoe_driver.simulator.regulars import Regulars
from shoe_driver.simulator.shoe import NextDraw
from webadmin.demo.house import TABLES, crew_of

FAULT_RATE = 0.02
_SLOWER_BY = 2.1  # than the simulator's dealers, which makes about 65 rounds an hour
_PAR_IN_CHIPS = 80  # of the table's largest


class DemoDealer:
    """One table's play, from its opening on one evening."""

    def __init__(self, casino: Casino, table: str, cable: Cable, seed: int) -> None:
        self.table = table
        self._casino = casino
        view, crew = table_state(casino, Actor.system(), table), crew_of(casino, table, "Swing")
        rules, rng = view.rules, Random(f"{seed} {table} company")
        self.dealer = dealer = simulation.dealer_at(
            casino, table, rules, view.settings.reader, cable, seed, FAULT_RATE, crew
        )
        dealer.cashier.par = _PAR_IN_CHIPS * casino.currency.minor(max(rules.chips))
        dealer.patrons = ModestPatrons(rng, rules, casino.currency)
        self._misdeeds: Misdeeds | None = None
        self._rest_of_round: Iterator[float] | None = None
        if cast := list(TABLES[table].regulars):
            dealer.patrons = regulars = Regulars(rng, rules, casino.currency, dealer.shoe, cast)
            regulars.side_purse = 2
            self._misdeeds = Misdeeds(dealer.console, dealer.cashier, regulars, rng)

    def play_round(self) -> Script[None]:
        """A round that was left held is seen to its end first."""
        if self._rest_of_round:
            yield from self._wait_for_ruling()
            yield from self._rest_of_round
            self._rest_of_round = None
        yield from _slowly(self.dealer.play_round())
        if self._misdeeds:
            yield from self._misdeeds.after(self.dealer.played.round_id)

    def deal_an_unread_card(self) -> Script[Card]:
        """Returns the card. Its round stays held, since no simulated supervisor comes."""
        dealer, shoe = self.dealer, self.dealer.shoe
        dealer.mends_mid_hand, shoe.armed = 0, []  # no other fault is to muddle it
        while True:
            shoe.inject(Fault.UNREAD_CARD)
            self._rest_of_round = _slowly(dealer.play_round())
            for pause in self._rest_of_round:
                yield pause
                screen = yield from dealer.console.round(dealer.played.round_id)
                is_dealt = shoe.next_draw is not NextDraw.MID_HAND
                if screen and screen.bets and is_dealt and screen.status is Status.HELD:
                    return next(shoe.layout[at] for at, c in screen.cards.items() if not c.face)

    def hand_over(self, shift: str) -> Script[None]:
        crew, relief = self.dealer.crew, crew_of(self._casino, self.table, shift)
        crew.dealer, crew.supervisor = relief.dealer, relief.supervisor
        yield from self.dealer.attempt(dealing.sign_in, crew.dealer, self.table)

    def sell_chips(self, amount: int, keyed_twice: bool = False) -> Script[None]:
        """To a newcomer. However often it is keyed, cash and chips change hands once."""
        dealer, who, attempt = self.dealer, self.dealer.crew.dealer, self.dealer.attempt
        taken = {patron.seat for patron in dealer.patrons.seated}
        chair = next(Chair(seat) for seat in dealer.rules.seats if seat not in taken)
        for _ in range(1 + keyed_twice):
            key = self._casino.new_id().hex
            yield from attempt(buy_ins.buy_in, who, self.table, chair, amount, key)
            yield 3
        dealer.cashier.chips -= amount
        dealer.cashier.cage.in_box += amount
        yield from attempt(patrons.leave, who, self.table, chair)

    def _wait_for_ruling(self) -> Script[None]:
        """The dealer agrees to what a visitor proposes. A wrong card is corrected afterwards."""
        dealer = self.dealer
        while True:
            screen = yield from dealer.console.round(dealer.played.round_id)
            if not (screen and screen.status is Status.HELD):
                return
            if screen.proposal:
                rulings.agree(self._casino, dealer.crew.dealer, screen.id, screen.revision)
            yield 2


def _slowly(script: Script[object]) -> Iterator[float]:
    return (_SLOWER_BY * pause for pause in script)
