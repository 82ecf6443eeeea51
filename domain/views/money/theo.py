"""Theo: stake times house edge, each bet under its own round's rules. Exact, in minor units.

The first call in a process counts the odds, which is slow: never make it under the write lock.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import cast

from sqlalchemy import func, select

from domain.game.bets import KINDS
from domain.game.drawing import Side
from domain.game.odds import BetOdds, exact_odds
from domain.game.stored_rules import stored_rules
from domain.model.round_events import Opened
from domain.model.round_state import Paid
from domain.store.database import Connection
from domain.store.recorder import event_at
from domain.store.statements import Expression
from domain.views.rows.schema import IS_SETTLED, OF_ROUND, bets, rounds


@lru_cache(maxsize=256)
def bet_odds(rules_text: str) -> Mapping[str, BetOdds]:
    rules = stored_rules(rules_text)
    return exact_odds(rules, rules.decks).bets


@lru_cache(maxsize=256)
def house_edges(rules_text: str) -> dict[str, Fraction]:
    return {kind: odds.house_edge for kind, odds in bet_odds(rules_text).items()}


class RuleBook:
    """The rules behind each digest in `rounds.rules`, read from any one round that had them."""

    def __init__(self, sql: Connection) -> None:
        self._sql = sql
        self._texts: dict[str, str] = {}

    def text(self, digest: str, position: int) -> str:
        if digest not in self._texts:
            if (logged := event_at(self._sql, position)) is None:
                raise LookupError(f"The log has no event {position}.")
            self._texts[digest] = cast(Opened, logged.event).rules
        return self._texts[digest]

    def theo(self, digest: str, position: int, kind: str, stake: int) -> Fraction:
        return stake * house_edges(self.text(digest, position))[kind]


def theo_of(sql: Connection, condition: Expression) -> Fraction:
    """Of the settled bets that meet a condition on `bets` joined to `rounds`."""
    rows = sql.execute(
        select(rounds.c.rules, func.min(rounds.c.position), bets.c.kind, func.sum(bets.c.stake))
        .join_from(bets, rounds, OF_ROUND)
        .where(IS_SETTLED, condition)
        .group_by(rounds.c.rules, bets.c.kind)
    )
    book = RuleBook(sql)
    return sum((book.theo(*row) for row in rows), Fraction())


def theo_of_paid(rules_text: str, paid: Iterable[Paid]) -> Fraction:
    return sum((bet["stake"] * house_edges(rules_text)[bet["kind"]] for bet in paid), Fraction())


@lru_cache(maxsize=256)
def main_edge(rules_text: str) -> Fraction:
    """The mean of the edges on Player and Banker, since a rating does not say which was backed.

    Where the rules offer a side in several forms, the plainest stands for it.
    """
    edges = house_edges(rules_text)
    offered = ([k for k in KINDS if k in edges and KINDS[k].backs is side] for side in Side)
    main = [edges[kinds[0]] for kinds in offered if kinds] or list(edges.values())
    return sum(main, Fraction()) / len(main)
