"""The emulated shoe: real cards in, a real shoe's bytes out, one physical action at a time.

It has no clock and does no I/O. It also tells the truth about the cards, whatever the bytes say,
for a simulated dealer to act on and for an auditor to judge by.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from random import Random
from typing import Literal, NamedTuple

from domain.errors import BadValue, WrongMoment
from domain.game.cards import DECK, Card
from domain.game.drawing import Place, decisions, next_place, undue_card
from domain.game.rules import Rules
from domain.language import _
from domain.model.readings import CutCard, Restarted, ShoeResult
from shoe_driver.protocols import Protocol, protocol_named
from shoe_driver.simulator.faults import Fault, faults_of
from shoe_driver.simulator.voice import Voice

_CARDS_BEHIND_CUT = (16, 26)
_MOST_CARDS_A_HAND = 7  # six, and an extra one
WIRE_DAMAGE = (
    Fault.UNPLUG,
    Fault.LOST_FRAME,
    Fault.GARBLED_CARD,
    Fault.CORRUPTED_COPY,
    Fault.NOISE,
)


class NextDraw(StrEnum):
    BURN = "burn"
    FIRST_CARD = "first_card"
    MID_HAND = "mid_hand"
    FINISHED = "finished"  # shuffle before drawing again


class Dealt(NamedTuple):
    """A card that left the shoe."""

    card: Card
    use: Literal["burn", "hand", "extra_kept", "extra_withdrawn"]


@dataclass(slots=True)
class Hand:
    """What really lies on the table. After a dealer's mistake it is not a legal hand."""

    number: int  # counted from 1, across shuffles
    layout: dict[Place, Card] = field(default_factory=dict)  # in the order dealt
    faults: list[Fault] = field(default_factory=list)  # those that struck it
    extra: Card | None = None  # drawn after it


