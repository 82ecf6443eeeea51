"""Where every card of a shoe went, and a table's shoes in brief."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, func, select

from domain.errors import NotFound
from domain.game.cards import DECK, Card
from domain.game.money import Currency
from domain.game.roads import Result
from domain.language import _
from domain.model.round import Round
from domain.model.shoe import Count, RoundBegun, RoundCounted, Shoe
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.recorder import events_of
from domain.views.directory import get_by_name
from domain.views.log.entries import LogEntry, log_entry
from domain.views.rows import schema

Faces = list[Card | None]


@dataclass(frozen=True, slots=True)
class ShoeAccount:
    """A face that was not read, or is still concealed, is None."""

    table: str
    number: int
    is_latest: bool
    batch: str | None
    decks: int
    started_at: datetime
    start_recorded: bool
    gaps: int
    last_round: int | None
    dealt: Faces
    burned: Faces
    extra: dict[int, Faces]  # by the number of the round
    results: list[Result]
    history: list[LogEntry]

    @property
    def cards_in_all(self) -> int:
        return self.decks * len(DECK)

    @property
    def seen(self) -> Counter[Card | None]:
        extra = [face for faces in self.extra.values() for face in faces]
        return Counter([*self.dealt, *self.burned, *extra])

    @property
    def left(self) -> int:
        """Below zero if more cards came out than the shoe should have held."""
        return self.cards_in_all - self.seen.total()


@dataclass(frozen=True, slots=True)
class ShoeLine:
    number: int
    first_round_at: datetime | None = None
    rounds: int = 0
    turnover: int = 0
    win: int = 0


def shoe_account(
    cache: AggregateCache, currency: Currency, table_name: str, number: int
) -> ShoeAccount:
    table = get_by_name(cache, Table, table_name)
    shoe = cache.find(Shoe, Shoe.id_of(table.name, number))
    if shoe is None:
        raise NotFound(_("{table} has no shoe {number}.", table=table.name, number=number))
    counts = dict(shoe.counts)
    if shoe.rounds:  # the latest may still be taking cards
        counts[shoe.rounds] = Count.of(
            cache.get(Round, Round.id_of(table.name, number, shoe.rounds))
        )
    return ShoeAccount(
        table=table.name,
        number=number,
        is_latest=number == table.shoe,
        batch=shoe.batch,
        decks=shoe.rules.decks,
        started_at=shoe.created_on,
        start_recorded=shoe.start_recorded,
        gaps=shoe.gaps,
        last_round=shoe.last_round,
        dealt=[face for count in counts.values() for face in count.dealt],
        burned=list(shoe.burned),
        extra={round_: list(count.extra) for round_, count in counts.items() if count.extra},
        results=shoe.results,
        history=[
            log_entry(cache, currency, logged)
            for logged in events_of(cache.sql, shoe.id)
            if not isinstance(logged.event, RoundBegun | RoundCounted)
        ],
    )


def shoe_lines(sql: Connection, table: str, newest: int, most: int) -> list[ShoeLine]:
    row, lines = schema.rounds.c, []
    query = select(func.min(row.opened_at), func.count(), func.sum(row.turnover), func.sum(row.win))
    query = query.where(row.shoe == bindparam("shoe"), row.table_name == table)
    for number in range(newest, max(0, newest - most), -1):
        ((first, rounds, turnover, win),) = sql.execute(query, {"shoe": number})
        totals = (datetime.fromisoformat(first), rounds, int(turnover), int(win)) if rounds else ()
        lines.append(ShoeLine(number, *totals))
    return lines
