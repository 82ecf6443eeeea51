"""A table's limits: those of the round in play, those of the next, and who keeps lower ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from domain.game.money import Currency
from domain.game.rules import Rules
from domain.game.stored_rules import stored_rules
from domain.model.book import Chair
from domain.model.table import Table


class Span(NamedTuple):
    """The limits of several bets in brief, in minor units. A cap is given if they all have it."""

    minimum: int
    maximum: int
    cap: int | None


@dataclass(frozen=True, slots=True)
class LimitsView:
    preset: str | None  # None is the profile's own limits
    now: Rules  # of the round being played, or else of the next
    coming: Rules
    kept: Mapping[Chair, Mapping[str, int]]  # a seated patron's lower minimums, by kind of bet

    @property
    def are_changing(self) -> bool:
        return self.now is not self.coming and _limits(self.now) != _limits(self.coming)

    def kept_main(self, chair: Chair) -> int | None:
        """The least that this patron may stake on a main bet, if others must stake more."""
        own = self.kept.get(chair, {}).items()
        kept = [n for kind, n in own if kind in self.coming.bets and self.coming.kind(kind).backs]
        return min(kept, default=None)


def limits_view(table: Table, playing: Rules | None) -> LimitsView:
    coming = stored_rules(table.rules.now)
    kept: dict[Chair, dict[str, int]] = {}
    for spot, least in sorted(table.kept_minimums.items()):
        if spot.kind in coming.bets:
            kept.setdefault(spot.chair, {})[spot.kind] = least
    return LimitsView(table.preset, playing or coming, coming, kept)


def span_of(rules: Rules, currency: Currency, main: bool = True) -> Span | None:
    """Of the main bets, or of the others. None if there are no such bets."""
    offers = [offer for kind, offer in rules.bets.items() if bool(rules.kind(kind).backs) == main]
    if not offers:
        return None
    cap, *other_caps = {offer.cap for offer in offers}
    return Span(
        currency.minor(min(offer.minimum for offer in offers)),
        currency.minor(max(offer.maximum for offer in offers)),
        currency.minor(cap) if cap and not other_caps else None,
    )


def _limits(rules: Rules) -> dict[str, object]:
    return {kind: (offer.minimum, offer.maximum, offer.cap) for kind, offer in rules.bets.items()}
