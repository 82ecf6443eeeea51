"""The last few finished rounds of a table: those that its dealer may still have to put right."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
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
    # A ruling moved its money after the dealer had gone on, so no pay sheet has shown that.
    ruled_later: bool
    # Only stray cards have opened rounds since, so the dealer may still be paying this one.
    interrupted: bool
    version: int


def recent_rounds(
    space: Workspace, table_name: str, earlier: Iterable[RecentRound] = ()
) -> list[RecentRound]:
    """Newest first. The views of an `earlier` answer are used again where they still hold."""
    known = {(each.round.id, each.version): each.round for each in earlier}
    table = named(space, Table, table_name)
    recent = []
    following, only_strays = None, True
    for round_ in islice(_backwards(space, table), _ROUNDS_LOOKED_AT):
        if round_.closed_at and not (round_.is_blank and not round_.earlier_nets):
            moved_at = round_.closed_at if round_.earlier_nets is None else round_.modified_on
            had_money = bool(round_.book.stakes or round_.earlier_nets)
            # The last round of an earlier shoe has left the screen even before another opens.
            later = moved_at > following.created_on if following else False
            if following is None and round_.shoe != table.shoe:
                later = moved_at > space.get(Shoe, Shoe.id_of(table.name, table.shoe)).created_on
            interrupted = had_money and following is not None and only_strays and not later
            view = known.get((str(round_.id), round_.version)) or round_view(round_)
            recent.append(RecentRound(view, had_money and later, interrupted, round_.version))
        following = round_
        only_strays &= bool(round_.dealer) and not (round_.opened_by or round_.book.stakes)
    return recent


def _backwards(space: Workspace, table: Table) -> Iterator[Round]:
    for shoe in range(table.shoe, max(0, table.shoe - 2), -1):
        for number in range(space.get(Shoe, Shoe.id_of(table.name, shoe)).rounds, 0, -1):
            yield space.get(Round, Round.id_of(table.name, shoe, number))
