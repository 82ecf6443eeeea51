"""Adding up the read rows: what was played, and what happened to the trays."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from sqlalchemy import Table, case, func, literal_column, select, tuple_

from domain.model.ledger import LEDGER, LISTINGS, SLIP_FLOWS, Flow
from domain.model.round_state import Flag, Status
from domain.model.slip import SlipStatus
from domain.model.tray import Purpose
from domain.store.database import Connection, Row
from domain.store.statements import Expression, OrderedJoin, Query, inline, unindexed
from domain.views.money.theo import RuleBook
from domain.views.reports.figures import OF_UNKEYED, Figures
from domain.views.reports.query import ReportQuery
from domain.views.reports.size import rows_up_to
from domain.views.rows import schema
from domain.views.rows.schema import AT_A_TERMINAL, IS_SETTLED, OF_ROUND, READ_TABLES, bets, rounds

Key = tuple[str | None, ...]  # a value for each dimension in `by`
Sums = dict[Key, Figures]

_MOST_GROUPS = 500_000
_BREAK_MS = 10 * 60 * 1000
_round, _entry, _slip, _count = rounds.c, schema.entries.c, schema.slips.c, schema.counts.c


def _playing_ms() -> Expression:
    """A round takes until its table's next one opens. Before a break, it takes until it closed."""
    later = rounds.alias("later").c
    gap, lasted = later.opened_ms - _round.opened_ms, _round.lasted_ms
    until_next = (
        select(case((gap <= _BREAK_MS, gap)))
        .where(later.table_name == _round.table_name)
        .where(tuple_(later.opened_at, later.position) > tuple_(_round.opened_at, _round.position))
        .order_by(later.opened_at, later.position)
        .limit(inline(1))
    )
    until_closed = case((lasted < 0, 0), (lasted < _BREAK_MS, lasted), else_=_BREAK_MS)
    return func.coalesce(until_next.scalar_subquery(), until_closed)


def _on_slips(flow: Flow) -> Expression:
    moved = (_slip.flow == flow) & (_slip.status == SlipStatus.CONFIRMED)
    return case((moved, _slip.amount), else_=0)


def _entered(flow: Flow) -> Expression:
    return case(((_entry.flow == flow) & _entry.void_reason.is_(None), _entry.amount), else_=0)


def _counted(figure: Expression) -> Expression:
    """An opening count says nothing of the day's play, so its 0 must not read as balanced."""
    tells = _count.opener.is_not(None) & ((_count.purpose != Purpose.OPEN) | (figure != 0))
    return case((tells, figure))


def _unkeyed_drop(rows: Table, later: int = 0) -> Expression:
    """The drop of a row's period, or of a later one. Null if bets were keyed in that period."""
    tray = schema.unkeyed_trays.c
    its = tray.table_name == rows.c.table_name, tray.period == rows.c.period + inline(later)
    return select(tray.dropped).where(*its).scalar_subquery()


_ENTRY_IS_UNKEYED = _unkeyed_drop(schema.entries).is_not(None)
_COUNT_IS_UNKEYED = _unkeyed_drop(schema.counts).is_not(None)
_OF_UNKEYED_ENTRIES: dict[str, Expression] = {
    "unkeyed_rounds": case((_ENTRY_IS_UNKEYED, inline(0))),
    "unkeyed_drop": case((_ENTRY_IS_UNKEYED, _entered(Flow.DROP))),
}
_OF_COUNTS: dict[str, Expression] = {
    "counted_win": _counted(_count.counted_win),
    "variance": case((~_COUNT_IS_UNKEYED, _counted(_count.variance))),
    "win": case((_COUNT_IS_UNKEYED, _count.counted_win), else_=0),
    "win_by_counts": case((_COUNT_IS_UNKEYED, _count.counted_win)),
    "drop_in_counts": _unkeyed_drop(schema.counts),
    # An opening count ends a period without play, so the next one tells what the table is.
    "unkeyed_rounds": case(
        (_COUNT_IS_UNKEYED | _unkeyed_drop(schema.counts, 1).is_not(None), inline(0))
    ),
}
# Read table -> the dimensions that it knows, and what each row adds to the figures that it gives.
_TRAY_ROWS: dict[str, tuple[set[str], dict[str, Expression]]] = {
    "entries": (
        {"table", "dealer", "patron", "hour"},
        {LEDGER[flow].figure: _entered(flow) for flow in LISTINGS} | _OF_UNKEYED_ENTRIES,
    ),
    "slips": ({"table"}, {LEDGER[flow].figure: _on_slips(flow) for flow in SLIP_FLOWS}),
    "counts": (
        {"table", "dealer"},
        _OF_COUNTS,
    ),
    "waivers": ({"table"}, {"waived": schema.waivers.c.amount}),
}


