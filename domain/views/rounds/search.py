"""Lists of round records, in keyset pages.

A page walks an index in order of time until it is full. That is slow only when matches are rare,
so each rare kind of match has an index of its own to start from.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from operator import eq, ge, gt, le, lt

from sqlalchemy import bindparam, select, tuple_

from domain.clock import utc_text
from domain.errors import BadValue
from domain.language import _
from domain.model.round_state import Status
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection, Row
from domain.store.histories import BEGINNINGS, EVENTS
from domain.store.patron_details import member
from domain.store.statements import Expression, OrderedJoin, Query, given, unindexed
from domain.views.directory import names
from domain.views.rounds.record import RoundRecord
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.stored_record import record_in
from domain.views.rows.schema import (
    IS_FLAGGED,
    IS_UNSETTLED,
    OF_ROUND,
    batches,
    bets,
    ids_of,
    patrons,
    rounds,
)
from domain.views.tables.pits import tables_in

_BOOKMARK = re.compile(r"([0-9T:.Z-]{24})_([0-9]{1,18})")
_FEW_ENOUGH_TO_SORT = 2000
# Whatever its zone and its first hour, a gaming day lies this near to its date in UTC.
DAY_MARGIN = timedelta(days=3)
_round, _bet = rounds.c, bets.c
_MEMBER = select(patrons.c.member).filter_by(id=bindparam("id"))
_IDS = ids_of(bindparam("member"))


@dataclass(frozen=True, slots=True)
class RoundPage:
    records: list[RoundRecord]
    next: str | None  # pass it as `after` for the following page


def round_page(
    sql: Connection,
    wanted: RoundFilter,
    after: str | None = None,
    limit: int = 50,
    newest_first: bool = True,
) -> RoundPage:
    rows, following = _page_of_rows(sql, wanted, after, limit, newest_first, AggregateCache(sql))
    return RoundPage([record_in(sql, *row) for row in rows], following)


def _page_of_rows(
    sql: Connection,
    wanted: RoundFilter,
    after: str | None,
    limit: int,
    newest_first: bool,
    cache: AggregateCache,  # so that a run of pages loads a pit's tables once
) -> tuple[list[Row], str | None]:
    """Each round's status and record, and the mark of the next page."""
    if wanted.patron:
        wanted = replace(wanted, patron=member_id(sql, wanted.patron))
    shortcut = _shortcut(sql, wanted)
    conditions = _of_round(sql, wanted, shortcut is not None) + _of_bet(wanted)
    if wanted.pit:
        tables = tables_in(cache, wanted.pit)[1]
        conditions.append(unindexed(_round.table_name).in_(tables))
    if shortcut is not None:
        conditions.append(_round.position.in_(shortcut))
    earliest, latest = _time_bounds(wanted)
    if after:
        bookmark = _BOOKMARK.fullmatch(after)
        if not bookmark:
            raise BadValue(_("That is not the mark of a page."), "after")
        (latest if newest_first else earliest).append((bookmark[1], int(bookmark[2])))
    # One bound on each side, since an index can be entered at only one.
    place = tuple_(_round.opened_at, _round.position)
    conditions += given(
        (place, gt, max(earliest, default=None)), (place, lt, min(latest, default=None))
    )
    order = [column.desc() if newest_first else column for column in place.clauses]
    query = select(*_round["opened_at", "position", "status", "record"]).where(*conditions)
    rows = sql.execute(query.order_by(*order).limit(limit + 1))
    following = "{}_{}".format(*rows[limit - 1]) if len(rows) > limit else None
    return [row[2:] for row in rows[:limit]], following


def every_round(sql: Connection, wanted: RoundFilter) -> Iterator[RoundRecord]:
    """Oldest first, in constant memory."""
    return (record_in(sql, *row) for rows in pages_of_rows(sql, wanted) for row in rows)


def pages_of_rows(sql: Connection, wanted: RoundFilter) -> Iterator[list[Row]]:
    """Of `every_round`, each as its status and its stored record."""
    after, cache = None, AggregateCache(sql)
    while True:
        rows, after = _page_of_rows(sql, wanted, after, 250, newest_first=False, cache=cache)
        yield rows
        if after is None:
            return


def as_stored(sql: Connection, kind: type[Table] | type[Staff], name: str | None) -> str | None:
    """A name in the letter case that it was given."""
    if name is None:
        return None
    known = names(sql, Table) if kind is Table else names(sql, Staff)
    return next((each for each in known if each.casefold() == name.casefold()), name)


