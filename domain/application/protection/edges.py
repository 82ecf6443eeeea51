"""How side bets' edges move through a shoe, and what a counter could make of that.

NumPy is loaded only when one of these is first asked for, which keeps the site quick to start.
"""

from fractions import Fraction
from typing import NamedTuple

from domain.application.access import Permission
from domain.application.contexts import QueryContext
from domain.application.tables.settings import profile_text
from domain.application.use_cases import query
from domain.errors import NotFound
from domain.game.cards import DECK
from domain.game.stored_rules import stored_rules
from domain.language import _
from domain.model.round import Round
from domain.model.shoe import Shoe

DEPTHS = (14, 26, 52, 78, 104, 156)  # cards behind the cut card


class EdgePoint(NamedTuple):
    number: int
    round_id: str
    house_edge: float  # before the round
    staked: int


class EdgeLine(NamedTuple):
    kind: str
    label: str
    points: list[EdgePoint]


class Take(NamedTuple):
    """What a perfect counter gains in a shoe, with the cut card at one depth."""

    cards_behind_cut: int
    rounds: float  # on which they bet
    stakes: float  # that they gain
    amount: int  # that they gain at the stake in question, in minor units


class Exposure(NamedTuple):
    kind: str
    label: str
    stake: int
    takes: list[Take]


@query(Permission.PROTECT)
def shoe_edges(context: QueryContext, table: str, number: int) -> list[EdgeLine]:
    """A live edge is a counting aid, so whoever is dealing a shoe gets none for it."""
    from domain.views.protection.shoes import ShoeReader

    at = context.table(table)
    if context.cache.find(Shoe, Shoe.id_of(at.name, number)) is None:
        raise NotFound(_("{table} has no shoe {number}.", table=at.name, number=number))
    is_dealing = at.shoe == number and at.dealer.now == context.clearance.name
    if is_dealing or (dealt := ShoeReader().read(context.sql, at.name, number)) is None:
        return []
    lines: dict[str, EdgeLine] = {}
    for round_, advantages in zip(dealt.rounds, dealt.advantages.tolist(), strict=True):
        identity = str(Round.id_of(at.name, number, round_.number))
        for kind in round_.game.side_bets if round_.cards else ():
            line = lines.setdefault(kind, EdgeLine(kind, round_.game.rules.kind(kind).label, []))
            staked = sum(bet.stake for bet in round_.bets if bet.kind == kind)
            edge = -advantages[dealt.kinds.index(kind)]
            line.points.append(EdgePoint(round_.number, identity, edge, staked))
    return list(lines.values())


@query(Permission.AUDIT)
def exposure(context: QueryContext, profile: str, stake: int | None = None) -> list[Exposure]:
    """A counter's take from each side bet, most first. The default stake is its maximum."""
    from domain.game.seen_odds import game_of
    from domain.protection.yardstick import counters_take

    text = profile_text(context.cache, profile)
    rules, game, exposures = stored_rules(text), game_of(text), []
    for kind in game.side_bets:
        most, takes = stake or context.casino.currency.minor(rules.bets[kind].maximum), []
        for depth in (each for each in DEPTHS if each < rules.decks * len(DECK)):
            stakes, rounds = counters_take(game, kind, depth, rules.cut_card == "one_more")
            takes.append(Take(depth, rounds, stakes, round(Fraction(stakes) * most)))
        exposures.append(Exposure(kind, rules.kind(kind).label, most, takes))
    return sorted(exposures, key=lambda each: -each.takes[0].amount)
