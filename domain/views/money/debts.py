"""What rulings have left to be paid or collected."""

from dataclasses import dataclass
from datetime import date
from uuid import UUID

from sqlalchemy import bindparam, select

from domain.game.money import Currency
from domain.language import _
from domain.model.book import Chair
from domain.model.debt import Debt
from domain.model.round import Round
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


def owing_at(cache: AggregateCache, table: str) -> list[Owing]:
    """Oldest first. Any beyond `MOST_ROUNDS` appear as these are cleared."""
    return _owing(cache, _AT_TABLE, table)


def owing_from(cache: AggregateCache, day: date) -> list[Owing]:
    return _owing(cache, _OF_DAY, str(day))


def due_in_words(seat: str, slot: int, amount: int, currency: Currency) -> str:
    due = {"chips": currency.shown(abs(amount)), "seat": Chair(seat, slot).label}
    if amount > 0:
        return _("pay {chips} to seat {seat}", **due)
    return _("collect {chips} from seat {seat}", **due)


def _owing(cache: AggregateCache, query: Query, value: str) -> list[Owing]:
    rows = cache.sql.execute(query, {"value": value})
    rounds = [cache.get(Round, UUID(identity)) for (identity,) in rows]
    return [Owing(str(r.id), r.table, r.shoe, r.number, r.open_debts) for r in rounds]
