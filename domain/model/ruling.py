"""What a supervisor can decide about a round."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypedDict

from domain.game.cards import Card
from domain.game.drawing import Place
from domain.language import Labelled, _
from domain.model.book import Spot, Stakes
from domain.model.deal import Fate

MAX_REASON_LENGTH = 300


class Action(Labelled):
    CONFIRM = "confirm", _("Confirm the cards as read")
    KEY_IN = "key_in", _("Key in what is missing")
    CORRECT_CARDS = "correct_cards", _("Replace or reorder the cards")
    GIVE_TO_BANKER = "give_to_banker", _("Give Player's undue card to Banker")
    TREAT_AS_EXTRA = "treat_as_extra", _("Treat the undue card as extra")
    CORRECT_BETS = "correct_bets", _("Correct the bets")
    CARRY_EXTRA = "carry_extra", _("Carry the extra card to the next round")
    BURN_EXTRA = "burn_extra", _("Burn the extra card")
    VOID = "void", _("Void the round")
    COUNT_ONCE = "count_once", _("Count the doubled record as one card")
    DROP_EXTRA = "drop_extra", _("Drop the extra card as a doubled record")

    @property
    def is_about_extras(self) -> bool:
        return self in FATES


FATES = {
    Action.CARRY_EXTRA: Fate.CARRIED,
    Action.BURN_EXTRA: Fate.BURNED,
    Action.DROP_EXTRA: Fate.DROPPED,
}


class StakeFields(TypedDict):
    seat: str
    kind: str
    slot: int
    stake: int


class RulingFields(TypedDict):
    action: str
    reason: str
    cards: dict[str, str]
    stakes: list[StakeFields]
    queued: int | None
    burn_rest: bool
    stand: list[int]
    strike: list[int]


@dataclass(frozen=True, slots=True)
class Ruling:
    action: Action
    reason: str = ""
    # KEY_IN: the missing cards. CORRECT_CARDS: the whole hand. VOID: optionally the cards that
    # were really dealt, so that a misread one does not stay in the shoe's account.
    cards: Mapping[Place, Card] = field(default_factory=dict)
    # CORRECT_BETS: the new stake of each spot that changes, 0 to take a bet away.
    stakes: Stakes = field(default_factory=dict)
    # CORRECT_CARDS and VOID: how many of the unplaced cards were this hand's.
    queued: int | None = None
    # Unplaced cards that were not this hand's are dealt as the next rounds, unless burned.
    burn_rest: bool = False
    # The numbers of the changes to the bets in doubt that stand, and of those that are struck.
    stand: frozenset[int] = frozenset()
    strike: frozenset[int] = frozenset()

    def fields(self) -> RulingFields:
        return RulingFields(
            action=self.action.value,
            reason=self.reason,
            cards={place.value: card.code for place, card in self.cards.items()},
            stakes=[
                StakeFields(seat=spot.seat, kind=spot.kind, slot=spot.slot, stake=stake)
                for spot, stake in self.stakes.items()
            ],
            queued=self.queued,
            burn_rest=self.burn_rest,
            stand=sorted(self.stand),
            strike=sorted(self.strike),
        )

    @staticmethod
    def from_fields(fields: RulingFields) -> "Ruling":
        return Ruling(
            Action(fields["action"]),
            fields["reason"],
            {Place(place): Card.parse(code) for place, code in fields["cards"].items()},
            {Spot(bet["seat"], bet["kind"], bet["slot"]): bet["stake"] for bet in fields["stakes"]},
            fields["queued"],
            fields["burn_rest"],
            frozenset(fields["stand"]),
            frozenset(fields["strike"]),
        )
