"""Reading the log as the feed's messages.

An event's messages depend only on the log up to that event, and never on what came later. So a
reader that starts anywhere, in any process, gives the same messages under the same ids.
"""

from collections.abc import Collection, Iterator
from typing import cast
from uuid import UUID

from eventsourcing.persistence import StoredEvent

from domain.game.stored_rules import stored_rules
from domain.model import shoe, table
from domain.model.base import Event
from domain.model.round import Round
from domain.store.database import Connection
from domain.store.mapper import MAPPER
from domain.store.recorder import beginning_of, events_of, rows_after
from domain.views.feed.messages import IDS_PER_EVENT, Kind, Limits, Message, ShoeNews, Stage
from domain.views.feed.of_rounds import cards_seen, news_of
from domain.views.tables.changes import TableIndex

EVENTS_AT_ONCE = 200
_MOST_ROUNDS = 5000  # that are open or held
_OF_SHOES: dict[type[Event], Stage] = {
    shoe.Started: Stage.STARTED,
    shoe.CutCardReached: Stage.CUT_CARD,
    shoe.Ended: Stage.ENDED,
}
_OTHER_TOPICS = {table.RulesChanged.TOPIC, *(kind.TOPIC for kind in _OF_SHOES)}


class FeedReader:
    """`tables` are case-folded names, or None for all. After a failure, make another reader."""

    def __init__(
        self, position: int, index: TableIndex, tables: Collection[str] | None = None
    ) -> None:
        self.position = position  # of the last event that it has read
        self.is_at_end = False  # of the log, as it was at the last reading
        self._index = index
        self._tables = tables
        self._rounds: dict[str, Round] = {}  # as they stood at that position

    def read(self, sql: Connection) -> list[Message]:
        """The messages of the next few events, which may be none."""
        found: list[Message] = []
        rows = rows_after(sql, self.position, EVENTS_AT_ONCE)
        self.is_at_end = len(rows) < EVENTS_AT_ONCE
        for position, _hash, identity, version, topic, state in rows:
            of_round = topic.startswith("Round.")
            if (of_round or topic in _OTHER_TOPICS) and self._follows(sql, identity):
                event = MAPPER.to_domain_event(StoredEvent(identity, version, topic, state))
                made = self._of_round(sql, identity, event) if of_round else _of_table(sql, event)
                for number, message in enumerate(made, start=position * IDS_PER_EVENT):
                    found.append(message._replace(id=number))
            self.position = position
        return found

    def _follows(self, sql: Connection, identity: str) -> bool:
        return self._tables is None or self._index.table_of(sql, identity) in self._tables

    def _of_round(self, sql: Connection, identity: str, event: Event) -> Iterator[Message]:
        before = self._rounds.pop(identity, None)
        if before is None and event.originator_version > 1:
            for logged in events_of(sql, UUID(identity), up_to=event.originator_version - 1):
                before = logged.event.mutate(before)
        seen = cards_seen(before) if before else {}
        round_ = cast(Round, event.mutate(before))
        if not round_.is_closed and len(self._rounds) < _MOST_ROUNDS:
            self._rounds[identity] = round_
        for kind, body in news_of(event, round_, seen):
            where = round_.table, round_.shoe, str(round_.id), round_.number
            yield Message(0, kind, body, event.timestamp, *where)


def _of_table(sql: Connection, event: Event) -> Iterator[Message]:
    first = beginning_of(sql, event.originator_id)
    if isinstance(first, shoe.Started):
        last_round = event.last_round if isinstance(event, shoe.CutCardReached) else None
        body = ShoeNews(_OF_SHOES[type(event)], last_round)
        yield Message(0, Kind.SHOE, body, event.timestamp, first.table, first.number)
    elif isinstance(first, table.Added) and isinstance(event, table.RulesChanged):
        offers = stored_rules(event.after).bets
        if offers != stored_rules(event.before).bets:
            yield Message(0, Kind.LIMITS, Limits(offers), event.timestamp, first.name)
