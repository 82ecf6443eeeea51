"""Visits with their figures: from the bets where those were keyed, and else from the rating."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any

from sqlalchemy import Table, bindparam, case, func, select

from domain.language import Labelled, pgettext
from domain.model.ledger import Flow
from domain.model.visit import Rating, Visit
from domain.store.database import Connection
from domain.store.statements import Expression, OrderedJoin, Query, named_rows, unindexed
from domain.views.directory import not_found
from domain.views.money.theo import RuleBook, house_edges, main_edge
from domain.views.patrons.identities import Identity, identity
from domain.views.rows import schema
from domain.views.rows.schema import IS_SETTLED, OF_ROUND, bets, ratings, rounds, visits

_EVER, _NEVER = "1970-01-01T00:00:00.000Z", "9999-01-01T00:00:00.000Z"
_visit, _rating, _round, _entry = visits.c, ratings.c, rounds.c, schema.entries.c


class Basis(Labelled):
    KEYED = "keyed", pgettext("visit", "Keyed")
    RATED = "rated", pgettext("visit", "Rated")
    UNRATED = "unrated", pgettext("visit", "Not rated")


_wanted = ratings.alias("wanted").c  # by their own index, so that no other visit is looked at
HAS_BASIS: dict[Basis, Expression] = {
    Basis.KEYED: _rating.id.is_(None),
    Basis.RATED: _rating.average_bet.is_not(None),
    Basis.UNRATED: _visit.id.in_(select(_wanted.id).where(_wanted.average_bet.is_(None))),
}


@dataclass(frozen=True, slots=True)
class VisitView:
    """Amounts are minor units. Win and theo are the house's."""

    id: str
    who: Identity
    table: str
    seat: str
    slot: int
    seated_at: datetime
    left_at: datetime | None
    basis: Basis
    rating: Rating | None
    rated_by: str | None
    buy_ins: int
    rounds: int  # settled: if keyed, those with their bet, and else all that closed meanwhile
    turnover: int | None
    win: int | None
    exact_theo: Fraction | None

    @property
    def average_bet(self) -> int | None:
        """All that they stake on one round."""
        if self.rating:
            return self.rating.average_bet
        return round(Fraction(self.turnover, self.rounds)) if self.turnover else None

    @property
    def chips_in(self) -> int | None:
        return self.rating.chips_in if self.rating else None

    @property
    def chips_out(self) -> int | None:
        return self.rating.chips_out if self.rating else None

    @property
    def theo(self) -> int | None:
        return None if self.exact_theo is None else round(self.exact_theo)

    @property
    def edge(self) -> Decimal | None:
        """Theo over turnover."""
        if self.exact_theo is None or not self.turnover:
            return None
        return Decimal(round(self.exact_theo * 10**6 / self.turnover)).scaleb(-6)


_other = visits.alias("other").c
_same_chair = [_other[name] == _visit[name] for name in ("patron", "table_name", "seat", "slot")]
# A patron may come back to the same chair. Their bets and cash there are divided where they do.
_EARLIER = select(func.max(_other.seated_at)).where(
    *_same_chair, _other.seated_at < _visit.seated_at
)
_LATER = select(func.min(_other.seated_at)).where(*_same_chair, _other.seated_at > _visit.seated_at)
VISITS = select(
    visits,
    *(column for column in _rating if column.name != "id"),
    _EARLIER.scalar_subquery().label("earlier"),
    _LATER.scalar_subquery().label("later"),
).select_from(visits.outerjoin(ratings, _rating.id == _visit.id))


def _is_given(table: Table, *names: str) -> list[Expression]:
    return [table.c[name] == bindparam(name) for name in names]