def member_id(sql: Connection, patron: str) -> str:
    """Whose play it counts as. `patron` is an id, or a member number."""
    for (identity,) in sql.execute(_MEMBER, {"id": patron}):
        return str(identity)
    details = member(sql, patron)
    return details.id if details else patron


def ids_of_person(sql: Connection, patron: str) -> set[str]:
    return {identity for (identity,) in sql.execute(_IDS, {"member": member_id(sql, patron)})}


def rounds_changed(sql: Connection, day: date, since: int) -> bool:
    """Whether any round of a gaming day has an event after this position."""
    owners = OrderedJoin(EVENTS, BEGINNINGS, EVENTS.c.aggregate == BEGINNINGS.c.aggregate)
    source = OrderedJoin(owners, rounds, _round.position == BEGINNINGS.c.position)
    changed = select(_round.position).select_from(source).where(_round.day == str(day))
    return bool(sql.execute(changed.where(EVENTS.c.position > since).limit(1)))


def _time_bounds(wanted: RoundFilter) -> tuple[list[tuple[str, int]], list[tuple[str, int]]]:
    earliest = [utc_text(wanted.since)] if wanted.since else []
    earliest += [str(wanted.from_day - DAY_MARGIN)] if wanted.from_day else []
    latest = [utc_text(wanted.until)] if wanted.until else []
    latest += [str(wanted.to_day + DAY_MARGIN)] if wanted.to_day else []
    return [(time, 0) for time in earliest], [(time, 0) for time in latest]


def _of_round(sql: Connection, wanted: RoundFilter, has_shortcut: bool) -> list[Expression]:
    unsettled = wanted.status not in (None, Status.SETTLED)
    table: Expression = _round.table_name
    dealer: Expression = _round.dealer
    if has_shortcut or unsettled or wanted.flag:  # each is a better way in
        table, dealer = unindexed(table), unindexed(dealer)
    conditions = given(
        (table, eq, as_stored(sql, Table, wanted.table)),
        (dealer, eq, as_stored(sql, Staff, wanted.dealer)),
        (_round.day, ge, wanted.from_day and str(wanted.from_day)),
        (_round.day, le, wanted.to_day and str(wanted.to_day)),
        (unindexed(_round.shoe), eq, wanted.shoe),
        (_round.number, eq, wanted.number),
        (_round.winner, eq, wanted.winner),
        (_round.status, eq, wanted.status),
        (unindexed(_round.largest_stake), ge, wanted.min_stake),
        (unindexed(_round.largest_payout), ge, wanted.min_payout),
    )
    if wanted.flag:
        conditions += IS_FLAGGED, _round.flags.like(f"% {wanted.flag} %")
    return [*conditions, IS_UNSETTLED] if unsettled else conditions


def _of_bet(wanted: RoundFilter) -> list[Expression]:
    conditions = given(
        (_bet.seat, eq, wanted.seat),
        (_bet.kind, eq, wanted.kind),
        (_bet.stake, ge, wanted.min_stake),
        (_bet.stake, le, wanted.max_stake),
        (_bet.net, ge, wanted.min_payout),
    )
    if wanted.patron:
        conditions.append(unindexed(_bet.patron).in_(ids_of(wanted.patron)))
    return [select(_bet.round).where(OF_ROUND, *conditions).exists()] if conditions else []


def _shortcut(sql: Connection, wanted: RoundFilter) -> Query | None:
    """The positions of the rounds to start from, if some index shows that they are few."""
    if wanted.batch:
        of_shoe = (_round.shoe == batches.c.shoe) & (_round.table_name == batches.c.table_name)
        source = OrderedJoin(batches, rounds, of_shoe)
        found = select(_round.position).select_from(source)
        return found.where(batches.c.batch == wanted.batch.casefold())
    if wanted.shoe is not None:
        at_table = given((_round.table_name, eq, as_stored(sql, Table, wanted.table)))
        return select(_round.position).where(_round.shoe == wanted.shoe, *at_table)
    large = given(
        (_round.largest_stake, ge, wanted.min_stake), (_round.largest_payout, ge, wanted.min_payout)
    )
    candidates = [select(_round.position).where(condition) for condition in large]
    if wanted.patron:
        candidates.insert(0, select(_bet.round).where(_bet.patron.in_(ids_of(wanted.patron))))
    few = (q for q in candidates if not sql.execute(q.limit(1).offset(_FEW_ENOUGH_TO_SORT)))
    return next(few, None)
