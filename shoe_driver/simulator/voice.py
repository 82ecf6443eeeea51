"""What the emulated shoe says about each thing that happens, for either kind of reader."""

from collections.abc import Mapping
from dataclasses import replace
from random import Random

from domain.game.cards import Card
from domain.game.drawing import Layout, Place, is_complete
from domain.game.outcome import Outcome, Winner
from domain.model.readings import (
    Burned,
    Drawn,
    ExtraDrawn,
    ExtraUsed,
    ExtraWithdrawn,
    Face,
    Passed,
    ShoeResult,
    Standby,
)
from shoe_driver.protocols import Protocol
from shoe_driver.protocols.angel import CARD_TOO_MANY, CARD_UNREADABLE, error_notice
from shoe_driver.simulator.faults import Fault
from shoe_driver.simulator.wire import Wire

_STANDBY_SHARE = 0.6  # a real shoe often leaves it out


class Voice:
    def __init__(
        self, protocol: Protocol, codes: Mapping[str, str], faces_late: bool, rng: Random
    ) -> None:
        self.wire = Wire(protocol.encoder(codes), protocol.gives_places, rng)
        self._gives_places = protocol.gives_places
        self._faces_late = faces_late
        self._rng = rng
        self._read: dict[Place, Card | None] = {}  # the hand as the shoe believes it to be

    def burned(self, card: Card | None, first: bool, remaining: int) -> None:
        burn = Burned(card, opens_shoe=first, remaining=None if first else remaining)
        self.wire.say(burn if self._gives_places else Passed(card))

    def drawn(self, place: Place, read: Card | None, damage: Fault | None) -> None:
        self._note(place, read)
        if not self._gives_places:
            self.wire.say(Passed(read), damage)
            return
        if read is None:
            self.wire.say(error_notice(CARD_UNREADABLE))
        self.wire.say(Drawn(place, self._early(read)), damage)
        if read is None:
            self.wire.say(error_notice(CARD_UNREADABLE, cleared=True))

    def extra_used(self, card: Card) -> None:
        """A reader of cards only has nothing to add: it reported the card when it was drawn."""
        self._note(Place.P1, card)
        self.wire.say(ExtraUsed(Place.P1, self._early(card)))

    def extra_drawn(self, card: Card, keep: bool) -> None:
        if not self._gives_places:
            self.wire.say(Passed(card))
            return
        self.wire.say(error_notice(CARD_TOO_MANY))
        self.wire.say(ExtraDrawn(self._early(card)))
        if not keep:
            self.wire.say(ExtraWithdrawn(card))
        self.wire.say(error_notice(CARD_TOO_MANY, cleared=True))

    def faces(self) -> None:
        if self._gives_places and self._faces_late:
            for place, face in self._read.items():
                self.wire.say(Face(place, face))

    def finished(self, layout: Layout, wrong_result: bool, names: Winner | None = None) -> None:
        """A wrong result `names` that winner, or else any other."""
        if not self._gives_places:
            return
        self.faces()
        outcome = Outcome.of(self._read if is_complete(self._read) else layout)
        result = ShoeResult(outcome.winner, outcome.player.pair, outcome.banker.pair)
        if wrong_result:
            others = [winner for winner in Winner if winner is not outcome.winner]
            result = replace(result, winner=names or self._rng.choice(others))
        self.wire.say(result)
        if self._rng.random() < _STANDBY_SHARE:
            self.wire.say(Standby())

    def _note(self, place: Place, read: Card | None) -> None:
        if place is Place.P1:
            self._read.clear()
        self._read[place] = read

    def _early(self, face: Card | None) -> Card | None:
        return None if self._faces_late else face
