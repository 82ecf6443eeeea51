"""A table: its settings, who deals at it, and what stops betting there."""

import sys
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import product
from typing import Any, NamedTuple
from uuid import UUID

from domain.errors import WrongMoment
from domain.game.money import Currency
from domain.game.rules_file import spelt_out
from domain.game.stored_rules import stored_rules
from domain.language import _
from domain.model.base import Aggregate, Created, Event, Moment, Sourced, clean_text, id_for
from domain.model.book import Chair, Seated, Spot
from domain.model.reader import Reader
from domain.model.rolling import Programme
from domain.model.timeline import Timeline

DEFAULT_FLOOR = "main"
# A table lives for years, so it logs a snapshot this often, and is loaded from there.
EVENTS_BETWEEN_SNAPSHOTS = 200


@dataclass(frozen=True, slots=True)
class Settings:
    reader: Reader
    profile: str  # the name of the rules profile that it follows
    floor: str = DEFAULT_FLOOR
    in_use: bool = True
    video: str = ""  # see `video.py`
    pit: str = ""  # the group of tables that it is supervised with, if any
    keyed: bool = True  # if not, its bets are not entered: its win is counted, and patrons rated
    terminals: int = 0
    countdown: int = 0  # the seconds for which a round takes bets, or 0 for no limit

    @staticmethod
    def from_fields(fields: dict[str, Any]) -> "Settings":
        return Settings(**{**fields, "reader": Reader(**fields["reader"])})


class Sitting(NamedTuple):
    patron: str
    visit: str


class Table(Aggregate):
    TOPIC = "Table"

    def __init__(self, name: str, settings: dict[str, Any], rules: str) -> None:
        self.name = name
        self.settings = Settings.from_fields(settings)
        self.rules = Timeline(sys.intern(rules))  # TOML, which most tables share
        self.dealer: Timeline[str | None] = Timeline(None)
        self.manual_entry: Timeline[str | None] = Timeline(None)  # the supervisor who allowed it
        self.link_up = False
        self.link_problem: str | None = None
        self.shoe = 0
        self.held: list[str] = []  # the ids of its held rounds, oldest first
        self.tray = 0  # the number of its tray's period; 0 if it has never had one
        self.seated: dict[Chair, Sitting] = {}
        self.programmes: dict[Chair, Programme] = {}  # of those who bet with rolling chips
        self.preset: str | None = None  # of its profile, whose limits its rules then have
        self.kept_minimums: dict[Spot, int] = {}  # for patrons who sat down before a rise

    @staticmethod
    def id_of(name: str) -> UUID:
        return id_for("table", name.casefold())

    @classmethod
    def add(cls, name: str, settings: Settings, rules: str, moment: Moment) -> "Table":
        fields, rules = asdict(settings), spelt_out(rules)
        return cls._begin(Added, cls.id_of(name), moment, name=name, settings=fields, rules=rules)

    def change_settings(self, settings: Settings, moment: Moment) -> None:
        if settings != self.settings:
            before, after = asdict(self.settings), asdict(settings)
            self._record(SettingsChanged, moment, before=before, after=after)

    def change_rules(self, rules: str, moment: Moment) -> None:
        """A round that is already open keeps the rules that it opened with."""
        if (rules := spelt_out(rules)) != self.rules.now:
            self._record(RulesChanged, moment, before=self.rules.now, after=rules)

    def set_limits(
        self,
        preset: str | None,
        rules: str,
        keep_minimums: bool,
        currency: Currency,
        moment: Moment,
    ) -> None:
        """`rules` have the preset's limits. Whoever is seated may keep their old minimums."""
        if preset == self.preset:
            return
        old, new, kept = stored_rules(self.rules.now).bets, stored_rules(rules).bets, []
        for chair, kind in product(sorted(self.seated) if keep_minimums else (), new):
            spot, minimum = Spot(chair.seat, kind, chair.slot), currency.minor(new[kind].minimum)
            had = currency.minor(old[kind].minimum) if kind in old else minimum
            if (had := min(had, self.kept_minimums.get(spot, had))) < minimum:
                kept.append([*spot, had])
        self._record(LimitsSet, moment, before=self.preset, after=preset, kept=kept)
        self.change_rules(rules, moment)

    def change_dealer(self, dealer: str | None, moment: Moment) -> None:
        if dealer and not self.settings.in_use:
            raise WrongMoment(_("{name} is out of use.", name=self.name))
        if dealer != self.dealer.now:
            self._record(DealerChanged, moment, before=self.dealer.now, after=dealer)

    def set_manual_entry(self, allowed: bool, reason: str, moment: Moment) -> None:
        if allowed != bool(self.manual_entry.now):
            reason = clean_text(reason, "reason", 300, required=allowed)
            self._record(ManualEntrySet, moment, allowed=allowed, reason=reason)

    def set_link(self, problem: str | None, moment: Moment) -> None:
        self._record(LinkChanged, moment, problem=problem)

    def begin_shoe(self, moment: Moment) -> int:
        self._record(ShoeBegun, moment, number=self.shoe + 1)
        return self.shoe

    def begin_tray(self, moment: Moment) -> int:
        self._record(TrayBegun, moment, number=self.tray + 1)
        return self.tray

    def change_seat(self, chair: Chair, sitting: Sitting | None, moment: Moment) -> None:
        patron, visit = sitting or (None, None)
        self._record(SeatChanged, moment, patron=patron, visit=visit, **chair._asdict())

    def set_programme(self, chair: Chair, programme: Programme | None, moment: Moment) -> None:
        terms = list(programme) if programme else None
        self._record(ProgrammeSet, moment, programme=terms, **chair._asdict())

    @property
    def company(self) -> list[Seated]:
        """As a round that opens now records it."""
        seated = {
            c: Seated(seat=c.seat, slot=c.slot, patron=s.patron) for c, s in self.seated.items()
        }
        for chair, programme in self.programmes.items():
            seated[chair]["programme"] = list(programme)
        return list(seated.values())

    def is_holding(self, round_id: UUID) -> bool:
        return bool(self.held) and str(round_id) in self.held

    def track_hold(self, round_id: UUID, held: bool, moment: Moment) -> None:
        self._record(HoldTracked, moment, round=str(round_id), held=held)

    def _record(self, event: type[Event], moment: Moment, **fields: Any) -> None:
        super()._record(event, moment, **fields)
        if self.version % EVENTS_BETWEEN_SNAPSHOTS == 0:
            super()._record(
                Snapshot,
                moment.caused_by(None),
                added_at=self.created_on.isoformat(),
                name=self.name,
                settings=asdict(self.settings),
                rules=self.rules.fields(),
                dealer=self.dealer.fields(),
                manual_entry=self.manual_entry.fields(),
                link_up=self.link_up,
                link_problem=self.link_problem,
                shoe=self.shoe,
                held=list(self.held),
                tray=self.tray,
                seated=[[*chair, *sitting] for chair, sitting in self.seated.items()],
                programmes=[[*chair, *terms] for chair, terms in self.programmes.items()],
                preset=self.preset,
                kept_minimums=[[*spot, least] for spot, least in self.kept_minimums.items()],
            )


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
        table.rules.change(self.steady, self.after)


