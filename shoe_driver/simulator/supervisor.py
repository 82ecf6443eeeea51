"""A simulated supervisor, who knows only what is on the screen and on the table."""

from collections.abc import Callable
from functools import partial
from random import Random

from domain.application.rounds import dealing, rulings
from domain.errors import SabotError, StoreUnavailable, WrongMoment
from domain.game.drawing import is_complete
from domain.model.round_state import Flag, Status
from domain.model.ruling import Action, Ruling
from domain.views.rounds.round_view import RoundView
from shoe_driver.simulator.console import Console, Script
from shoe_driver.simulator.judgement import Felt, answered, correction, is_misread, mending, voiding
from shoe_driver.simulator.mistakes import Bet
from shoe_driver.simulator.shoe import EmulatedShoe

_VOIDS_ANYWAY = 0.08  # of the rounds that could be mended
_MOST_RULINGS = 20  # tried on one round, before the table counts as stuck


class SimulatedSupervisor:
    def __init__(
        self,
        console: Console,
        shoe: EmulatedShoe,
        rng: Random,
        on_look: Callable[[RoundView], None],
        late_bet: Callable[[], Bet | None] = lambda: None,
    ) -> None:
        self._late_bet = late_bet
        self._on_look = on_look
        self._console = console
        self._crew = console.crew
        self._shoe = shoe
        self._rng = rng

    def set_manual_entry(self, allowed: bool) -> Script[None]:
        reason = "The reader is out of order" if allowed else "The reader works again"
        supervisor, table = self._crew.supervisor, self._console.table
        yield 2
        yield from self._console.attempt(
            rulings.set_manual_entry, supervisor, table, allowed, reason
        )
        yield 2

    def let_play_go_on(self, round_id: str, felt: Felt) -> Script[None]:
        """Lift a hold before the hand is over, if there is one."""

        def choose(screen: RoundView) -> Ruling | None:
            held = screen.status is Status.HELD and not self._has_impossible_card(felt)
            return mending(screen, felt) if held else None

        return self._rule_until_content(round_id, choose)

    def put_right(self, round_id: str, felt: Felt) -> Script[None]:
        """After the hand: rule until the record says what happened."""
        return self._rule_until_content(round_id, partial(self._choose, felt=felt))

    def deal_extras_as_hand(self, round_id: str) -> Script[None]:
        """The dealer dealt on without "next round", so the reader's cards were taken as extra."""

        def choose(screen: RoundView) -> Ruling | None:
            waiting = [extra for extra in screen.extras if extra.fate is None]
            undecided = len(waiting) > 1 or any(extra.ruled is None for extra in waiting)
            return Ruling(Action.CARRY_EXTRA, "They are the next hand") if undecided else None

        return self._rule_until_content(round_id, choose)

    def call_off(self, round_id: str) -> Script[None]:
        """The round's cards were never a hand."""

        def choose(screen: RoundView) -> Ruling | None:
            fitting = [each for each in (Action.VOID, Action.BURN_EXTRA) if each in screen.actions]
            return Ruling(fitting[0], "These were burn cards") if fitting else None

        return self._rule_until_content(round_id, choose)

    def _choose(self, screen: RoundView, felt: Felt) -> Ruling | None:
        ruling = None
        if screen.status is Status.HELD:
            ruling = mending(screen, felt)
        elif screen.status is Status.SETTLED:
            ruling = correction(screen, felt)
        if ruling and (reason := self._reason_to_void(screen, felt)):
            return voiding(screen, felt, reason)
        if ruling is None and any(not (extra.fate or extra.ruled) for extra in screen.extras):
            return self._about_extra(screen, felt)
        return ruling

    def _reason_to_void(self, screen: RoundView, felt: Felt) -> str | None:
        if not is_complete(felt.proper_hand):
            return "The hand was not finished"
        if self._has_impossible_card(felt):
            return "The shoe holds a card too many"
        blank = not (screen.cards or screen.bets)  # void, it would not be listed at all
        if not (blank or is_misread(screen, felt)) and self._rng.random() < _VOIDS_ANYWAY:
            return "The patrons dispute the hand"
        return None

    def _has_impossible_card(self, felt: Felt) -> bool:
        return any(self._shoe.has_too_many(card) for card in felt.layout.values())

    def _about_extra(self, screen: RoundView, felt: Felt) -> Ruling | None:
        if Action.DROP_EXTRA in screen.actions and felt.extra is None:
            return Ruling(Action.DROP_EXTRA, "No further card was drawn")
        as_the_house_does = felt.extra and felt.extra_kept == (screen.rules.extra_card == "carry")
        stops_play = Flag.GAP in screen.flags or Flag.DOUBLED_RECORD in screen.flags
        if as_the_house_does and not stops_play and self._rng.random() < 0.5:
            return None
        if felt.extra_kept:
            return Ruling(Action.CARRY_EXTRA, "Nobody saw the card")
        return Ruling(Action.BURN_EXTRA, "The card was seen")

    def _rule_until_content(
        self, round_id: str, choose: Callable[[RoundView], Ruling | None]
    ) -> Script[None]:
        refusal: SabotError | None = None
        for _ in range(_MOST_RULINGS):
            screen = yield from self._console.round(round_id)
            if screen:
                self._on_look(screen)
            if screen and screen.status is Status.HELD and _has_unturned_cards(screen):
                yield from self._console.attempt(dealing.turn, self._crew.supervisor, round_id)
                continue
            if screen is None or (ruling := choose(screen)) is None:
                return
            yield self._rng.uniform(3, 10)
            try:
                yield from self._rule(screen, answered(ruling, screen, self._late_bet()))
            except (WrongMoment, StoreUnavailable) as error:
                refusal = error  # the ruling may stand all the same, so look before repeating it
        raise WrongMoment(f"{self._console.table} is stuck. {refusal or 'No ruling helps.'}")

    def _rule(self, screen: RoundView, ruling: Ruling) -> Script[None]:
        """By credentials at the console, or by a proposal that a second person agrees to."""
        crew, casino = self._crew, self._console.casino
        asker, approver, second = self._rng.choice(
            [
                (crew.dealer, crew.supervisor, crew.supervisor),
                (crew.dealer, None, crew.supervisor),
                (crew.supervisor, None, crew.dealer),
                (crew.supervisor, None, crew.manager),
            ]
        )
        if rulings.submit(casino, asker, screen.id, ruling, screen.revision, approver):
            return
        yield self._rng.uniform(2, 6)
        proposed = yield from self._console.round(screen.id)
        if proposed and proposed.proposal:
            rulings.agree(self._console.casino, second, screen.id, proposed.revision)


def _has_unturned_cards(screen: RoundView) -> bool:
    return any(card.concealed for card in (*screen.cards.values(), *screen.unplaced))
