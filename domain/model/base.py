"""What every aggregate and event shares, on top of `eventsourcing`.

Commands decide and calculate; an event's `apply` only assigns. Event fields are primitive, so
that an aggregate read back from the log equals the one that wrote it.
"""

from datetime import datetime
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self, TypedDict, dataclass_transform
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


class Moment(NamedTuple):
    """When something happened, and who or what made it happen."""

    at: datetime
    by: str | None = None
    source: Source | None = None


@dataclass_transform(frozen_default=True)
class Event(AggregateEvent):
    TOPIC: ClassVar[str] = "Event"
    class_version: ClassVar[int] = 1
    has_source: ClassVar[bool] = False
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

    has_source = True
    source: Source | None


class Aggregate(BaseAggregate[UUID]):
    @classmethod
    def _begin(cls, event: type[Created], identity: UUID, moment: Moment, **fields: Any) -> Self:
        if event.has_source:
            fields["source"] = moment.source
        return cls._create(event, id=identity, timestamp=moment.at, by=moment.by, **fields)

    def _record(self, event: type[Event], moment: Moment, **fields: Any) -> None:
        """As `trigger_event`, without checking again what was set a line before."""
        if event.has_source:
            fields["source"] = moment.source
        fields["by"] = moment.by
        happened = event(self._id, self._version + 1, moment.at, **fields)
        happened.apply(self)
        self._version += 1
        self._modified_on = moment.at
        self._pending_events.append(happened)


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
