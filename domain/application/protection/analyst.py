"""Following the log with the detectors. This only reads the store, and so keeps nobody waiting."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from uuid import UUID

from sqlalchemy import bindparam, select

from domain.application.casino import Casino
from domain.application.installation.settings_file import read_thresholds
from domain.application.protection.announcing import announce
from domain.application.protection.bookkeeping import analyse_shoe
from domain.errors import StoreUnavailable
from domain.model import round_events, shoe
from domain.model.table import Table
from domain.store import analysis
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection, Row
from domain.store.histories import events_among
from domain.store.raw_log import head_at, last_position
from domain.store.recorder import beginning_of
from domain.store.statements import Upsert, first_value
from domain.views.protection.lag import FOLLOWED_TOPICS
from domain.views.protection.matters import members_in
from domain.views.protection.shoes import ShoeReader

PAUSE_SECONDS = 2
_PAUSE_AFTER_FAILURE_SECONDS = 60
# A pass is one read transaction, and a long one keeps SQLite from checkpointing its WAL.
_EVENTS_A_PASS, _SHOES_A_PASS = 2000, 20
_EVENTS_A_BRIEF_PASS = 100  # after one that ended early, to rest
# A shoe in use is analysed whole after each round. Resting lets a busy floor's rounds gather, so
# that one analysis covers several.
_REST_PER_SECOND_OF_WORK = 15
_REST_A_PASS_SECONDS = 0.25  # a pass ends once it has earned this, so that it is brief
_REST_A_SHOE_SECONDS = 1  # at most, since the very first also works out the game's table of odds
_shoes, _players = analysis.shoes, analysis.players
_ANALYSED_AT = select(_shoes.c.position).filter_by(
    table_name=bindparam("table_name"), shoe=bindparam("shoe")
)
_PUT_SHOE = Upsert(_shoes)
_SHOES_OF = select(*_players.c["table_name", "shoe"]).filter_by(subject=bindparam("subject"))
log = logging.getLogger(__name__)


class Analyst:
    def __init__(self, casino: Casino) -> None:
        self._casino = casino
        self._reader = ShoeReader()
        self._rest_seconds = 0.0
        self._events_wanted = _EVENTS_A_PASS

    def take_rest(self) -> float:
        """The seconds of rest that it has earned since it was last asked."""
        earned, self._rest_seconds = self._rest_seconds, 0
        return earned

    def catch_up(self, progress: Callable[[int], None] = lambda _position: None) -> None:
        """Analyse the log to its end, and only then alert: later events may undo a finding."""
        with self._casino.store.query() as sql:
            goal = last_position(sql)
        try:
            position = self._pass()
        except analysis.DamagedAnalysis as damage:
            log.warning("%s It is made again.", damage)
            position = 0
        while position < goal:
            progress(position)
            position = self._pass()
        announce(self._casino)

    def _pass(self) -> int:
        """Returns the position that it has reached."""
        installation, began = self._casino.installation, time.thread_time()
        limits = read_thresholds(installation.folder, installation.currency)
        with analysis.writing_analysis(installation) as rows, self._casino.store.query() as sql:
            start, head = analysis.resume(installation, rows, sql, limits), last_position(sql)
            most, self._events_wanted = self._events_wanted, _EVENTS_A_PASS
            events = events_among(sql, FOLLOWED_TOPICS, start, head, most)
            reached = events[-1][0] if len(events) == most else head
            member_of, rest_due = members_in(sql), self._rest_seconds + _REST_A_PASS_SECONDS
            for done, (position, table, number) in enumerate(_changed_shoes(rows, sql, events)):
                if done == _SHOES_A_PASS or self._rest_seconds > rest_due:
                    reached = position - 1
                    if done < _SHOES_A_PASS:
                        self._events_wanted = _EVENTS_A_BRIEF_PASS
                    break
                dealt = self._reader.read(sql, table, number)
                analyse_shoe(rows, table, number, dealt, member_of, limits)
                rows.execute(_PUT_SHOE, {"table_name": table, "shoe": number, "position": head})
                worked, began = time.thread_time() - began, time.thread_time()
                if dealt and not dealt.is_over:
                    earned = _REST_PER_SECOND_OF_WORK * worked
                    self._rest_seconds += min(earned, _REST_A_SHOE_SECONDS)
            if reached != start:
                analysis.save_position(rows, head_at(sql, reached))
        return reached


def _changed_shoes(
    rows: Connection, sql: Connection, events: list[Row]
) -> Iterator[tuple[int, str, int]]:
    """A shoe is analysed as it stands at the log's end, which covers its later events too."""
    for position, aggregate, topic in events:
        for table, number in _shoes_behind(rows, sql, UUID(aggregate), topic):
            analysed_at = first_value(rows, _ANALYSED_AT, {"table_name": table, "shoe": number})
            if position > (analysed_at or 0):
                yield position, table, number


def _shoes_behind(rows: Connection, sql: Connection, aggregate: UUID, topic: str) -> list[Row]:
    if topic.startswith("Patron."):
        return rows.execute(_SHOES_OF, {"subject": str(aggregate)})
    if topic.startswith("Table."):
        table = AggregateCache(sql).get(Table, aggregate)
        return [(table.name, table.shoe)] if table.shoe else []
    first = beginning_of(sql, aggregate)
    if isinstance(first, round_events.Opened):
        return [(first.table, first.shoe)]
    return [(first.table, first.number)] if isinstance(first, shoe.Started) else []


def keep_watch(casino: Casino, stop: threading.Event) -> None:
    """Runs until `stop` is set, even in the middle of a long history."""

    def rest(_position: int) -> None:
        if stop.wait(analyst.take_rest()):
            raise _Stopped

    analyst = Analyst(casino)
    while not stop.is_set():
        try:
            analyst.catch_up(rest)
        except _Stopped:
            return
        except StoreUnavailable as error:
            log.warning("Game protection waits: %s", error)
        except Exception:
            log.exception("Game protection: the analysis failed")
            stop.wait(_PAUSE_AFTER_FAILURE_SECONDS)
        stop.wait(max(PAUSE_SECONDS, analyst.take_rest()))


class _Stopped(Exception):
    pass
