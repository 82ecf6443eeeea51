"""Lists of round records, in keyset pages.

A page walks an index in order of time until it is full. That is slow only when matches are rare,
so each rare kind of match has an index of its own to start from.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta

from domain.clock import utc_text
from domain.errors import BadValue
from domain.model.round_state import Status
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.database import Connection
from domain.store.patron_details import member
from domain.views.directory import names
from domain.views.rounds.record import RoundRecord
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.stored_record import record_in

_BOOKMARK = re.compile(r"([0-9T:.Z-]{24})_([0-9]{1,18})")
_FEW_ENOUGH_TO_SORT = 2000
# Whatever its zone and its first hour, a gaming day lies this near to its date in UTC.
DAY_MARGIN = timedelta(days=3)
# What somebody played while anonymous counts as the member's whom they proved to be.
_SAME_PERSON = "(SELECT id FROM patrons WHERE member = ?)"

Conditions = dict[str, tuple[object, ...]]  # SQL -> its parameters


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
    if wanted.patron:
        wanted = replace(wanted, patron=member_id(sql, wanted.patron))
    shortcut = _shortcut(sql, wanted)
    conditions = _of_round(sql, wanted, bool(shortcut)) | _of_bet(wanted) | shortcut
    earliest, latest = _time_bounds(wanted)
    if after:
        bookmark = _BOOKMARK.fullmatch(after)
        if not bookmark:
            raise BadValue("That is not the mark of a page.", "after")
        (latest if newest_first else earliest).append((bookmark[1], int(bookmark[2])))
    # One bound on each side, since an index can be entered at only one.
    if earliest:
        conditions["(opened_at, position) > (?, ?)"] = max(earliest)
    if latest:
        conditions["(opened_at, position) < (?, ?)"] = min(latest)
    order = "DESC" if newest_first else "ASC"
    rows = sql.execute(
        "SELECT opened_at, position, status, record FROM rounds"
        f" WHERE {' AND '.join(conditions) or 'TRUE'}"
        f" ORDER BY opened_at {order}, position {order} LIMIT ?",
        (*_parameters(conditions), limit + 1),
    )
    following = "{}_{}".format(*rows[limit - 1]) if len(rows) > limit else None
    return RoundPage([record_in(sql, *row[2:]) for row in rows[:limit]], following)


def every_round(sql: Connection, wanted: RoundFilter) -> Iterator[RoundRecord]:
    """Oldest first, in constant memory."""
    after = None
    while True:
        page = round_page(sql, wanted, after, limit=100, newest_first=False)
        yield from page.records
        if (after := page.next) is None:
            return


def as_stored(sql: Connection, kind: type[Table] | type[Staff], name: str | None) -> str | None:
    """A name in the letter case that it was given."""
    if name is None:
        return None
    known = names(sql, Table) if kind is Table else names(sql, Staff)
    return next((each for each in known if each.casefold() == name.casefold()), name)


def member_id(sql: Connection, patron: str) -> str:
    """Whose play it counts as. `patron` is an id, or a member number."""
    for (identity,) in sql.execute("SELECT member FROM patrons WHERE id = ?", (patron,)):
        return str(identity)
    details = member(sql, patron)
    return details.id if details else patron


def ids_of_person(sql: Connection, patron: str) -> set[str]:
    rows = sql.execute("SELECT id FROM patrons WHERE member = ?", (member_id(sql, patron),))
    return {identity for (identity,) in rows}


def _time_bounds(wanted: RoundFilter) -> tuple[list[tuple[str, int]], list[tuple[str, int]]]:
    earliest = [utc_text(wanted.since)] if wanted.since else []
    earliest += [str(wanted.from_day - DAY_MARGIN)] if wanted.from_day else []
    latest = [utc_text(wanted.until)] if wanted.until else []
    latest += [str(wanted.to_day + DAY_MARGIN)] if wanted.to_day else []
    return [(time, 0) for time in earliest], [(time, 0) for time in latest]


def _of_round(sql: Connection, wanted: RoundFilter, has_shortcut: bool) -> Conditions:
    unsettled = wanted.status not in (None, Status.SETTLED)
    # `+ 0` and `|| ''` keep the planner off an index that is not the best way in.
    unindexed = " || ''" if has_shortcut or unsettled or wanted.flag else ""
    conditions = _given(
        {
            f"table_name{unindexed} = ?": as_stored(sql, Table, wanted.table),
            f"dealer{unindexed} = ?": as_stored(sql, Staff, wanted.dealer),
            "day >= ?": wanted.from_day and str(wanted.from_day),
            "day <= ?": wanted.to_day and str(wanted.to_day),
            "shoe + 0 = ?": wanted.shoe,
            "number = ?": wanted.number,
            "winner = ?": wanted.winner,
            "status = ?": wanted.status,
            "flags <> '' AND flags LIKE ?": wanted.flag and f"% {wanted.flag} %",
            "largest_stake + 0 >= ?": wanted.min_stake,
            "largest_payout + 0 >= ?": wanted.min_payout,
        }
    )
    if unsettled:
        conditions["status <> 'settled'"] = ()  # names the partial index
    return conditions


def _of_bet(wanted: RoundFilter) -> Conditions:
    bet = _given(
        {
            "seat = ?": wanted.seat,
            f"patron || '' IN {_SAME_PERSON}": wanted.patron,
            "kind = ?": wanted.kind,
            "stake >= ?": wanted.min_stake,
            "stake <= ?": wanted.max_stake,
            "net >= ?": wanted.min_payout,
        }
    )
    query = f"SELECT 1 FROM bets WHERE round = rounds.position AND {' AND '.join(bet)}"
    return {f"EXISTS ({query})": _parameters(bet)} if bet else {}


def _shortcut(sql: Connection, wanted: RoundFilter) -> Conditions:
    """The rounds to start from, if some index shows that they are few."""
    rounds = "SELECT position FROM rounds WHERE"
    if wanted.shoe is not None:
        shoe = _given(
            {"shoe = ?": wanted.shoe, "table_name = ?": as_stored(sql, Table, wanted.table)}
        )
        return {f"position IN ({rounds} {' AND '.join(shoe)})": _parameters(shoe)}
    candidates = {
        f"SELECT round FROM bets WHERE patron IN {_SAME_PERSON}": wanted.patron,
        f"{rounds} largest_stake >= ?": wanted.min_stake,
        f"{rounds} largest_payout >= ?": wanted.min_payout,
    }
    for query, parameters in _given(candidates).items():
        if not sql.execute(f"{query} LIMIT 1 OFFSET {_FEW_ENOUGH_TO_SORT}", parameters):
            return {f"position IN ({query})": parameters}
    return {}


def _given(conditions: Mapping[str, object]) -> Conditions:
    return {text: (value,) for text, value in conditions.items() if value is not None}


def _parameters(conditions: Conditions) -> tuple[object, ...]:
    return tuple(value for values in conditions.values() for value in values)