def play_sums(sql: Connection, query: ReportQuery) -> Sums:
    sums: Sums = defaultdict(Figures)
    keys, book = query.columns(rounds.join(bets, OF_ROUND)), RuleBook(sql)
    # Several bets may bring the same round into a line. The planner must not walk all rounds by
    # position to tell them apart.
    named = [key.label(f"key{number}") for number, key in enumerate(keys)]
    is_void = _round.status == inline(Status.VOID.value)
    closed = query.rounds(query.selects_bets).where(IS_SETTLED | is_void)
    closed = closed.add_columns(*named, unindexed(_round.position).label("position"))
    chosen = (closed.distinct() if query.selects_bets else closed).subquery("chosen")
    source = select().select_from(OrderedJoin(chosen, rounds, _round.position == chosen.c.position))
    kinds = IS_SETTLED, is_void, _round.flags.like(f"% {Flag.CORRECTED} %")
    tallies = [*(func.count(case((kind, 1))) for kind in kinds), func.sum(_playing_ms())]
    unkeyed = schema.unkeyed_rounds.c
    if_unkeyed = select(case((IS_SETTLED, inline(1)), else_=inline(0))).correlate(rounds)
    tallies.append(
        func.sum(if_unkeyed.where(unkeyed.position == _round.position).scalar_subquery())
    )
    for *key, settled, voids, corrected, ms, not_keyed in _grouped(
        sql, source, list(chosen.c)[:-1], tallies
    ):
        sums[tuple(key)] += Figures(settled, voids, corrected, ms or 0, unkeyed_rounds=not_keyed)
    money = map(func.sum, bets.c["stake", "net", "commission"])
    for *key, rules, kind, at_terminals, position, stake, net, commission in _grouped(
        sql,
        query.rounds(with_bets=True).where(IS_SETTLED),
        [*keys, _round.rules, bets.c.kind, AT_A_TERMINAL],
        [func.min(_round.position), *money],
    ):
        if at_terminals:
            sums[tuple(key)] += Figures(terminal_turnover=stake, terminal_win=-net)
            continue
        theo = book.theo(rules, position, kind, stake)
        sums[tuple(key)] += Figures(
            turnover=stake, win=-net, commission=commission, exact_theo=theo
        )
    return sums


def tray_sums(sql: Connection, query: ReportQuery) -> Sums:
    """Quick, and counts no odds."""
    sums: Sums = defaultdict(Figures)
    for name in tray_tables(query):
        table, figures = READ_TABLES[name], _TRAY_ROWS[name][1]
        source, keys = (
            query.rows(table).where(table.c.gaming_day.is_not(None)),
            query.columns(table),
        )
        for row in _grouped(sql, source, keys, list(map(func.sum, figures.values()))):
            sums[row[: len(keys)]] += Figures.of(dict(zip(figures, row[len(keys) :], strict=True)))
    return sums


def tray_tables(query: ReportQuery) -> list[str]:
    """A fill has no patron, and a buy-in no kind of bet."""
    return [table for table, (known, _) in _TRAY_ROWS.items() if query.dimensions <= known]


def nothing(query: ReportQuery) -> Figures:
    """Zero for each figure that applies. A tray that nobody counted has no variance, not 0."""
    flows = (table for table in tray_tables(query) if table != "counts")
    names = (name for table in flows for name in _TRAY_ROWS[table][1])
    return Figures.of({name: 0 for name in names if name not in OF_UNKEYED})


def combined(query: ReportQuery, *parts: Sums) -> Sums:
    """In the order of their keys, with a missing dealer or patron last."""
    keys = sorted(set[Key]().union(*parts), key=lambda key: [(v is None, v or "") for v in key])
    zero = nothing(query)
    return {key: sum((part[key] for part in parts if key in part), zero).as_known() for key in keys}


def days_with_figures(sql: Connection, query: ReportQuery) -> list[date]:
    span = ReportQuery(
        (), query.from_day, query.to_day, query.table, pit=query.pit, pits=query.pits
    )
    found = set()
    for day in schema.table_days.c.day, *(READ_TABLES[name].c.gaming_day for name in _TRAY_ROWS):
        rows = sql.execute(span.rows(day.table).add_columns(day).distinct())
        found |= {date.fromisoformat(text) for (text,) in rows if text}
    return sorted(found)


def _grouped(
    sql: Connection, source: Query, keys: Sequence[Expression], totals: Sequence[Expression]
) -> list[Row]:
    places: list[Expression] = [literal_column(str(number + 1)) for number in range(len(keys))]
    return rows_up_to(sql, source.add_columns(*keys, *totals).group_by(*places), _MOST_GROUPS, "by")
