"""What every aggregate and event shares, on top of `eventsourcing`.

Commands decide and calculate; an event's `apply` only assigns. Event fields are primitive, so
that an aggregate read back from the log equals the one that wrote it.
"""

from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self, TypedDict, dataclass_transform
from uuid import UUID, uuid5

from eventsourcing.domain import AggregateCreated, AggregateEvent, BaseAggregate
from eventsourcing.utils import register_topic

from domain.clock import MICROSECOND, NO_SKEW
from domain.errors import BadValue
from domain.language import _

EVENT_TYPES: dict[str, type["Event"]] = {}
_ID_NAMESPACE = UUID("6f0b3c1e-52a7-4d0c-9c57-0b8d5a6b07e1")

_TYPED_FIELDS = {
    "account": _("name of the account"),
    "badge": _("badge"),
    "batch": _("batch"),
    "description": _("description"),
    "explanation": _("explanation"),
    "key": _("key"),
    "label": _("label"),
    "member_number": _("member number"),
    "name": _("name"),
    "note": _("note"),
    "reason": _("reason"),
    "reference": _("reference"),
    "seat": _("seat"),
}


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
    skew: timedelta = NO_SKEW
    # Of a reading that may have waited unread: the steady time at which its port was last silent.
    blind_since: datetime | None = None

    @property
    def steady(self) -> datetime:
        """The time to compare with others. `at` is the wall clock's, which can step."""
        return self.at - self.skew

    @property
    def earliest(self) -> datetime:
        return self.blind_since or self.steady

    def caused_by(self, who: str | None) -> "Moment":
        """The same time, for what somebody else did, or (None) for what follows by itself."""
        return Moment(self.at, who, None, self.skew)


@dataclass_transform(frozen_default=True)
class Event(AggregateEvent):
    TOPIC: ClassVar[str] = "Event"
    class_version: ClassVar[int] = 1
    has_source: ClassVar[bool] = False
    # An event has a value of its own, and stores it, only where a clock has stepped.
    skew_microseconds: ClassVar[int] = 0
    by: str | None

    @property
    def skew(self) -> timedelta:
        return self.skew_microseconds * MICROSECOND if self.skew_microseconds else NO_SKEW

    @property
    def steady(self) -> datetime:
        return self.timestamp - self.skew

    @property
    def moment(self) -> Moment:
        return Moment(self.timestamp, self.by, None, self.skew)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "TOPIC" in vars(cls):
            register_topic(cls.TOPIC, cls)
            EVENT_TYPES[cls.TOPIC] = cls


class Created(Event, AggregateCreated):
    """An aggregate's first event. Its fields are the arguments of the aggregate's `__init__`."""

    def apply(self, aggregate: "Aggregate") -> None:
        if self.skew_microseconds:
            aggregate.first_skew = self.skew


class Sourced(Event):
    """An event that a reading can cause. A keyed or derived one has no source."""

    has_source = True
    source: Source | None


class Aggregate(BaseAggregate[UUID]):
    first_skew = NO_SKEW

    @property
    def began(self) -> datetime:
        """The steady time of its first event."""
        return self.created_on - self.first_skew

    @classmethod
    def _begin(cls, event: type[Created], identity: UUID, moment: Moment, **fields: Any) -> Self:
        if event.has_source:
            fields["source"] = moment.source
        aggregate = cls._create(event, id=identity, timestamp=moment.at, by=moment.by, **fields)
        _note_skew(aggregate.pending_events[0], moment)
        if moment.skew:
            aggregate.first_skew = moment.skew
        return aggregate

    def _record(self, event: type[Event], moment: Moment, **fields: Any) -> None:
        """As `trigger_event`, but the event has its skew before it is applied."""
        if event.has_source:
            fields["source"] = moment.source
        fields["by"] = moment.by
        happened = event(self.id, self.version + 1, moment.at, **fields)
        _note_skew(happened, moment)
        happened.mutate(self)
        self.pending_events.append(happened)


def _note_skew(event: object, moment: Moment) -> None:
    if moment.skew:
        vars(event)["skew_microseconds"] = moment.skew // MICROSECOND


@lru_cache(maxsize=4096, typed=True)  # a table in play keeps asking for about six
def id_for(*path: object) -> UUID:
    """Ids follow from names, so making the same thing twice is a conflict and not a twin."""
    return uuid5(_ID_NAMESPACE, "\n".join(str(part) for part in path))


def clean_text(text: str, field: str, longest: int, required: bool = True) -> str:
    """One line that a person typed, with its white space folded."""
    line, what = " ".join(text.split()), _TYPED_FIELDS[field]
    if required and not line:
        raise BadValue(_("Give a {what}.", what=what), field)
    if len(line) > longest:
        raise BadValue(
            _("The {what} is longer than {longest} characters.", what=what, longest=longest), field
        )
    if not line.isprintable():
        raise BadValue(_("The {what} has a character that cannot be printed.", what=what), field)
    return line


def clean_name(text: str) -> str:
    """The name of a table, a user or a profile. It has to serve as one segment of a URL."""
    name = clean_text(text, "name", 40)
    if "/" in name or "\\" in name or not name.strip("."):
        raise BadValue(_("A name cannot hold a slash, or be only dots."), "name")
    return name
