"""What every aggregate and event shares, on top of `eventsourcing`.

Commands decide and calculate; an event's `apply` only assigns. Event fields are primitive, so
that an aggregate read back from the log equals the one that wrote it.
"""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, ClassVar, Self, TypedDict, dataclass_transform
from uuid import UUID, uuid5

from eventsourcing.domain import AggregateCreated, AggregateEvent, BaseAggregate
from eventsourcing.utils import register_topic

from domain.errors import BadValue

EVENT_TYPES: dict[str, type["Event"]] = {}
_ID_NAMESPACE = UUID("6f0b3c1e-52a7-4d0c-9c57-0b8d5a6b07e1")


class Source(TypedDict):
    """Where a reading came from."""

    frame: str  # the raw bytes, in hex
    journal: int | None  # the position of the journal record that completed the frame
    salt: str  # so that nobody can find a concealed face by trying all 52 against a later hash


@dataclass(frozen=True, slots=True)
class Moment:
    """When something happened, and who or what made it happen."""

    at: datetime
    by: str | None = None
    source: Source | None = None


@dataclass_transform(frozen_default=True)
class Event(AggregateEvent):
    TOPIC: ClassVar[str] = "Event"
    by: str | None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "TOPIC" in vars(cls):
            register_topic(cls.TOPIC, cls)
            EVENT_TYPES[cls.TOPIC] = cls


class Created(Event, AggregateCreated):
    """An aggregate's first event. Its fields are the arguments of the aggregate's `__init__`."""


class Sourced(Event):
    """An event that a reading can cause. A keyed or derived one has no source."""

    source: Source | None


class Aggregate(BaseAggregate[UUID]):
    @classmethod
    def _begin(cls, event: type[Created], identity: UUID, moment: Moment, **fields: Any) -> Self:
        return cls._create(event, id=identity, **_stamp(event, moment), **fields)

    def _record(self, event: type[Event], moment: Moment, **fields: Any) -> None:
        self.trigger_event(event, **_stamp(event, moment), **fields)


def _stamp(event: type[Event], moment: Moment) -> dict[str, Any]:
    stamp: dict[str, Any] = {"timestamp": moment.at, "by": moment.by}
    if Sourced in event.__mro__:
        stamp["source"] = moment.source
    return stamp


@lru_cache(maxsize=4096, typed=True)
def id_for(*path: object) -> UUID:
    """Ids follow from names, so making the same thing twice is a conflict and not a twin."""
    return uuid5(_ID_NAMESPACE, "\n".join(str(part) for part in path))


def typed_text(text: str, field: str, longest: int, required: bool = True) -> str:
    """One line that a person typed, with its white space folded."""
    line = " ".join(text.split())
    if required and not line:
        raise BadValue(f"Give a {field}.", field)
    if len(line) > longest:
        raise BadValue(f"The {field} is longer than {longest} characters.", field)
    if not line.isprintable():
        raise BadValue(f"The {field} has a character that cannot be printed.", field)
    return line


def typed_name(text: str) -> str:
    """The name of a table, a user or a profile. It has to serve as one segment of a URL."""
    name = typed_text(text, "name", 40)
    if "/" in name or "\\" in name or not name.strip("."):
        raise BadValue("A name cannot hold a slash, or be only dots.", "name")
    return name
