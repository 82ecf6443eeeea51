"""The emulated shoe with its cards and faults given. It has no clock and does no I/O."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from domain.game.cards import DECK, Card
from domain.game.drawing import Place, next_place, undue_card
from domain.model.readings import CutCard, Restarted, ShoeResult
from shoe_driver.protocols import Protocol
from shoe_driver.scenarios.script import Hand, Incident
from shoe_driver.simulator.faults import Fault
from shoe_driver.simulator.mistakes import Mistake
from shoe_driver.simulator.shoe import WIRE_DAMAGE
from shoe_driver.simulator.voice import Voice


class Draw(NamedTuple):
    """One card leaving the shoe, or the shoe's word on a finished hand."""

    data: bytes
    place: Place | None = None
    unplugged: bool = False  # the caller drops the link and restores it


class ScriptedShoe:
    def __init__(self, protocol: Protocol, codes: Mapping[str, str], faces_late: bool) -> None:
        self._voice = Voice(protocol, codes, faces_late, Random(0))
        self._wire = self._voice.wire

    def power_on(self) -> bytes:
        self._wire.say(Restarted())
        return self._wire.take()

    def burn(self, cards: Sequence[Card | None]) -> Iterator[Draw]:
        for number, card in enumerate(cards, 1):
            self._voice.burned(card, number == 1, len(cards) - number)
            yield Draw(self._wire.take())

    def deal(self, hand: Hand) -> Iterator[Draw]:
        if Mistake.READER_OUT_OF_ORDER in hand.faults:
            yield from (Draw(b"", place) for place in hand.layout)
            return
        if hand.layout and not hand.faults:  # the result comes with the last card
            *early, last = hand.layout
            yield from (self.draw(hand, place) for place in early)
            yield Draw(self.draw(hand, last).data + self.finish(hand), last)
            return
        self._wire.dead, is_over = Fault.LOST_HAND in hand.faults, False
        for place in hand.layout:
            # A shoe that has given the hand up does not tell of its other cards.
            yield Draw(b"", place) if is_over else self.draw(hand, place)
            is_over = is_over or self._breaks_off(hand, place)
        if data := self._wire.take() if is_over else self.finish(hand):
            yield Draw(data)
        self._wire.dead = False

    def draw(self, hand: Hand, place: Place) -> Draw:
        if hand.strikes(Fault.NINE_LOST_FRAMES, place):
            self._wire.lose_nine_frames()
        face = hand.read[place]
        damage = next((each for each in WIRE_DAMAGE if hand.strikes(each, place)), None)
        if place is Place.P1 and hand.carried and face:
            self._voice.extra_used(face)
        else:
            self._voice.drawn(place, face, damage)
        data = self._wire.take() * (1 + hand.strikes(Incident.DOUBLED_RECORD, place))
        if hand.cut_card and place is Place.P1:
            self._wire.say(CutCard())
        return Draw(data + self._wire.take(), place, damage is Fault.UNPLUG)

    def finish(self, hand: Hand) -> bytes:
        if hand.extra:
            self._voice.extra_drawn(hand.extra, keep=Fault.EXTRA_KEPT in hand.faults)
        is_short = next_place(hand.layout) and not undue_card(hand.layout)
        if is_short and Fault.DRAW_LEFT_OUT not in hand.faults:
            self._voice.faces()  # it has no result to give
        else:
            # The hand is held for an unknown face, whatever result the shoe makes of it.
            layout = {place: face or DECK[0] for place, face in hand.layout.items()}
            self._voice.finished(layout, Fault.WRONG_RESULT in hand.faults, hand.wrong_winner)
        return self._wire.take()

    def _breaks_off(self, hand: Hand, place: Place) -> bool:
        if hand.strikes(Fault.RESTART_MID_HAND, place):
            self._wire.say(Restarted())
        elif hand.strikes(Fault.FORCED_END, place):
            self._wire.say(ShoeResult(None))
        else:
            return False
        return True
