"""Events to their stored bytes, and back."""

from datetime import datetime
from functools import lru_cache
from typing import Any, cast
from uuid import UUID

import orjson
from eventsourcing.persistence import Mapper, MapperDeserialisationError, StoredEvent, Transcoder

from domain.errors import DamagedLog
from domain.language import _
from domain.model.base import EVENT_TYPES, Event
from domain.model.message import Message, from_facts


def _primitive(value: object) -> object:
    if isinstance(value, Message):
        return {"code": value.code, "values": value.values}
    if isinstance(value, str):
        return str.__str__(value)
    raise TypeError(f"An event cannot hold a {type(value).__name__}.")


class OrjsonTranscoder(Transcoder):
    """Writes the same bytes as the library's own, with each message as its code and values."""

    def encode(self, obj: dict[str, Any]) -> bytes:
        fields = obj | {"timestamp": {"_type_": "datetime_iso", "_data_": obj["timestamp"]}}
        encoded = orjson.dumps(fields, _primitive, orjson.OPT_PASSTHROUGH_SUBCLASS)
        # Copied, because what orjson returns keeps 4 KB however short it is.
        return bytes(memoryview(encoded))

    def decode(self, data: bytes) -> dict[str, Any]:
        fields: dict[str, Any] = orjson.loads(data)
        fields["timestamp"] = datetime.fromisoformat(fields["timestamp"]["_data_"])
        for name, value in fields.items():
            if type(value) is dict and "code" in value:
                fields[name] = _message(orjson.dumps(value).decode())
        return fields


@lru_cache(2048)
def _message(facts: str) -> object:
    """Wording one is slow, and a floor's bets are asked for in much the same words."""
    return from_facts(orjson.loads(facts))


class EventMapper(Mapper[UUID]):
    def to_domain_event(self, stored_event: StoredEvent) -> Event:
        """Only known topics are read: the library would import whatever module one names."""
        if stored_event.topic not in EVENT_TYPES:
            raise DamagedLog(
                _("The log holds an unknown kind of event, {topic!r}.", topic=stored_event.topic)
            )
        try:
            return cast(Event, super().to_domain_event(stored_event))
        except MapperDeserialisationError as error:
            raise DamagedLog(
                _("An event cannot be read. Run `sabot verify`. ({error})", error=error)
            ) from error


MAPPER = EventMapper(OrjsonTranscoder())
