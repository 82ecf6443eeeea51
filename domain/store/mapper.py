"""Events to their stored bytes, and back."""

from typing import Any, cast
from uuid import UUID

import orjson
from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import (
    DatetimeAsISO,
    JSONTranscoder,
    Mapper,
    MapperDeserialisationError,
    StoredEvent,
)

from domain.errors import DamagedLog
from domain.model.base import EVENT_TYPES, Event


class EventMapper(Mapper[UUID]):
    """Writes the same bytes as the library's mapper, and reads only topics that it knows."""

    def __init__(self) -> None:
        transcoder = JSONTranscoder()
        transcoder.register(DatetimeAsISO())
        super().__init__(transcoder)

    def to_stored_event(self, domain_event: DomainEventProtocol[UUID]) -> StoredEvent:
        """With `orjson`, since `json` would take a twelfth of a round's time."""
        event = cast(Event, domain_event)
        fields: dict[str, Any] = vars(event).copy()
        identity, version = fields.pop("originator_id"), fields.pop("originator_version")
        fields["timestamp"] = {"_type_": DatetimeAsISO.name, "_data_": event.timestamp}
        if event.class_version > 1:
            fields["class_version"] = event.class_version
        try:
            state = orjson.dumps(fields)
        except orjson.JSONEncodeError:  # such as a number of over 64 bits
            return super().to_stored_event(event)
        # Copied, because what orjson returns keeps 4 KB however short it is.
        return StoredEvent(identity, version, event.TOPIC, bytes(memoryview(state)))

    def to_domain_event(self, stored_event: StoredEvent) -> Event:
        """The library would import whatever module a stored topic names."""
        if stored_event.topic not in EVENT_TYPES:
            raise DamagedLog(f"The log holds an unknown kind of event, {stored_event.topic!r}.")
        try:
            return cast(Event, super().to_domain_event(stored_event))
        except MapperDeserialisationError as error:
            raise DamagedLog(f"An event cannot be read. Run `sabot verify`. ({error})") from error


MAPPER = EventMapper()
