"""What a report is to cover, and what it is to be broken down by."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta, tzinfo

from domain.errors import BadValue
from domain.game.money import Currency
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.database import Connection
from domain.views.reports.parameters import DEFAULT_BY, DIMENSIONS, FILTERS
from domain.views.rounds.round_filter import parse_filter
from domain.views.rounds.search import DAY_MARGIN, as_stored, member_id

Clause = tuple[str, list[object]]  # SQL, and its parameters


@dataclass(frozen=True, slots=True)
class ReportQuery:
    by: tuple[str, ...] = DEFAULT_BY
    from_day: date | None = None
    to_day: date | None = None
    table: str | None = None
    dealer: str | None = None
    kind: str | None = None
    patron: str | None = None  # a member's id covers their anonymous visits too

    @property
    def dimensions(self) -> set[str]:
        """Those that it is broken down or narrowed by, the days aside."""
        return {name for name in DIMENSIONS[1:] if name in self.by or getattr(self, name)}

    @property
    def day(self) -> date | None:
        """Its gaming day, if it covers just one."""
        return self.from_day if self.from_day == self.to_day else None

    @property
    def selects_bets(self) -> bool:
        return bool(self.dimensions & {"kind", "patron"})

    @property
    def is_as_signed(self) -> bool:
        """Whether its lines are whole days of tables, which is what gets signed."""
        return set(self.by) == set(DEFAULT_BY) and self.dimensions == {"table"}

    def where(self, day: str, *more: tuple[str, object]) -> Clause:
        """For rows with the usual column names, and their gaming day in the column `day`."""
        # `|| ''` keeps the planner off the index of a patron's whole past when days are given.
        patron = "patron || ''" if self.from_day else "patron"
        conditions = [
            (f"{day} >= ?", self.from_day and str(self.from_day)),
            (f"{day} <= ?", self.to_day and str(self.to_day)),
            ("table_name = ?", self.table),
            ("dealer = ?", self.dealer),
            ("kind = ?", self.kind),
            (f"{patron} IN (SELECT id FROM patrons WHERE member = ?)", self.patron),
            *more,
        ]
        given = [(text, value) for text, value in conditions if value is not None]
        return " AND ".join(text for text, _ in given) or "TRUE", [value for _, value in given]

    def rounds(self, with_bets: bool, hour: str | None = None) -> Clause:
        """`FROM … WHERE …`. The bounds on time let an index find the days, however many exist.

        `hour` is in UTC, as `2026-03-01T21`.
        """
        conditions, parameters = self.where(
            "day",
            ("opened_at > ?", hour or _shifted(self.from_day, -DAY_MARGIN)),
            ("opened_at < ?", f"{hour}:60" if hour else _shifted(self.to_day, DAY_MARGIN)),
        )
        if not with_bets:
            return f"FROM rounds WHERE {conditions}", parameters
        # CROSS JOIN makes SQLite start from the rounds. A patron's whole past has its own index.
        join = "," if self.patron and not self.from_day else " CROSS JOIN"
        return f"FROM rounds{join} bets WHERE round = position AND {conditions}", parameters

    def columns(self, day: str) -> list[str]:
        """The SQL for each dimension in `by`."""
        member_of = "(SELECT member FROM patrons WHERE patrons.id = patron)"
        spelt = {"day": day, "table": "table_name", "patron": member_of}
        return [spelt.get(name, name) for name in self.by]


def parse_query(
    sql: Connection, given: Mapping[str, str | None], currency: Currency, zone: tzinfo
) -> ReportQuery:
    wanted = parse_filter({name: given.get(name) for name in FILTERS}, currency, zone)
    by = tuple(dict.fromkeys((given.get("by") or "").lower().replace(",", " ").split()))
    if not set(by) <= set(DIMENSIONS):
        raise BadValue(f"A report can be by any of {', '.join(DIMENSIONS)}.", "by")
    return ReportQuery(
        by or DEFAULT_BY,
        wanted.from_day,
        wanted.to_day,
        as_stored(sql, Table, wanted.table),
        as_stored(sql, Staff, wanted.dealer),
        wanted.kind,
        wanted.patron and member_id(sql, wanted.patron),
    )


def _shifted(day: date | None, by: timedelta) -> str | None:
    return str(day + by) if day else None
