"""The simulated staff's console: the real use cases, tried with a person's patience.

Their work is a script: a generator that yields the seconds to wait. Whoever runs it owns the
clock, so the same people serve a flat-out simulation and the demo.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar
from uuid import UUID

from domain.application.access import Actor
from domain.application.casino import Casino
from domain.application.contexts import CallSupervisor
from domain.errors import Overtaken, StoreUnavailable, WrongMoment
from domain.model.round import Round
from domain.model.round_state import Status
from domain.model.situation import Situation
from domain.model.table import Table
from domain.views.directory import get_by_name
from domain.views.rounds.round_view import RoundView, round_view
from shoe_driver.simulator.mistakes import Played

T = TypeVar("T")
Script = Generator[float, None, T]

RETRY_SECONDS = 0.5
PATIENCE = 60  # tries, before a person gives up on a step


@dataclass(slots=True)
class Crew:
    """Everybody at a table shares one, so a relief takes over by changing it."""

    dealer: Actor
    supervisor: Actor
    manager: Actor  # a second supervisor, for what takes two
    cage: tuple[Actor, Actor] | None = None  # two cashiers


class Glance(NamedTuple):
    """What the console says of the table as a whole."""

    shoe: int
    burning: bool
    cut_card_out: bool
    shoe_finished: bool
    latest_id: str | None
    coming_id: str  # the round that the next card belongs to, open or not
    mid_hand: bool
    extra_waiting: bool
    rules: str  # of the next round, as they are stored


@dataclass(slots=True)
class Console:
    casino: Casino
    table: str
    crew: Crew

    def attempt(self, use_case: Callable[..., T], *arguments: object) -> Script[T]:
        """If the moment is wrong, wait a little and try again."""
        for _ in range(PATIENCE):
            try:
                return use_case(self.casino, *arguments)
            except (Overtaken, CallSupervisor):
                raise  # waiting will not help
            except (WrongMoment, StoreUnavailable):
                yield RETRY_SECONDS
        return use_case(self.casino, *arguments)

    def round(self, round_id: str) -> Script[RoundView | None]:
        def view(situation: Situation) -> RoundView | None:
            round_ = situation.aggregates.find(Round, UUID(round_id))
            return round_view(round_, worked=False) if round_ else None

        return self.attempt(_look, self.table, view)

    def is_open(self, round_id: str) -> Script[bool]:
        def view(situation: Situation) -> bool:
            round_ = situation.aggregates.find(Round, UUID(round_id))
            return round_ is not None and round_.status is Status.OPEN

        return self.attempt(_look, self.table, view)

    def follow(self, played: Played) -> Script[None]:
        """A round that stood empty into a new gaming day has given way to another."""

        played.round_id = yield from self.attempt(_in_place_of, played.round_id)

    def glance(self) -> Script[Glance]:
        return self.attempt(_look, self.table, _glance)


def _look(casino: Casino, table: str, view: Callable[[Situation], T]) -> T:
    with casino.unchecked() as context:  # which sees a batch that is not yet committed
        situation = Situation(context.tx, get_by_name(context.tx, Table, table))
        if context.has_backlog(situation.table):
            raise WrongMoment(f"Readings from {table} are still being recorded.")
        return view(situation)


def _in_place_of(casino: Casino, round_id: str) -> str:
    with casino.store.write() as tx:
        while (round_ := tx.find(Round, UUID(round_id))) and round_.is_closed and round_.is_blank:
            later = tx.find(Round, Round.id_of(round_.table, round_.shoe, round_.number + 1))
            if later is None or later.gaming_day == round_.gaming_day:
                break
            round_id = str(later.id)
    return round_id


def _glance(situation: Situation) -> Glance:
    table, shoe, playing = situation.table, situation.shoe, situation.in_play
    number = (shoe.rounds if shoe else 0) + (playing is None)
    return Glance(
        shoe=table.shoe,
        burning=bool(shoe and shoe.burning),
        cut_card_out=bool(shoe and shoe.last_round),
        shoe_finished=bool(shoe and shoe.is_finished and not playing),
        latest_id=str(situation.round.id) if situation.round else None,
        coming_id=str(Round.id_of(table.name, table.shoe, number)),
        mid_hand=bool(playing and playing.deal.has_cards),
        extra_waiting=bool(situation.waiting_extras()),
        rules=table.rules.now,
    )
