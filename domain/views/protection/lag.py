"""The events that the analysis follows, and how far behind them it is."""

from datetime import datetime

from domain.model import patron, round_events, shoe, table
from domain.store.database import Connection
from domain.store.histories import events_among
from domain.store.raw_log import last_position
from domain.store.recorder import event_at

FOLLOWED_TOPICS = tuple(
    event.TOPIC
    for event in (
        round_events.Settled,
        round_events.Voided,
        round_events.LateBetRefused,
        shoe.CutCardReached,
        shoe.Ended,
        table.DealerChanged,
        patron.Recognised,
        patron.Separated,
    )
)


def waiting_since(sql: Connection, position: int) -> datetime | None:
    """The time of the first such event that an analysis at this position has yet to see."""
    waiting = events_among(sql, FOLLOWED_TOPICS, position, last_position(sql), most=1)
    logged = event_at(sql, waiting[0][0]) if waiting else None
    return logged.event.timestamp if logged else None
