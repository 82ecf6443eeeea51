"""The log as people and programs may read it: with whatever is still concealed withheld."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from domain.game.money import Currency
from domain.language import _
from domain.model import round_events
from domain.model.alert import Alert
from domain.model.base import Event, Sourced
from domain.model.case import Case
from domain.model.deal import Fate
from domain.model.matter import UNCLEARED, Clearance
from domain.model.note import StrayReadingNoted
from domain.model.round import Round
from domain.store.aggregate_cache import AggregateCache
from domain.store.recorder import Logged, events_after, events_of
from domain.views.directory import get_by_id
from domain.views.log.sentences import sentence

CONCEALED = _("Concealed until the cards are shown.")
ENVELOPE = ("originator_id", "originator_version", "originator_topic", "timestamp", "by")


@dataclass(frozen=True, slots=True)
class LogEntry:
    """A concealed entry has only its position. Read it again after its round has closed."""

    position: int
    sentence: str = CONCEALED
    concealed: bool = True
    at: datetime | None = None
    by: str | None = None
    topic: str | None = None
    aggregate: str | None = None
    version: int | None = None
    data: dict[str, Any] | None = None
    frame: bytes | None = None
    journal_position: int | None = None
    hash: str | None = None


def entries_after(
    cache: AggregateCache,
    currency: Currency,
    position: int,
    limit: int,
    reader: Clearance = UNCLEARED,
) -> list[LogEntry]:
    rows = events_after(cache.sql, position, limit)
    return [log_entry(cache, currency, row, reader) for row in rows]


def round_history(cache: AggregateCache, round_id: str) -> list[LogEntry]:
    """A run of concealed entries stands as one, since their number would tell of the hand."""
    round_ = get_by_id(cache, Round, round_id)
    history: list[LogEntry] = []
    for logged in events_of(cache.sql, round_.id):
        entry = log_entry(cache, round_.currency, logged)
        if not (entry.concealed and history[-1].concealed):
            history.append(entry)
    return history


def log_entry(
    cache: AggregateCache, currency: Currency, logged: Logged, reader: Clearance = UNCLEARED
) -> LogEntry:
    event = logged.event
    # A finding is withheld just as a card is, so that its placeholder tells nothing.
    if is_concealed(cache, event) or not _is_open_to(reader, cache, event):
        return LogEntry(logged.position)
    source = event.source if isinstance(event, Sourced) else None
    return LogEntry(
        position=logged.position,
        sentence=sentence(event, currency, cache),
        concealed=False,
        at=event.timestamp,
        by=event.by,
        topic=event.TOPIC,
        aggregate=str(event.originator_id),
        version=event.originator_version,
        data={name: value for name, value in vars(event).items() if name not in ENVELOPE},
        frame=bytes.fromhex(source["frame"]) if source else None,
        journal_position=source["journal"] if source else None,
        hash=logged.hash,
    )


def _is_open_to(reader: Clearance, cache: AggregateCache, event: Event) -> bool:
    if event.TOPIC.startswith("Alert."):
        return cache.get(Alert, event.originator_id).is_open_to(reader)
    return not event.TOPIC.startswith("Case.") or cache.get(Case, event.originator_id).is_open_to(
        reader
    )


def is_concealed(cache: AggregateCache, event: Event) -> bool:
    if isinstance(event, StrayReadingNoted):
        if event.veiled_by is None:
            return False
        concealing = cache.find(Round, UUID(event.veiled_by))
        return concealing is None or not concealing.is_closed
    if not (isinstance(event, Sourced) and event.TOPIC.startswith("Round.")):
        return False
    round_ = cache.get(Round, event.originator_id)
    if isinstance(event, round_events.ExtraCardDrawn):
        extra = round_.deal.extras[event.index]
        if extra.fate is None and (event.face or round_.conceals_faces):
            return True
        if (
            extra.fate is Fate.CARRIED
            and get_by_id(cache, Round, extra.carried_to or "").is_concealed
        ):
            return True
    return round_.is_concealed
