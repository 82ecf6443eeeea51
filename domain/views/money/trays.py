"""A table's tray: what it should hold now, its entries and its past counts. Minor units."""

from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from operator import lt
from typing import Any, cast

from sqlalchemy import select

from domain.game.money import Currency
from domain.game.rules import Rules
from domain.model.book import Chair, Mark, listed_marks
from domain.model.ledger import by_figure
from domain.model.rolling import Programme
from domain.model.situation import tray_of
from domain.model.table import Table
from domain.model.tray import Counted, Purpose, Tray, chips_of
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.recorder import first_and_last
from domain.store.statements import Query, given, named_rows
from domain.views.money.markers import MarkerView, marker_view
from domain.views.money.slips import SlipView, slip_view
from domain.views.reports.figures import hold_of
from domain.views.rows import schema
from domain.views.rows.ledger_rows import flows_in, is_unkeyed

SMALL_CHANGE = 1  # payouts are exact, so what is less than a chip is counted in minor units
OF_BETS = ("win", "waived", "more_owed", "variance")  # None in a period without keyed bets
_MOST_ENTRIES = 2000


@dataclass(frozen=True, slots=True)
class TrayView:
    """The period since the last count."""

    period: int  # 0 if the table has never had a tray
    is_open: bool
    is_closed: bool  # neither, if it has never been counted
    since: datetime | None
    opening_chips: dict[int, int]
    opener: int | None
    flows: dict[str, int]  # by the ledger's figures
    win: int | None
    waived: int | None
    more_owed: int | None  # than at the last count
    expected: int | None
    owed: dict[Chair, int]
    pending_slips: list[SlipView]
    seated: dict[Chair, str]  # patrons' ids, which say nothing of who they are
    keyed: bool = True
    blind: bool = False  # if so, `win` and what follows from it are withheld
    opening_rolling_chips: dict[int, int] = field(default_factory=dict)
    rolling_expected: int | None = None  # the part of `expected` that is in rolling chips
    programmes: dict[Chair, Programme] = field(default_factory=dict)
    markers: list[MarkerView] = field(default_factory=list)  # those that are outstanding

    @property
    def markers_outstanding(self) -> int:
        return sum(marker.outstanding for marker in self.markers)

    @property
    def on_programmes(self) -> list[dict[str, object]]:
        return [chair._asdict() | terms._asdict() for chair, terms in self.programmes.items()]

    @property
    def marks(self) -> list[Mark]:
        return listed_marks(self.owed)


@dataclass(frozen=True, slots=True)
class CountView:
    """A count, and the period that it ended."""

    table: str
    period: int
    gaming_day: date
    at: datetime
    purpose: Purpose
    dealer: str
    supervisor: str
    opener: int | None
    closer: int
    counted_win: int | None
    win: int | None  # by settled bets
    waived: int | None
    more_owed: int | None
    variance: int | None
    flows: dict[str, int]  # by the ledger's figures
    since: datetime
    chips: dict[int, int]
    shift: str
    rolling_chips: dict[int, int]
    rolling_variance: int | None

    @property
    def keyed(self) -> bool:
        return self.win is not None

    @property
    def hold(self) -> Decimal | None:
        """Counted win over drop."""
        return None if self.counted_win is None else hold_of(self.counted_win, self.flows["drop"])


@dataclass(frozen=True, slots=True)
class EntryView:
    id: str
    flow: str
    gaming_day: date
    at: datetime
    table: str
    period: int
    dealer: str
    seat: str
    slot: int
    patron: str
    amount: int
    void_reason: str | None
    marker: int | None


def denominations(rules: Rules, currency: Currency) -> list[int]:
    """What a count asks for, largest first."""
    return sorted({SMALL_CHANGE, *map(currency.minor, rules.chips)}, reverse=True)


def tray_view(cache: AggregateCache, table: Table, sees_blind: bool = False) -> TrayView:
    programmes = dict(sorted(table.programmes.items()))
    seated = {chair: sitting.patron for chair, sitting in sorted(table.seated.items())}
    tray = tray_of(cache, table)
    if tray is None:
        return TrayView(
            0,
            False,
            False,
            None,
            {},
            None,
            by_figure({}),
            0,
            0,
            0,
            None,
            {},
            [],
            seated,
            programmes=programmes,
        )
    blind = tray.blind and not sees_blind
    return TrayView(
        period=tray.number,
        is_open=tray.is_open,
        is_closed=tray.is_closed,
        since=tray.created_on,
        opening_chips=dict(tray.opener or {}),
        opener=tray.opening_value,
        flows=by_figure(tray.flows),
        win=tray.win if tray.keyed and not blind else None,
        waived=tray.waived if tray.keyed else None,
        more_owed=tray.more_owed if tray.keyed else None,
        expected=None if blind else tray.expected,
        owed=dict(sorted(tray.owed.items())),
        pending_slips=[slip_view(cache, number) for number in sorted(tray.pending_slips)],
        seated=seated,
        keyed=tray.keyed,
        blind=blind,
        opening_rolling_chips=dict(tray.rolling_opener),
        rolling_expected=None if blind else tray.rolling_expected,
        programmes=programmes,
        markers=[marker_view(cache, number) for number in sorted(tray.markers)],
    )


def counts(sql: Connection, table: str, before: int | None, limit: int) -> list[CountView]:
    """Newest first. `before` is a period."""
    period = schema.counts.c.period
    query = select(schema.counts).filter_by(table_name=table).where(*given((period, lt, before)))
    views = []
    for row in _read(sql, query.order_by(period.desc()).limit(limit)):
        begun, counted = first_and_last(sql, Tray.id_of(table, row["period"]))
        row["purpose"], row["flows"] = Purpose(row["purpose"]), flows_in(row["flows"])
        count = cast(Counted, counted)
        row |= {"chips": chips_of(count.chips), "rolling_chips": chips_of(count.rolling)}
        row["rolling_variance"] = count.rolling_variance
        if is_unkeyed(sql, table, row["period"]):
            row |= dict.fromkeys((*OF_BETS, "rolling_variance"))
        views.append(CountView(**row, since=begun.timestamp))
    return views


def entries(sql: Connection, **wanted: object) -> list[EntryView]:
    """Those with these values in their columns, newest first."""
    entry = schema.entries
    query = select(entry).filter_by(**wanted).order_by(entry.c.at.desc(), entry.c.id)
    return [EntryView(**row) for row in _read(sql, query.limit(_MOST_ENTRIES))]


def _read(sql: Connection, query: Query) -> list[dict[str, Any]]:
    """Counts or entries, with the columns that both have as their views want them."""
    rows = named_rows(sql, query)
    for row in rows:
        row["table"], row["at"] = row.pop("table_name"), datetime.fromisoformat(row["at"])
        row["gaming_day"] = date.fromisoformat(row["gaming_day"])
    return rows