# In any tender, less the chips that went back for a marker.
_BOUGHT = case((_entry.flow == Flow.REPAYMENT, -_entry.amount), else_=_entry.amount)
_BUY_INS = select(func.sum(_BOUGHT)).where(
    *_is_given(schema.entries, "patron", "seat", "slot"),
    unindexed(_entry.table_name) == bindparam("table_name"),
    _entry.void_reason.is_(None),
    _entry.at >= bindparam("since"),
    _entry.at < bindparam("until"),
)
_before = rounds.alias("before").c
_IN_PLAY_ON_ARRIVAL = select(func.max(_before.opened_at)).where(
    _before.table_name == bindparam("table_name"), _before.opened_at < bindparam("seated_at")
)
_BETS = (
    select(_round.position, _round.rules, *bets.c["kind", "stake", "net"])
    .select_from(OrderedJoin(rounds, bets, OF_ROUND))
    .where(IS_SETTLED, *_is_given(rounds, "table_name"), *_is_given(bets, "seat", "slot", "patron"))
    .where(_round.opened_at >= func.coalesce(_IN_PLAY_ON_ARRIVAL.scalar_subquery(), ""))
    .where(_round.opened_at <= bindparam("left_at"))
    .where((_round.opened_ms + _round.lasted_ms).between(bindparam("first"), bindparam("last")))
)
_unkeyed = schema.unkeyed_rounds.c
_DEALT = (
    select(_round.rules, func.min(_round.position), func.count())
    .select_from(OrderedJoin(schema.unkeyed_rounds, rounds, _round.position == _unkeyed.position))
    .where(IS_SETTLED, _unkeyed.table_name == bindparam("table_name"))
    .where(_unkeyed.closed_steady > bindparam("seated_steady"))
    .where(_unkeyed.closed_steady <= bindparam("left_steady"))
    .group_by(_round.rules)
)


def visit_views(sql: Connection, wanted: Query) -> Iterator[VisitView]:
    """`wanted` is `VISITS` with conditions and an order."""
    book = RuleBook(sql)
    return (_view(sql, book, row) for row in named_rows(sql, wanted))


def visit_view(sql: Connection, visit_id: str) -> VisitView:
    if visit_id.isprintable():
        for view in visit_views(sql, VISITS.where(_visit.id == visit_id)):
            return view
    raise not_found(Visit, visit_id)


def _view(sql: Connection, book: RuleBook, row: dict[str, Any]) -> VisitView:
    given = row | {name: row[name] or _NEVER for name in ("left_at", "left_steady")}
    given |= {
        "since": row["seated_at"] if row["earlier"] else _EVER,
        "until": row["later"] or _NEVER,
    }
    buy_ins = sql.execute(_BUY_INS, given)[0][0] or 0
    rating = None if row["average_bet"] is None else Rating(*(row[f] for f in Rating._fields))
    basis = Basis.RATED if rating else Basis.UNRATED if row["seated_steady"] else Basis.KEYED
    if basis is Basis.KEYED:
        played, turnover, win, theo = _keyed(sql, book, given)
    else:
        played, turnover, win, theo = _rated(sql, book, given, rating, buy_ins)
    return VisitView(
        **{name: row[name] for name in ("id", "seat", "slot", "rated_by")},
        who=identity(sql, row["patron"]),
        table=row["table_name"],
        seated_at=datetime.fromisoformat(row["seated_at"]),
        left_at=row["left_at"] and datetime.fromisoformat(row["left_at"]),
        basis=basis,
        rating=rating,
        buy_ins=buy_ins,
        rounds=played,
        turnover=turnover,
        win=win,
        exact_theo=theo,
    )


_Play = tuple[int, int | None, int | None, Fraction | None]  # rounds, turnover, win and theo


def _keyed(sql: Connection, book: RuleBook, given: dict[str, Any]) -> _Play:
    closed = {"first": _ms(given["since"]), "last": _ms(given["until"]) - 1}
    played, stakes, win = set(), dict[tuple[str, str], int](), 0
    for position, rules, kind, stake, net in sql.execute(_BETS, given | closed):
        played.add(position)
        under = book.text(rules, position), kind
        stakes[under], win = stakes.get(under, 0) + stake, win - net
    theos = (stake * house_edges(rules)[kind] for (rules, kind), stake in stakes.items())
    return len(played), sum(stakes.values()), win, sum(theos, Fraction())


def _rated(
    sql: Connection, book: RuleBook, given: dict[str, Any], rating: Rating | None, buy_ins: int
) -> _Play:
    dealt = sql.execute(_DEALT, given)
    count = sum(number for *_, number in dealt)
    if rating is None:
        return count, None, None, None
    edges = (number * main_edge(book.text(rules, position)) for rules, position, number in dealt)
    win = None if rating.chips_out is None else buy_ins + rating.chips_in - rating.chips_out
    return count, count * rating.average_bet, win, rating.average_bet * sum(edges, Fraction())


def _ms(time: str) -> int:
    return round(datetime.fromisoformat(time).timestamp() * 1000)
