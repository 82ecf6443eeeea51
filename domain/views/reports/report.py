"""A report: its lines, their total, and the sign-offs of its days."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.views.ordering import Value
from domain.views.patrons.identities import Identity, identity
from domain.views.reports.figures import Figures
from domain.views.reports.query import ReportQuery
from domain.views.reports.signed import Adjustment, SignOff, sign_off_of
from domain.views.reports.sums import (
    Sums,
    combined,
    days_with_figures,
    nothing,
    play_sums,
    tray_sums,
)


@dataclass(frozen=True, slots=True)
class ReportLine:
    key: dict[str, str | None]  # by dimension
    figures: Figures  # as they stand now
    sign_off: SignOff | None  # only on a whole day of a table
    who: Identity | None = None  # its patron

    @property
    def labels(self) -> dict[str, str | None]:
        """The key, as people read it."""
        return self.key | ({"patron": self.who.label} if self.who else {})

    @property
    def patron_details(self) -> dict[str, str | None]:
        number, name = (self.who.member_number, self.who.name) if self.who else (None, None)
        return {"member_number": number, "patron_name": name or None}

    def value(self, column: str) -> Value:
        return self.labels[column] if column in self.key else getattr(self.figures, column)

    @property
    def signed(self) -> Figures | None:
        return self.sign_off.line(str(self.key["table"])) if self.sign_off else None

    @property
    def adjustments(self) -> list[Adjustment]:
        return self.sign_off.adjustments_at(str(self.key["table"])) if self.sign_off else []

    def adjustments_to(self, names: Sequence[str]) -> list[Adjustment]:
        """Those that changed one of these figures."""
        return [a for a in self.adjustments if any(getattr(a.change, name) for name in names)]


@dataclass(frozen=True, slots=True)
class Report:
    query: ReportQuery
    lines: list[ReportLine]
    total: Figures
    days: dict[date, SignOff | None]

    @property
    def adjustments(self) -> list[Adjustment]:
        """To the signed days in its range, at the tables that it covers."""
        made = (a for signed in self.days.values() if signed for a in signed.adjustments)
        return [adjustment for adjustment in made if self.query.covers(adjustment.table)]

    @property
    def fingerprint(self) -> str | None:
        """Of the figures that a sign-off would store, if this is the report of one whole day."""
        query = self.query
        is_one_day = query.from_day is not None and query.from_day == query.to_day
        if not (is_one_day and query.is_as_signed) or query.table or query.pit:
            return None
        return fingerprint_of({line.key["table"]: line.figures for line in self.lines})


def fingerprint_of(by_table: Mapping[str | None, Figures]) -> str:
    lines = json.dumps({table: each.stored() for table, each in by_table.items()}, sort_keys=True)
    return hashlib.sha256(lines.encode()).hexdigest()[:32]


def report_of(sql: Connection, query: ReportQuery) -> Report:
    cache, days = AggregateCache(sql), days_with_figures(sql, query)
    if query.from_day and query.from_day == query.to_day:
        days = [query.from_day]  # a day on which nothing happened can be signed too
    sign_offs = {day: sign_off_of(cache, day) for day in days}
    played, lines = play_sums(sql, query), []
    if query.is_as_signed:
        _keep_signed_pace(played, query, sign_offs)
    for values, figures in combined(query, played, tray_sums(sql, query)).items():
        key = dict(zip(query.by, values, strict=True))
        signed = sign_offs.get(date.fromisoformat(str(key["day"]))) if query.is_as_signed else None
        who = identity(sql, patron) if (patron := key.get("patron")) else None
        lines.append(ReportLine(key, figures, signed, who))
    if order := query.order:
        lines = order.arrange(lines, lambda line: line.value(order.column))
    whole = replace(query, by=())
    if {"kind", "patron"} & set(query.by):  # a round may then count in several lines
        played = play_sums(sql, whole)
    total = sum([*played.values(), *tray_sums(sql, whole).values()], nothing(whole))
    return Report(query, lines, total.as_known(), sign_offs)


def _keep_signed_pace(played: Sums, query: ReportQuery, days: dict[date, SignOff | None]) -> None:
    """A day's last round lasts until the next one opens, which may be after the day was signed."""
    for key, now in played.items():
        where = dict(zip(query.by, map(str, key), strict=True))
        if sign_off := days.get(date.fromisoformat(where["day"])):
            signed = sign_off.line(where["table"])
            if signed.rounds + signed.voids == now.rounds + now.voids:
                played[key] = replace(now, playing_ms=signed.playing_ms)
