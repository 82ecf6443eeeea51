"""The last few finished rounds of a table: those that its dealer may still have to put right."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from domain.model.round import Round
from domain.model.shoe import Shoe
from domain.model.table import Table
from domain.store.workspace import Workspace
from domain.views.directory import named
from domain.views.rounds.round_view import RoundView, round_view

_ROUNDS_LOOKED_AT = 8


@dataclass(frozen=True, slots=True)
class RecentRound:
    round: RoundView
    # Its settlements, counted from 0, that came after the dealer had gone on: no pay sheet has
    # shown what they moved.
    ruled_later: list[int]
    # The shoe has gone on by itself, with a burn or at most one hand, so the dealer may still be
    # paying this one.
    interrupted: bool
    version: int


def recent_rounds(
    space: Workspace, table_name: str, earlier: Iterable[RecentRound] = ()
) -> list[RecentRound]:
    """Newest first. The views of an `earlier` answer are used again where they still hold."""
    known = {(each.round.id, each.version): each.round for each in earlier}
    table = named(space, Table, table_name)
    recent: list[RecentRound] = []
    following, only_strays = None, True
    for round_ in islice(_backwards(space, table), _ROUNDS_LOOKED_AT):
        had_money = bool(round_.book.stakes) or any(each.nets for each in round_.reversals)
        if round_.closed_at and (had_money or not round_.is_blank):
            moved_at = [round_.closed_at, *(reversal.at for reversal in round_.reversals)]
            left_at = _left_screen_at(space, table, round_, following) if had_money else None
            later = [number for number, at in enumerate(moved_at) if left_at and at > left_at]
            overtaken = following is not None or round_.shoe != table.shoe
            left = round_.shoe != table.shoe and _dealer_began_shoe(space, table)
            in_hand = only_strays and len(recent) <= 1 and not (left or later)
            interrupted = had_money and overtaken and in_hand
            view = known.get((str(round_.id), round_.version)) or round_view(round_)
            recent.append(RecentRound(view, later, interrupted, round_.version))
        following = round_
        only_strays &= bool(round_.dealer) and not (round_.opened_by or round_.book.stakes)
    return recent


def _dealer_began_shoe(space: Workspace, table: Table) -> bool:
    """A shoe that began with its burn has no batch number until the dealer gives one."""
    return space.get(Shoe, Shoe.id_of(table.name, table.shoe)).batch is not None


def _left_screen_at(
    space: Workspace, table: Table, round_: Round, following: Round | None
) -> datetime | None:
    if following:
        return following.created_on
    if round_.shoe != table.shoe:  # a new shoe clears the screen even before a round opens
        return space.get(Shoe, Shoe.id_of(table.name, table.shoe)).created_on
    return None


def _backwards(space: Workspace, table: Table) -> Iterator[Round]:
    for shoe in range(table.shoe, max(0, table.shoe - 2), -1):
        for number in range(space.get(Shoe, Shoe.id_of(table.name, shoe)).rounds, 0, -1):
            yield space.get(Round, Round.id_of(table.name, shoe, number))
