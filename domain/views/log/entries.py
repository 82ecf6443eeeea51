"""The log as people and programs may read it: with whatever is still concealed withheld."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from domain.game.money import Currency
from domain.model import round_events
from domain.model.base import Event, Sourced
from domain.model.deal import Fate
from domain.model.note import LineNoted
from domain.model.round import Round
from domain.store.recorder import Logged, events_after, events_of
from domain.store.workspace import Workspace
from domain.views.directory import identified
from domain.views.log.sentences import sentence

CONCEALED = "Concealed until the cards are shown."
_ENVELOPE = ("originator_id", "originator_version", "originator_topic", "timestamp", "by")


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
    space: Workspace, currency: Currency, position: int, limit: int
) -> list[LogEntry]:
    return [log_entry(space, currency, row) for row in events_after(space.sql, position, limit)]


def round_history(space: Workspace, round_id: str) -> list[LogEntry]:
    """A run of concealed entries stands as one, since their number would tell of the hand."""
    round_ = identified(space, Round, round_id)
    history: list[LogEntry] = []
    for logged in events_of(space.sql, round_.id):
        entry = log_entry(space, round_.currency, logged)
        if not (entry.concealed and history[-1].concealed):
            history.append(entry)
    return history


def log_entry(space: Workspace, currency: Currency, logged: Logged) -> LogEntry:
    event = logged.event
    if is_concealed(space, event):
        return LogEntry(logged.position)
    source = event.source if isinstance(event, Sourced) else None
    return LogEntry(
        position=logged.position,
        sentence=sentence(event, currency),
        concealed=False,
        at=event.timestamp,
        by=event.by,
        topic=event.TOPIC,
        aggregate=str(event.originator_id),
        version=event.originator_version,
        data={name: value for name, value in vars(event).items() if name not in _ENVELOPE},
        frame=bytes.fromhex(source["frame"]) if source else None,
        journal_position=source["journal"] if source else None,
        hash=logged.hash,
    )


def is_concealed(space: Workspace, event: Event) -> bool:
    if isinstance(event, LineNoted):
        if event.veiled_by is None:
            return False
        veiling = space.find(Round, UUID(event.veiled_by))
        return veiling is None or not veiling.is_closed
    if not (isinstance(event, Sourced) and event.TOPIC.startswith("Round.")):
        return False
    round_ = space.get(Round, event.originator_id)
    if isinstance(event, round_events.ExtraCardDrawn):
        extra = round_.deal.extras[event.index]
        if extra.fate is None and (event.face or round_.hides_faces):
            return True
        if (
            extra.fate is Fate.CARRIED
            and identified(space, Round, extra.carried_to or "").is_veiled
        ):
            return True
    return round_.is_veiled
