"""Findings, as the analysis has them. Amounts are minor units."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

import orjson
from sqlalchemy import bindparam, func, select

from domain.model.matter import Clearance, FindingKind, Matter, UnnamedSeat, alias_of
from domain.model.round import Round
from domain.protection.standing import Standing
from domain.store.analysis import found, players, trails
from domain.store.database import Connection
from domain.store.statements import first_value, named_rows
from domain.views.directory import bet_labels
from domain.views.patrons.identities import Identity, identity
from domain.views.protection.matters import matter_in

_OF_CHANCE = (FindingKind.FIRST_CARD, FindingKind.COUNTING, FindingKind.WINNING)
_SMALLEST_CHANCE = 1e-300  # near the least that a float can hold
_FOUND = select(*found.c["thread", "matter", "staff", "standing"]).order_by(
    found.c.at.desc(), found.c.thread
)
_RUN = (
    select(*trails.c["table_name", "shoe", "steps"])
    .filter_by(thread=bindparam("thread"))
    .order_by(trails.c.place)
    .limit(bindparam("shoes"))
    .offset(bindparam("skipped"))
)


class Step(NamedTuple):
    """One round's part in a finding."""

    table: str
    shoe: int
    number: int
    at: datetime
    observed: float
    expected: float  # by chance alone
    staked: int
    cost: int  # to the house

    @property
    def round_id(self) -> str:
        return str(Round.id_of(self.table, self.shoe, self.number))


@dataclass(frozen=True, slots=True)
class Subject:
    label: str
    who: Identity | None  # None for a seat where nobody was seated


@dataclass(frozen=True)
class Finding:
    matter: Matter
    subjects: Sequence[Subject]
    staff: Sequence[str]
    bet_label: str | None
    chance: float | None  # at most this share of honest patrons ever look so bad. A rule has none.
    steps: Sequence[Step]  # oldest first

    @property
    def id(self) -> str:
        return self.matter.id

    @property
    def kind(self) -> FindingKind:
        return self.matter.kind

    @property
    def bet(self) -> str | None:
        return self.matter.bet or None

    @property
    def members(self) -> list[str]:
        return sorted(s.who.member_number for s in self.subjects if s.who and s.who.member_number)

    @property
    def patrons(self) -> list[str]:
        return [subject.who.id for subject in self.subjects if subject.who]

    @property
    def rounds(self) -> list[str]:
        return [step.round_id for step in self.steps]

    @property
    def tables(self) -> list[str]:
        return list(dict.fromkeys(step.table for step in self.steps))

    @property
    def first_at(self) -> datetime:
        return self.steps[0].at

    @property
    def last_at(self) -> datetime:
        return self.steps[-1].at

    @cached_property
    def observed(self) -> float:
        return sum(step.observed for step in self.steps)

    @cached_property
    def expected(self) -> float:
        return sum(step.expected for step in self.steps)

    @cached_property
    def staked(self) -> int:
        return sum(step.staked for step in self.steps)

    @cached_property
    def cost(self) -> int:
        return sum(step.cost for step in self.steps)


def steps_in(trail: Mapping[str, Any]) -> list[Step]:
    return [
        Step(trail["table_name"], trail["shoe"], number, datetime.fromisoformat(at), *figures)
        for number, at, *figures in zip(*orjson.loads(trail["steps"]), strict=True)
    ]


def findings_in(
    rows: Connection,
    sql: Connection,
    reader: Clearance,
    finding_id: str | None = None,
    subject: str | None = None,
) -> Iterator[Finding]:
    """The latest first. `rows` are the analysis, and `sql` the store."""
    threads: dict[Matter, list[tuple[str, list[str], Standing]]] = defaultdict(list)
    query = _FOUND.filter_by(id=finding_id) if finding_id else _FOUND
    for thread, matter, names, standing in rows.execute(query):
        threads[matter_in(matter)].append((thread, orjson.loads(names), Standing.read(standing)))
    labels = bet_labels(sql)
    for matter, own in threads.items():
        staff = sorted({name for _thread, names, _standing in own for name in names})
        if not reader.covers(staff) or subject not in (None, *matter.subjects):
            continue
        # The threads of a dealer and a supervisor who work together have the same steps.
        steps = {
            step[:3]: step for thread, _, standing in own for step in _run(rows, thread, standing)
        }
        in_order = list(steps.values()) if len(own) == 1 else sorted(steps.values(), key=_time)
        chance = _chance(own[0][2].peak) if matter.kind in _OF_CHANCE else None
        yield Finding(
            matter, subjects_of(sql, matter), staff, labels.get(matter.bet), chance, in_order
        )


def subjects_of(sql: Connection, matter: Matter) -> list[Subject]:
    known = {
        each: None if UnnamedSeat.behind(each) else identity(sql, each) for each in matter.subjects
    }
    return [Subject(who.label if who else alias_of(each), who) for each, who in known.items()]


def _run(rows: Connection, thread: str, standing: Standing) -> list[Step]:
    """From where the evidence began to build, to the latest step at which it sufficed."""
    since, until = standing.since, standing.until or standing.since
    span = {"thread": thread, "skipped": since.shoe - 1, "shoes": until.shoe - since.shoe + 1}
    *earlier, last = map(steps_in, named_rows(rows, _RUN, span))
    return [step for shoe in (*earlier, last[: until.step + 1]) for step in shoe][since.step :]


def _time(step: Step) -> tuple[datetime, str, int, int]:
    return step.at, *step[:3]


def _chance(log_evidence: float) -> float:
    """To three figures, which is more than it means."""
    return float(f"{max(math.exp(-log_evidence), _SMALLEST_CHANCE):.2e}")


def expectation_of(rows: Connection, member: str) -> int:
    """What their settled bets were worth to them, by the cards seen before each."""
    return first_value(rows, select(func.sum(players.c.expectation)).filter_by(subject=member)) or 0
