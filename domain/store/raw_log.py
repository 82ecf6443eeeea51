"""The log's rows as they are stored, and whether they make a chain. No event is decoded here."""

from collections.abc import Iterable, Iterator
from itertools import repeat

from sqlalchemy import bindparam, func, insert, select

from domain.errors import DamagedLog, StoreUnavailable
from domain.language import _
from domain.store.chain import START, Fault, Head, Progress, link
from domain.store.database import ROWS_AT_ONCE, Connection, Row
from domain.store.schema import stored_events
from domain.store.statements import first_value, inline

_LOWEST, _HIGHEST = -(2**63), 2**63 - 1
_log = stored_events.c
_COLUMNS = _log.keys()
_APPEND = insert(stored_events)
_HEAD = select(_log.rowid, _log.hash).order_by(_log.rowid.desc()).limit(inline(1))
_LAST_POSITION = select(func.max(_log.rowid))
_HEAD_AT = select(_log.rowid, _log.hash).where(_log.rowid == bindparam("position"))
_PAGE = (
    select(stored_events)
    .where(_log.rowid.between(bindparam("first"), bindparam("last")))
    .order_by(_log.rowid)
    .limit(bindparam("size"))
)


def append_rows(sql: Connection, rows: Iterable[Row]) -> None:
    """Each is a position, an aggregate's id and version, a topic, a state and a hash."""
    sql.execute_many(_APPEND, map(dict, map(zip, repeat(_COLUMNS), rows)))


def read_head(sql: Connection) -> Head:
    rows = sql.execute(_HEAD)
    return Head(*rows[0]) if rows else START


def head_at(sql: Connection, position: int) -> Head:
    rows = sql.execute(_HEAD_AT, {"position": position})
    return Head(*rows[0]) if rows else START


def last_position(sql: Connection) -> int:
    """Unlike `read_head`, this works when the last row is damaged."""
    return first_value(sql, _LAST_POSITION) or 0


def raw_pages(sql: Connection, first: int = _LOWEST, last: int = _HIGHEST) -> Iterator[list[Row]]:
    """Rows in order, in constant memory. A tampered one may hold any type.

    Raises `DamagedLog` at a row that cannot be read, after yielding all those before it.
    """
    size = ROWS_AT_ONCE
    while first <= last:
        try:
            page = sql.execute(_PAGE, {"first": first, "last": last, "size": size})
        except (DamagedLog, StoreUnavailable) as error:
            if size > 1:
                size //= 2
                continue
            # An absent database fails here too. One that answers has a bad row.
            sql.execute(select(_log.rowid).limit(1))
            raise DamagedLog(
                _("It cannot be read: its row holds invalid text, or the file is damaged there.")
            ) from error
        if not page:
            return
        yield page
        first = page[-1][0] + 1


def verify_chain(
    sql: Connection,
    progress: Progress = lambda _done: None,
    after: Head = START,
    last: int = _HIGHEST,
) -> tuple[Head, Fault | None]:
    """The last good event, and the first bad one if there is one. `after` is taken on trust."""
    good, previous = after.position, after.hash
    try:
        for page in raw_pages(sql, good + 1 if good else _LOWEST, last):
            for position, aggregate, version, topic, state, stored_hash in page:
                if position <= good:
                    problem = _("It was put in before the log's first event.")
                elif position != good + 1:
                    problem = _("It is missing. The next row is number {next}.", next=position)
                elif type(state) is not bytes:
                    problem = _("Its state is no longer the bytes that were stored.")
                elif link(previous, position, aggregate, version, topic, state) != stored_hash:
                    problem = _(
                        "Its hash does not match its row ({topic}).", topic=repr(topic)[:60]
                    )
                else:
                    good, previous = position, stored_hash
                    continue
                return Head(good, previous), Fault(min(position, good + 1), problem)
            progress(good)
    except DamagedLog as damage:
        return Head(good, previous), Fault(good + 1, damage.message)
    return Head(good, previous), None
