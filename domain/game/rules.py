"""A house's rules: everything about the game that differs between casinos."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal, NamedTuple

from domain.game.bets import KINDS, Kind
from domain.game.cards import Card
from domain.game.money import Currency
from domain.game.side_bets import SideBet

BUILT_IN = ("standard", "no-commission", "ez", "all")
LONGEST_NAME = 40
PATRONS_PER_SEAT = 3


@dataclass(frozen=True, slots=True)
class Offer:
    """The terms of one kind of bet. Amounts are in the currency's major unit."""

    odds: Mapping[str, Decimal]  # winning line -> net odds, to one
    minimum: Decimal
    maximum: Decimal
    cap: Decimal | None = None  # on all of the table's stakes on it in one round


class Preset(NamedTuple):
    """Limits that a supervisor may put on a table. What is None stays as the rules have it."""

    min: Decimal | None = None  # these three are for the main bets
    max: Decimal | None = None
    cap: Decimal | None = None
    side_min: Decimal | None = None
    side_max: Decimal | None = None
    side_cap: Decimal | None = None

    def applied_to(self, offer: Offer, is_main: bool) -> Offer:
        least, most, cap = self[:3] if is_main else self[3:]
        return Offer(offer.odds, least or offer.minimum, most or offer.maximum, cap or offer.cap)


@dataclass(frozen=True, slots=True)
class Rules:
    name: str
    decks: int
    seats: tuple[str, ...]
    chips: tuple[Decimal, ...]
    payout_unit: Decimal | None  # None is one minor unit
    rounding: Literal["up", "down"]
    commission_percent: Decimal
    commission_taken: Literal["at_once", "marked"]
    burn: Literal["turned_card"] | int
    cut_card: Literal["one_more", "stop"]
    extra_card: Literal["carry", "burn"]
    reveal: Literal["as_dealt", "when_turned"]
    max_gap: Decimal | None
    bets: Mapping[str, Offer]  # all that are offered, the house's own included
    side_bets: Mapping[str, SideBet] = field(default_factory=dict)  # the house's own
    presets: Mapping[str, Preset] = field(default_factory=dict)
    # Thresholds of alerts at these tables, in place of the installation's.
    large_payout: Decimal | None = None
    variance_threshold: Decimal | None = None

    def with_preset(self, name: str | None) -> "Rules":
        """None, or a preset that these rules lack, leaves their own limits."""
        preset = self.presets.get(name or "", Preset())
        offers = self.bets.items()
        return replace(
            self, bets={k: preset.applied_to(o, bool(self.kind(k).backs)) for k, o in offers}
        )

    def kind(self, name: str) -> Kind:
        return self.side_bets[name].kind if name in self.side_bets else KINDS[name]

    @property
    def own_labels(self) -> dict[str, str]:
        return {name: bet.label for name, bet in self.side_bets.items()}

    @property
    def conceals(self) -> bool:
        return self.reveal == "when_turned"

    def cards_to_burn(self, first: Card | None) -> int | None:
        """The size of the whole burn, or None while it hangs on an unknown first card."""
        if self.burn != "turned_card":
            return self.burn
        return None if first is None else 1 + min(first.rank_number, 10)

    def check_currency(self, currency: Currency) -> None:
        """Refuse rules with an amount that the currency cannot express."""
        limits = [
            n for offer in self.bets.values() for n in (offer.minimum, offer.maximum, offer.cap)
        ]
        limits += [limit for preset in self.presets.values() for limit in preset]
        others = self.payout_unit, self.max_gap, self.large_payout, self.variance_threshold
        for amount in (*self.chips, *limits, *others):
            if amount is not None:
                currency.minor(amount)
