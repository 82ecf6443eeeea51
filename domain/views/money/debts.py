"""What rulings have left to be paid or collected."""

from dataclasses import dataclass
from datetime import date
from uuid import UUID

from domain.game.money import Currency
from domain.model.debt import Debt
from domain.model.round import Round
from domain.store.aggregate_cache import AggregateCache

MOST_ROUNDS = 100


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
    return _owing(cache, "table_name = ?", table)


def owing_from(cache: AggregateCache, day: date) -> list[Owing]:
    return _owing(cache, "day = ?", str(day))


def due_in_words(seat: str, slot: int, amount: int, currency: Currency) -> str:
    chips, patron = currency.shown(abs(amount)), f" (slot {slot})" if slot > 1 else ""
    return (
        f"pay {chips} to seat {seat}{patron}"
        if amount > 0
        else f"collect {chips} from seat {seat}{patron}"
    )


def _owing(cache: AggregateCache, condition: str, value: str) -> list[Owing]:
    query = f"SELECT id FROM owing WHERE {condition} ORDER BY position LIMIT {MOST_ROUNDS}"
    rounds = [
        cache.get(Round, UUID(identity)) for (identity,) in cache.sql.execute(query, (value,))
    ]
    return [Owing(str(r.id), r.table, r.shoe, r.number, r.open_debts) for r in rounds]
