"""The log's raw rows, by aggregate. Ids are in hex, as they are stored. Any row may be forged."""

from collections.abc import Iterable, Iterator
from functools import cache

from sqlalchemy import bindparam, exists, func, select

from domain.store.database import Connection, Row
from domain.store.schema import stored_events
from domain.store.statements import Expression, Query, first_value, inline, select_among

_PAGE = 200
_LOOK_AHEAD = 5000
_others = stored_events.alias("other")
_log, _other = stored_events.c, _others.c
_is_first = _log.originator_version == inline(1)
_of_aggregate = _log.originator_id == bindparam("aggregate")

# For joins. Read rows take their position from an aggregate's first event.
_places = select(_log.rowid.label("position"), _log.originator_id.label("aggregate"))
EVENTS, BEGINNINGS = _places.subquery("events"), _places.where(_is_first).subquery("beginnings")

_is_later = _log.rowid > bindparam("after")
_BEGINNINGS_AFTER = _places.where(_is_later, _is_first).order_by(_log.rowid).limit(_PAGE)
_FIRST_EVENT = select(_log.rowid, _log.topic, _log.state).where(_of_aggregate, _is_first)
_HISTORY = (
    select(_log.rowid, _log.originator_id, _log.originator_version, _log.topic, _log.state)
    .where(_of_aggregate, _log.originator_version > bindparam("after"))
    .order_by(_log.originator_version)
    .limit(_PAGE)
)
_LINKED_HISTORY = (
    select(_log.rowid, _log.originator_version, _log.topic, _log.state, _other.hash, _log.hash)
    .outerjoin_from(stored_events, _others, _other.rowid == _log.rowid - 1)
    .where(_of_aggregate)
    .order_by(_log.originator_version)
)
_VERSIONS = select(_log.originator_id, func.max(_log.originator_version)).group_by(
    _log.originator_id
)
_NEWEST = (
    _places.add_columns(_log.topic)
    .where(_is_later)
    .order_by(_log.rowid.desc())
    .limit(bindparam("most"))
)


def beginnings(sql: Connection) -> Iterator[list[Row]]:
    """Pages of the position and id of every aggregate's first event."""
    after = 0
    while page := sql.execute(_BEGINNINGS_AFTER, {"after": after}):
        yield page
        after = page[-1][0]


def first_event(sql: Connection, aggregate: str) -> list[Row]:
    """Its position, topic and state, or no row if it is missing."""
    return sql.execute(_FIRST_EVENT, {"aggregate": aggregate})


def history(sql: Connection, aggregate: str) -> Iterator[list[Row]]:
    """Position, id, version, topic and state, in pages, since a table's history has no end."""
    after = -(2**63)
    while True:
        yield (page := sql.execute(_HISTORY, {"aggregate": aggregate, "after": after}))
        if len(page) < _PAGE:
            return
        after = page[-1][2]


def newest_events(sql: Connection, after: int, most: int) -> list[Row]:
    """Position, id and topic, newest first."""
    return sql.execute(_NEWEST, {"after": after, "most": most})


def events_among(
    sql: Connection, topics: tuple[str, ...], after: int, last: int, most: int
) -> list[Row]:
    """Position, id and topic, oldest first."""
    return sql.execute(_of_topics(topics), {"after": after, "last": last, "most": most})


@cache
def _of_topics(topics: tuple[str, ...]) -> Query:
    wanted = _is_later, _log.rowid <= bindparam("last"), _log.topic.in_(topics)
    in_order = _places.add_columns(_log.topic).where(*wanted).order_by(_log.rowid)
    return in_order.limit(bindparam("most"))


def versions_of(sql: Connection, aggregates: list[str]) -> dict[str, int]:
    return dict(select_among(sql, _VERSIONS, _log.originator_id, aggregates))


def latest_of(column: str, aggregate: Expression | str, topics: Iterable[str], most: int) -> Query:
    """A query for the `topic` or `state` of an aggregate's newest events of these topics."""
    wanted = _log.originator_id == aggregate, _log.topic.in_(topics)
    return select(_log[column]).where(*wanted).order_by(_log.originator_version.desc()).limit(most)


def owner_of(sql: Connection, position: int) -> object:
    """A deleted event shows as a gap in the versions of its aggregate, if more of them follow."""
    follows_a_gap = ~exists().where(
        _other.originator_id == _log.originator_id,
        _other.originator_version == _log.originator_version - 1,
    )
    is_near = _log.rowid.between(position, min(position + _LOOK_AHEAD, 2**63 - 1))
    is_telling = (_log.rowid == position) | ((_log.originator_version > 1) & follows_a_gap)
    owners = select(_log.originator_id).where(is_near, is_telling)
    return first_value(sql, owners.order_by(_log.rowid).limit(1))


def without_a_beginning(sql: Connection, most: int) -> list[Row]:
    """The earliest position, and the id, of aggregates that lack their first event."""
    earliest = func.min(_log.rowid)
    aggregates = select(earliest, _log.originator_id).group_by(_log.originator_id)
    return sql.execute(aggregates.having(func.sum(_is_first) == 0).order_by(earliest).limit(most))


def linked_history(sql: Connection, aggregate: str) -> list[Row]:
    """Position, version, topic, state, the hash of the row before if there is one, and its own."""
    return sql.execute(_LINKED_HISTORY, {"aggregate": aggregate})
