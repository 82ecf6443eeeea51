"""What a profile's odds leave to the house, and what is amiss with them."""

from functools import lru_cache
from typing import NamedTuple

from domain.game.odds import exact_odds, idle_lines
from domain.game.stored_rules import stored_rules
from domain.language import _


class HouseEdges(NamedTuple):
    by_kind: dict[str, float]  # fractions of one
    warnings: list[str]


@lru_cache(maxsize=32)
def house_edges(text: str) -> HouseEdges:
    """`text` has every setting spelt out. This is slow, so keep it out of a transaction."""
    rules = stored_rules(text)
    edges = {k: float(bet.house_edge) for k, bet in exact_odds(rules, rules.decks).bets.items()}
    warnings: list[str] = [
        _("The odds of {bet} favour the patron.", bet=rules.kind(kind).label)
        for kind, edge in edges.items()
        if edge < 0
    ]
    warnings += [
        _("No hand reaches line {number} of {bet}.", number=number, bet=rules.kind(kind).label)
        for kind, number in idle_lines(rules, rules.decks)
    ]
    return HouseEdges(edges, warnings)
