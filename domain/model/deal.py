"""A round's cards: in the hands, waiting for a place, or drawn outside the hand."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from domain.game.cards import Card
from domain.game.drawing import OPENING, PLACES, Layout, Place
from domain.language import Labelled, _
from domain.model.readings import ShoeResult

# Cards that may wait, unplaced or extra, in one round: more than any shoe holds.
MAX_WAITING_CARDS = 600


class Origin(Labelled):
    """How a card came to its place."""

    SHOE = "shoe", _("Shoe")  # the shoe named the place, and will give its own result
    READER = "reader", _("Reader")  # a card-only reader saw it, and the rules gave the place
    CARRIED = "carried", _("Carried")
    KEYED = "keyed", _("Keyed")


class Fate(Labelled):
    CARRIED = "carried", _("Carried")
    BURNED = "burned", _("Burned")
    PLACED = "placed", _("Placed")  # in the hand that it followed, by a ruling
    DROPPED = "dropped", _("Dropped")  # it was no card, but a second record of one


@dataclass(slots=True)
class Extra:
    face: Card | None
    shoe_decides: bool  # the shoe will say itself whether the card was carried or burned
    drawn_at: datetime  # steady
    ruled: Fate | None = None
    fate: Fate | None = None
    withdrawn: bool = False  # the shoe said that it was burned; we did not just infer so
    carried_to: str | None = None  # the id of the round that it joined


class Doubled(NamedTuple):
    """A record that repeated the one before it faster than a card can be drawn."""

    face: Card | None
    queued: int | None  # its index among the unplaced cards, if it is one of them


@dataclass(slots=True)
class Deal:
    layout: dict[Place, Card | None] = field(default_factory=dict)
    origins: dict[Place, Origin] = field(default_factory=dict)
    turned: frozenset[Place] = frozenset()
    queue: list[Card | None] = field(default_factory=list)  # drawn during a hold, unplaced
    queue_turned: int = 0
    extras: list[Extra] = field(default_factory=list)
    spoiled: list[Card | None] = field(default_factory=list)  # put aside by a ruling
    shoe_result: ShoeResult | None = None
    ended: bool = False  # the shoe has moved on: no later reading is this hand's
    overflowed: bool = False
    doubled: list[Doubled] = field(default_factory=list)
    # Keyed cards whose readings may yet come, from a floor that is behind.
    unheard: dict[Place, Card | None] = field(default_factory=dict)
    # The steady time up to which people decided the hand without waiting for the reader.
    overtaken_until: datetime | None = None

    @property
    def has_cards(self) -> bool:
        return bool(self.layout or self.queue)

    @property
    def has_drawn_card(self) -> bool:
        """A carried card does not count: it was out, face down, before the betting began."""
        return bool(self.queue) or any(how is not Origin.CARRIED for how in self.origins.values())

    @property
    def awaits_shoe_result(self) -> bool:
        return Origin.SHOE in self.origins.values()

    @property
    def unturned(self) -> list[Place]:
        return [place for place in PLACES if place in self.layout and place not in self.turned]

    @property
    def all_turned(self) -> bool:
        return not self.unturned and self.queue_turned == len(self.queue)

    @property
    def waiting_extras(self) -> list[int]:
        return [index for index, extra in enumerate(self.extras) if extra.fate is None]

    @property
    def doubled_extra(self) -> int | None:
        """The waiting extra card that a doubled record could account for."""
        faces = [doubled.face for doubled in self.doubled]
        return next((i for i in self.waiting_extras if self.extras[i].face in faces), None)

    def as_turned(self) -> Layout:
        """What may be seen at a table that conceals faces.

        Where a third card went would tell on the faces before it, so it waits for their turn.
        """
        seen: dict[Place, Card | None] = {}
        for place in PLACES:
            if place in self.turned:
                seen[place] = self.layout[place]
            elif place in self.layout and (place in OPENING or seen.keys() <= self.turned):
                seen[place] = None
        return seen
