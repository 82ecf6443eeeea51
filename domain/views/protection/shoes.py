"""A shoe's closed rounds, read from the log for the detectors."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple
from uuid import UUID

from domain.model.round import Round
from domain.model.shoe import Shoe
from domain.model.table import Table
from domain.protection.facts import EVENTS_NEEDED, RoundFacts, facts_of
from domain.protection.shoe_play import Dealt, dealt_from
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.histories import versions_of
from domain.store.recorder import events_of

_MOST_ROUNDS = 500  # four times what ten decks can give


class _Known(NamedTuple):
    version: int
    facts: RoundFacts


class ShoeReader:
    """It remembers each table's shoe in use, which is read again after every round."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[UUID, list[_Known]]] = {}  # each with its shoe's id

    def read(self, sql: Connection, table: str, number: int) -> Dealt | None:
        """Up to the first round that is open or held, since that one's cards bear on the rest."""
        cache = AggregateCache(sql)
        shoe = cache.get(Shoe, Shoe.id_of(table, number))
        read = list(self._closed_rounds(cache, shoe))
        if not shoe.ended:
            self._kept[shoe.table] = shoe.id, read
        if not read:
            return None
        turned = shoe.burned[0] if shoe.burned and shoe.rules.burn == "turned_card" else None
        rounds = [each.facts for each in read]
        return dealt_from(rounds, shoe.rules.decks, turned, _is_over(cache, shoe, len(read)))

    def _closed_rounds(self, cache: AggregateCache, shoe: Shoe) -> Iterator[_Known]:
        kept_shoe, rounds = self._kept.get(shoe.table, (None, []))
        kept = {each.facts.number: each for each in rounds if kept_shoe == shoe.id}
        id_of = partial(Round.id_of, shoe.table, shoe.number)
        versions = versions_of(cache.sql, [id_of(number).hex for number in kept])
        for number in range(1, min(shoe.rounds, _MOST_ROUNDS) + 1):
            identity = id_of(number)
            if (known := kept.get(number)) and known.version == versions.get(identity.hex):
                yield known
                continue
            round_ = cache.get(Round, identity)
            if not round_.is_closed:
                return
            logged = events_of(cache.sql, identity, EVENTS_NEEDED) if round_.flags else []
            facts = facts_of(round_, [each.event for each in logged])
            yield _Known(round_.version, facts)


def _is_over(cache: AggregateCache, shoe: Shoe, closed_rounds: int) -> bool:
    """A table may close in the middle of a shoe, and start no other for days."""
    if shoe.last_round and closed_rounds >= shoe.last_round:
        return True
    is_left = shoe.ended or cache.get(Table, Table.id_of(shoe.table)).dealer.now is None
    return is_left and closed_rounds >= shoe.rounds - (not shoe.ended)
