"""A table: its settings, who deals at it, and what stops betting there."""

from dataclasses import asdict, dataclass
from typing import Any
from uuid import UUID

from domain.errors import WrongMoment
from domain.model.base import Aggregate, Created, Event, Moment, Sourced, id_for, typed_text
from domain.model.reader import Reader
from domain.model.timeline import Timeline

DEFAULT_FLOOR = "main"


@dataclass(frozen=True, slots=True)
class Settings:
    reader: Reader
    profile: str  # the name of the rules profile that it follows
    floor: str = DEFAULT_FLOOR
    in_use: bool = True

    @staticmethod
    def from_fields(fields: dict[str, Any]) -> "Settings":
        return Settings(**{**fields, "reader": Reader(**fields["reader"])})


class Table(Aggregate):
    TOPIC = "Table"

    def __init__(self, name: str, settings: dict[str, Any], rules: str) -> None:
        self.name = name
        self.settings = Settings.from_fields(settings)
        self.rules = Timeline(rules)  # TOML
        self.dealer: Timeline[str | None] = Timeline(None)
        self.manual_entry: Timeline[str | None] = Timeline(None)  # the supervisor who allowed it
        self.link_up = False
        self.link_problem: str | None = None
        self.shoe = 0
        self.held: list[str] = []  # the ids of its held rounds, oldest first

    @staticmethod
    def id_of(name: str) -> UUID:
        return id_for("table", name.casefold())

    @classmethod
    def add(cls, name: str, settings: Settings, rules: str, moment: Moment) -> "Table":
        fields = asdict(settings)
        return cls._begin(Added, cls.id_of(name), moment, name=name, settings=fields, rules=rules)

    def change_settings(self, settings: Settings, moment: Moment) -> None:
        if settings != self.settings:
            before, after = asdict(self.settings), asdict(settings)
            self._record(SettingsChanged, moment, before=before, after=after)

    def change_rules(self, rules: str, moment: Moment) -> None:
        """A round that is already open keeps the rules that it opened with."""
        if rules != self.rules.now:
            self._record(RulesChanged, moment, before=self.rules.now, after=rules)

    def change_dealer(self, dealer: str | None, moment: Moment) -> None:
        if dealer and not self.settings.in_use:
            raise WrongMoment(f"{self.name} is out of use.")
        if dealer != self.dealer.now:
            self._record(DealerChanged, moment, before=self.dealer.now, after=dealer)

    def set_manual_entry(self, allowed: bool, reason: str, moment: Moment) -> None:
        if allowed != bool(self.manual_entry.now):
            reason = typed_text(reason, "reason", 300, required=allowed)
            self._record(ManualEntrySet, moment, allowed=allowed, reason=reason)

    def set_link(self, problem: str | None, moment: Moment) -> None:
        self._record(LinkChanged, moment, problem=problem)

    def begin_shoe(self, moment: Moment) -> int:
        self._record(ShoeBegun, moment, number=self.shoe + 1)
        return self.shoe

    def track_hold(self, round_id: UUID, held: bool, moment: Moment) -> None:
        self._record(HoldTracked, moment, round=str(round_id), held=held)


class Added(Created):
    TOPIC = "Table.Added"
    name: str
    settings: dict[str, Any]
    rules: str


class SettingsChanged(Event):
    TOPIC = "Table.SettingsChanged"
    before: dict[str, Any]
    after: dict[str, Any]

    def apply(self, table: Table) -> None:
        table.settings = Settings.from_fields(self.after)


class RulesChanged(Event):
    TOPIC = "Table.RulesChanged"
    before: str
    after: str

    def apply(self, table: Table) -> None:
        table.rules.change(self.timestamp, self.after)


class DealerChanged(Event):
    TOPIC = "Table.DealerChanged"
    before: str | None
    after: str | None

    def apply(self, table: Table) -> None:
        table.dealer.change(self.timestamp, self.after)


class ManualEntrySet(Event):
    TOPIC = "Table.ManualEntrySet"
    allowed: bool
    reason: str

    def apply(self, table: Table) -> None:
        table.manual_entry.change(self.timestamp, self.by if self.allowed else None)


class LinkChanged(Sourced):
    TOPIC = "Table.LinkChanged"
    problem: str | None  # None: the link is up

    def apply(self, table: Table) -> None:
        table.link_up, table.link_problem = self.problem is None, self.problem


class ShoeBegun(Event):
    TOPIC = "Table.ShoeBegun"
    number: int

    def apply(self, table: Table) -> None:
        table.shoe = self.number


class HoldTracked(Event):
    TOPIC = "Table.HoldTracked"
    round: str
    held: bool

    def apply(self, table: Table) -> None:
        if self.held:
            table.held.append(self.round)
        else:
            table.held.remove(self.round)
