"""What rulings have left to be paid or collected."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from sqlalchemy import bindparam, select

from domain.game.money import Currency
from domain.language import _
from domain.model.book import Chair
from domain.model.debt import Debt
from domain.model.round import Round
from domain.model.situation import Situation
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.statements import Query, inline
from domain.views.rows.schema import owing

MOST_ROUNDS = 100
_OLDEST = select(owing.c.id).order_by(owing.c.position).limit(inline(MOST_ROUNDS))
_AT_TABLE, _OF_DAY = (_OLDEST.where(c == bindparam("value")) for c in owing.c["table_name", "day"])


@dataclass(frozen=True, slots=True)
class Owing:
    """One round's debts that are neither settled nor written off."""

    round_id: str
    table: str
    shoe: int
    number: int
    debts: list[Debt]
    departed: set[Chair]  # whose patrons have left since


@dataclass(frozen=True, slots=True)
class Move:
    """Chips that change hands once: one debt, or what several of a patron's come to."""

    seat: str
    slot: int
    amount: int
    debts: list[Debt]

    @property
    def rolling(self) -> bool:
        return self.debts[0].rolling


def moves_of(debts: Iterable[Debt]) -> list[Move]:
    """A correction that is itself corrected leaves debts both ways. The patron may never have
    had the chips that one of them asks back, so those make one move.
    """
    by_chair: dict[tuple[Chair, bool], list[Debt]] = {}
    for debt in debts:
        if not debt.cleared_at:
            by_chair.setdefault((Chair(debt.seat, debt.slot), debt.rolling), []).append(debt)
    moves = []
    for (chair, _rolling), theirs in by_chair.items():
        both_ways = len({debt.amount > 0 for debt in theirs}) > 1
        for together in [theirs] if both_ways else [[debt] for debt in theirs]:
            moves.append(Move(*chair, sum(debt.amount for debt in together), together))
    return moves


def owing_at(cache: AggregateCache, table: str) -> list[Owing]:
    """Oldest first. Any beyond `MOST_ROUNDS` appear as these are cleared."""
    return _owing(cache, _AT_TABLE, table)


def owing_from(cache: AggregateCache, day: date) -> list[Owing]:
    return _owing(cache, _OF_DAY, str(day))


def chips_in_words(amount: int, rolling: bool, currency: Currency) -> str:
    shown = currency.shown(abs(amount))
    return _("{amount} in rolling chips", amount=shown) if rolling else shown


def due_in_words(
    seat: str, slot: int, amount: int, is_stake: bool, currency: Currency, rolling: bool = False
) -> str:
    due = {"chips": chips_in_words(amount, rolling, currency), "seat": Chair(seat, slot).label}
    if is_stake:
        return _("return the stake of {chips} to seat {seat}", **due)
    if amount > 0:
        return _("pay {chips} to seat {seat}", **due)
    return _("collect {chips} from seat {seat}", **due)


def _owing(cache: AggregateCache, query: Query, value: str) -> list[Owing]:
    rows = cache.sql.execute(query, {"value": value})
    return [_owing_of(cache, cache.get(Round, UUID(identity))) for (identity,) in rows]


def _owing_of(cache: AggregateCache, round_: Round) -> Owing:
    situation = Situation(cache, cache.get(Table, Table.id_of(round_.table)))
    chairs = {Chair(debt.seat, debt.slot) for debt in round_.open_debts}
    departed = {chair for chair in chairs if situation.has_left(round_, chair)}
    place = round_.table, round_.shoe, round_.number
    return Owing(str(round_.id), *place, round_.open_debts, departed)
