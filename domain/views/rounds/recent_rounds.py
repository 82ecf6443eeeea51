"""The last few finished rounds of a table: those that its dealer may still have to put right."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from domain.model.shoe import Shoe
from domain.model.situation import Situation
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.views.directory import get_by_name
from domain.views.rounds.round_view import RoundView, round_view

_ROUNDS_LOOKED_AT = 8


class RecentRound(NamedTuple):
    round: RoundView
    # The shoe has gone on by itself, with a burn or at most one hand, so the dealer may still be
    # paying this one.
    interrupted: bool
    version: int


def recent_rounds(
    cache: AggregateCache, table_name: str, earlier: Iterable[RecentRound] = ()
) -> list[RecentRound]:
    """Newest first. The views of an `earlier` answer are used again where they still hold."""
    known = {(each.round.shoe, each.round.number, each.version): each.round for each in earlier}
    table = get_by_name(cache, Table, table_name)
    recent: list[RecentRound] = []
    following, only_strays = None, True
    for round_ in islice(Situation(cache, table).rounds_backwards(), _ROUNDS_LOOKED_AT):
        had_money = bool(round_.book.stakes) or any(each.nets for each in round_.reversals)
        if round_.closed_at and (had_money or not round_.is_blank):
            overtaken = following is not None or round_.shoe != table.shoe
            left = round_.shoe != table.shoe and _dealer_began_shoe(cache, table)
            in_hand = only_strays and len(recent) <= 1 and not (left or round_.debts)
            interrupted = had_money and overtaken and in_hand
            view = known.get((round_.shoe, round_.number, round_.version)) or round_view(round_)
            recent.append(RecentRound(view, interrupted, round_.version))
        following = round_
        only_strays &= bool(round_.dealer) and not (round_.opened_by or round_.book.stakes)
    return recent


def _dealer_began_shoe(cache: AggregateCache, table: Table) -> bool:
    """A shoe that began with its burn has no batch number until the dealer gives one."""
    return cache.get(Shoe, Shoe.id_of(table.name, table.shoe)).batch is not None
