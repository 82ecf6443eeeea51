"""The last few finished rounds of a table: those that its dealer may still have to put right."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from domain.game.outcome import Outcome
from domain.model.book import on_the_felt
from domain.model.round import Round
from domain.model.round_state import Declined
from domain.model.shoe import Shoe
from domain.model.situation import Situation
from domain.model.table import Table
from domain.model.verdict import fitting_actions
from domain.store.aggregate_cache import AggregateCache
from domain.store.histories import versions_of
from domain.views.directory import get_by_name
from domain.views.rounds.round_view import RoundView, round_view

_ROUNDS_LOOKED_AT = 8


class RecentRound(NamedTuple):
    """It is small, since every console on a floor keeps several."""

    id: UUID
    version: int
    shoe: int
    number: int
    outcome: Outcome | None
    staked: int  # on the felt
    keyed: bool
    can_be_corrected: bool
    declined: Declined | None  # its latest proposal, unless another has been made
    # Set if the shoe has gone on by itself, with a burn or at most one hand, so that the dealer may
    # still be paying this one.
    interrupted: RoundView | None = None


def recent_rounds(
    cache: AggregateCache, table_name: str, earlier: Iterable[RecentRound] = ()
) -> list[RecentRound]:
    """Newest first. A round of an `earlier` answer is not loaded again unless it has changed."""
    known = _unchanged(cache, earlier)
    table = get_by_name(cache, Table, table_name)
    recent: list[RecentRound] = []
    is_overtaken, only_strays = False, True
    for identity in islice(Situation(cache, table).round_ids_backwards(), _ROUNDS_LOOKED_AT):
        may_be_in_hand = only_strays and len(recent) <= 1
        if identity in known and not may_be_in_hand:
            recent.append(known[identity])
            continue
        round_ = cache.get(Round, identity)
        had_money = bool(round_.book.stakes) or any(each.nets for each in round_.reversals)
        if round_.closed_at and (had_money or not round_.is_blank):
            is_of_last_shoe = round_.shoe != table.shoe
            left = is_of_last_shoe and _dealer_began_shoe(cache, table)
            in_hand = may_be_in_hand and not (left or round_.debts)
            is_interrupted = had_money and (is_overtaken or is_of_last_shoe) and in_hand
            recent.append(_in_brief(round_, is_interrupted))
        is_overtaken = True
        only_strays &= bool(round_.dealer) and not (round_.opened_by or round_.book.stakes)
    return recent


def _unchanged(cache: AggregateCache, earlier: Iterable[RecentRound]) -> dict[UUID, RecentRound]:
    by_hex = {each.id.hex: each for each in earlier if not each.interrupted}
    versions = versions_of(cache.sql, list(by_hex))
    return {each.id: each for key, each in by_hex.items() if versions.get(key) == each.version}


def _in_brief(round_: Round, is_interrupted: bool) -> RecentRound:
    return RecentRound(
        id=round_.id,
        version=round_.version,
        shoe=round_.shoe,
        number=round_.number,
        outcome=round_.outcome,
        staked=sum(on_the_felt(round_.book.stakes).values()),
        keyed=round_.keyed,
        can_be_corrected=bool(fitting_actions(round_)),
        declined=None if round_.proposal else round_.declined,
        interrupted=round_view(round_) if is_interrupted else None,
    )


def _dealer_began_shoe(cache: AggregateCache, table: Table) -> bool:
    """A shoe that began with its burn has no batch number until the dealer gives one."""
    return cache.get(Shoe, Shoe.id_of(table.name, table.shoe)).batch is not None