class LimitsSet(Event):
    """The rules with these limits follow in an event of their own."""

    TOPIC = "Table.LimitsSet"
    before: str | None  # a preset, or None for the profile's own limits
    after: str | None
    kept: list[list[Any]]  # seat, kind, slot, minimum

    def apply(self, table: Table) -> None:
        table.preset, table.kept_minimums = self.after, _by_spot(self.kept)


def _by_spot(minimums: list[list[Any]]) -> dict[Spot, int]:
    return {Spot(seat, kind, slot): least for seat, kind, slot, least in minimums}


class DealerChanged(Event):
    TOPIC = "Table.DealerChanged"
    before: str | None
    after: str | None

    def apply(self, table: Table) -> None:
        table.dealer.change(self.steady, self.after)


class ManualEntrySet(Event):
    TOPIC = "Table.ManualEntrySet"
    allowed: bool
    reason: str

    def apply(self, table: Table) -> None:
        table.manual_entry.change(self.steady, self.by if self.allowed else None)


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


class TrayBegun(Event):
    TOPIC = "Table.TrayBegun"
    number: int

    def apply(self, table: Table) -> None:
        table.tray = self.number


class SeatChanged(Event):
    TOPIC = "Table.SeatChanged"
    seat: str
    slot: int
    patron: str | None
    visit: str | None

    def apply(self, table: Table) -> None:
        chair, kept = Chair(self.seat, self.slot), table.kept_minimums
        table.seated.pop(chair, None)
        table.programmes.pop(chair, None)
        table.kept_minimums = {spot: kept[spot] for spot in kept if spot.chair != chair}
        if self.patron and self.visit:
            table.seated[chair] = Sitting(self.patron, self.visit)


class ProgrammeSet(Event):
    TOPIC = "Table.ProgrammeSet"
    seat: str
    slot: int
    programme: list[str] | None  # its name and its rate

    def apply(self, table: Table) -> None:
        table.programmes.pop(Chair(self.seat, self.slot), None)
        if self.programme:
            table.programmes[Chair(self.seat, self.slot)] = Programme(*self.programme)


class Snapshot(Event):
    """A snapshot that is part of the chain. It changes nothing in a table that is up to date."""

    TOPIC = "Table.Restated"
    class_version = 2
    added_at: str
    name: str
    settings: dict[str, Any]
    rules: dict[str, Any]
    dealer: dict[str, Any]
    manual_entry: dict[str, Any]
    link_up: bool
    link_problem: str | None
    shoe: int
    held: list[str]
    tray: int
    seated: list[list[Any]]  # seat, slot, patron, visit
    programmes: list[list[Any]]  # seat, slot, name, rate
    preset: str | None
    kept_minimums: list[list[Any]]

    @staticmethod
    def upcast_v1_v2(state: dict[str, Any]) -> None:
        state.update(programmes=[], preset=None, kept_minimums=[])

    def mutate(self, aggregate: Any) -> Any:
        if aggregate is not None:
            return super().mutate(aggregate)
        added_at = datetime.fromisoformat(self.added_at)
        fields: dict[str, Any] = {"name": self.name, "settings": self.settings, "rules": ""}
        fields |= {"originator_topic": Table.TOPIC, "by": None}
        table: Any = Added(self.originator_id, 1, added_at, **fields).mutate(None)
        table.version, table.modified_on = self.originator_version, self.timestamp
        table.rules = Timeline.from_fields(self.rules)
        table.dealer = Timeline.from_fields(self.dealer)
        table.manual_entry = Timeline.from_fields(self.manual_entry)
        table.link_up, table.link_problem = self.link_up, self.link_problem
        table.shoe, table.held, table.tray = self.shoe, list(self.held), self.tray
        table.seated = {Chair(*one[:2]): Sitting(*one[2:]) for one in self.seated}
        table.programmes = {Chair(*one[:2]): Programme(*one[2:]) for one in self.programmes}
        table.preset, table.kept_minimums = self.preset, _by_spot(self.kept_minimums)
        return table