class EmulatedShoe:
    """Every action returns the bytes that it puts on the wire. It starts without cards."""

    def __init__(
        self,
        protocol: str | Protocol,
        rules: Rules,
        rng: Random,
        codes: Mapping[str, str] | None = None,
        faces_late: bool = False,
    ) -> None:
        self.protocol = protocol_named(protocol) if isinstance(protocol, str) else protocol
        self.hand = Hand(0)  # the one being dealt, or else the last
        self.dealt: list[Dealt] = []  # every card that has left since the shuffle
        self.kept: Card | None = None  # an extra card that will open the next hand
        self.armed: list[Fault] = []
        self.cut_card_out = False
        self.cut_card_just_out = False  # in the last action
        self.unplugged = False  # in the last action: the caller drops the link and restores it
        self._rules, self._rng = rules, rng
        self._voice = Voice(self.protocol, codes or {}, faces_late, rng)
        self._cards: list[Card] = []  # drawn from the end
        self._behind_cut = self._to_burn = 0
        self._hands_left: int | None = None  # known once the cut card is out
        self._due: Place | None = None  # None between hands
        self._read_next_as: Card | None = None

    @property
    def layout(self) -> Mapping[Place, Card]:
        return self.hand.layout

    @property
    def coming(self) -> list[Card]:
        """The cards of the next hand, and perhaps more, for a simulated cheat."""
        return [*filter(None, [self.kept]), *self._cards[:-_MOST_CARDS_A_HAND:-1]]

    @property
    def next_draw(self) -> NextDraw:
        if self._due:
            return NextDraw.MID_HAND
        if self._hands_left == 0 or len(self._cards) < _MOST_CARDS_A_HAND:
            return NextDraw.FINISHED
        return NextDraw.BURN if self._to_burn else NextDraw.FIRST_CARD

    def inject(self, fault: Fault) -> None:
        """Arm a fault. It strikes once, at the first draw of a hand's card that allows it."""
        if fault not in faults_of(self.protocol.name):
            values = {"protocol": self.protocol.name, "fault": fault.label}
            raise BadValue(_("A {protocol} reader cannot have this fault: {fault}.", **values))
        if fault not in self.armed:
            self.armed.append(fault)

    def put_next(self, card: Card) -> None:
        """Bring a card to the front. One that the shoe no longer holds is slipped in."""
        if self.next_draw is NextDraw.FINISHED:
            raise WrongMoment(_("The shoe is finished. Put in fresh cards."))
        if self.kept and self.next_draw is NextDraw.FIRST_CARD:
            raise WrongMoment(_("The extra card opens this hand. Draw it first."))
        self._cards.pop(self._cards.index(card) if card in self._cards else 0)
        self._cards.append(card)
        if self._to_burn and not self.dealt:
            self._to_burn = self._rules.cards_to_burn(card) or 0

    def power_on(self) -> bytes:
        self._begin_action()
        self._voice.wire.say(Restarted())
        return self._voice.wire.take()

    def shuffle(self) -> bytes:
        """No shoe announces new cards: the first sign of them is the burn."""
        self._begin_action()
        self._cards = list(DECK) * self._rules.decks
        self._rng.shuffle(self._cards)
        self._behind_cut = self._rng.randint(*_CARDS_BEHIND_CUT)
        self._to_burn = self._rules.cards_to_burn(self._cards[-1]) or 0
        self._hands_left = self._due = self.kept = self._read_next_as = None
        self.cut_card_out = self._voice.wire.dead = False
        self.dealt = []
        return self._voice.wire.take()

    def draw(self) -> bytes:
        self._begin_action()
        match self.next_draw:
            case NextDraw.FINISHED:
                raise WrongMoment(_("The shoe is finished. Put in fresh cards."))
            case NextDraw.BURN:
                self._to_burn -= 1
                first = not self.dealt
                self._voice.burned(self._take("burn"), first, self._to_burn)
            case NextDraw.FIRST_CARD:
                self._open_hand()
                self._deal(Place.P1)
            case NextDraw.MID_HAND if self._due:
                self._deal(self._due)
        return self._voice.wire.take()

    def draw_extra(self, keep: bool) -> bytes:
        """Draw a card between hands, and keep it for the next hand or withdraw it."""
        if self._due or self._to_burn or self.kept or not self._cards:
            raise WrongMoment(_("An extra card can be drawn only between hands, one at a time."))
        self._begin_action()
        self._draw_extra(keep)
        return self._voice.wire.take()

    @property
    def can_complete_hand(self) -> bool:
        """The last hand was left short, and there are cards to finish it."""
        short = self._due is None and next_place(self.layout) and not undue_card(self.layout)
        return bool(short and self.layout and len(self._cards) >= _MOST_CARDS_A_HAND)

    def complete_hand(self) -> bytes:
        """A shoe that names places has done with the hand, so to it these cards are extra."""
        self._begin_action()
        while self.can_complete_hand and (place := next_place(self.layout)):
            card = self.hand.layout[place] = self._take("hand")
            self._voice.extra_drawn(card, keep=False)
        return self._voice.wire.take()

    def has_too_many(self, card: Card) -> bool:
        return sum(dealt.card == card for dealt in self.dealt) > self._rules.decks

    def withdraw_kept(self) -> None:
        self.kept = None

    def retire(self) -> None:
        """Deal no further hand from these cards."""
        self._hands_left = 0

    def _begin_action(self) -> None:
        self.cut_card_just_out = self.unplugged = False

    def _strikes(self, fault: Fault) -> bool:
        if fault not in self.armed:
            return False
        self.armed.remove(fault)
        self.hand.faults.append(fault)
        return True

    def _take(self, use: Literal["burn", "hand", "extra_kept", "extra_withdrawn"]) -> Card:
        self.dealt.append(Dealt(self._cards.pop(), use))
        return self.dealt[-1].card

    def _open_hand(self) -> None:
        self.hand = Hand(self.hand.number + 1)
        if self._strikes(Fault.LOST_HAND):
            self._voice.wire.dead = True
        elif self._strikes(Fault.NINE_LOST_FRAMES):
            self._voice.wire.lose_nine_frames()

    def _deal(self, place: Place) -> None:
        if self.kept:
            self.hand.layout[place] = self.kept
            self._voice.extra_used(self.kept)
            self.kept = None
        else:
            self._slip_in_impossible_card()
            card = self.hand.layout[place] = self._take("hand")
            damage = next(filter(self._strikes, WIRE_DAMAGE), None) if self.armed else None
            self.unplugged = damage is Fault.UNPLUG
            self._voice.drawn(place, self._face_read(place, card), damage)
        if not self.cut_card_out and len(self._cards) <= self._behind_cut:
            self.cut_card_out = self.cut_card_just_out = True
            self._hands_left = 2 if self._rules.cut_card == "one_more" else 1
            self._voice.wire.say(CutCard())
        if place is Place.P2 and self._breaks_off():
            self._close_hand()
            return
        self._due = self._place_after(place)
        if self._due is None:
            self._finish_hand()

    def _slip_in_impossible_card(self) -> None:
        if Fault.IMPOSSIBLE_CARD in self.armed:
            copies = Counter(dealt.card for dealt in self.dealt)
            spent = [card for card in DECK if copies[card] >= self._rules.decks]
            if spent and self._strikes(Fault.IMPOSSIBLE_CARD):
                self._cards.append(self._rng.choice(spent))

    def _face_read(self, place: Place, card: Card) -> Card | None:
        if self._read_next_as:
            card, self._read_next_as = self._read_next_as, None
        elif self._strikes(Fault.UNREAD_CARD):
            return None
        elif self._strikes(Fault.MISREAD):
            return self._rng.choice([other for other in DECK if other.points != card.points])
        elif place is Place.P1 and card != self._cards[-1] and self._strikes(Fault.WRONG_ORDER):
            card, self._read_next_as = self._cards[-1], card
        return card

    def _breaks_off(self) -> bool:
        if self._strikes(Fault.RESTART_MID_HAND):
            self._voice.wire.say(Restarted())
        elif self._strikes(Fault.FORCED_END):
            self._voice.wire.say(ShoeResult(None))
        elif self._strikes(Fault.TOO_FEW_CARDS):
            self._cards.clear()
        else:
            return False
        return True

    def _place_after(self, place: Place) -> Place | None:
        """Where the dealer puts the next card, mistakes included."""
        if Fault.UNDUE_DRAW in self.hand.faults:
            return None
        due = next_place(self.layout)
        if due in (Place.P3, Place.B3) and self._strikes(Fault.DRAW_LEFT_OUT):
            return None
        if self.armed and due is not Place.P3 and place in (Place.B2, Place.P3):
            standing = [decision.place for decision in decisions(self.layout) if not decision.draws]
            if standing and self._strikes(Fault.UNDUE_DRAW):
                return self._rng.choice(standing)
        return due

    def _finish_hand(self) -> None:
        if next_place(self.layout) is None:
            if self._strikes(Fault.EXTRA_KEPT):
                self._draw_extra(keep=True)
            elif self._strikes(Fault.EXTRA_WITHDRAWN):
                self._draw_extra(keep=False)
        self._voice.finished(self.layout, wrong_result=self._strikes(Fault.WRONG_RESULT))
        self._close_hand()

    def _draw_extra(self, keep: bool) -> None:
        card = self.hand.extra = self._take("extra_kept" if keep else "extra_withdrawn")
        self.kept = card if keep else None
        self._voice.extra_drawn(card, keep)

    def _close_hand(self) -> None:
        self._due = None
        self._voice.wire.dead = False
        if self._hands_left:
            self._hands_left -= 1
