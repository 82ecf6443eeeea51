"""Adding up the read rows: what was played, and what happened to the trays."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any

from domain.errors import BadValue
from domain.model.ledger import LEDGER, SLIP_FLOWS
from domain.store.database import Connection, Row
from domain.views.money.theo import RuleBook
from domain.views.reports.figures import Figures
from domain.views.reports.query import Clause, ReportQuery

Key = tuple[str | None, ...]  # a value for each dimension in `by`
Sums = dict[Key, Figures]

_MOST_GROUPS = 500_000
_BREAK_MS = 10 * 60 * 1000
# A round takes until its table's next one opens. Before a break, it takes until it closed.
_PLAYING_MS = f"""COALESCE(
    (SELECT CASE WHEN later.opened_ms - rounds.opened_ms <= {_BREAK_MS}
        THEN later.opened_ms - rounds.opened_ms END
     FROM rounds AS later WHERE later.table_name = rounds.table_name
        AND (later.opened_at, later.position) > (rounds.opened_at, rounds.position)
     ORDER BY later.opened_at, later.position LIMIT 1),
    CASE WHEN lasted_ms < 0 THEN 0 WHEN lasted_ms < {_BREAK_MS} THEN lasted_ms ELSE {_BREAK_MS} END
)"""
_SLIPS = "SUM(CASE WHEN flow = '{}' AND status = 'confirmed' THEN amount ELSE 0 END)"
# An opening count says nothing of the day's play, so its 0 must not read as a tray that balanced.
_COUNTED = "SUM(CASE WHEN opener IS NOT NULL AND (purpose <> 'open' OR {0} <> 0) THEN {0} END)"
# Read table -> the dimensions that it knows, and the figures that it gives.
_TRAY_ROWS = {
    "buy_ins": (
        {"table", "dealer", "patron"},
        {"drop": "SUM(CASE WHEN void_reason IS NULL THEN amount ELSE 0 END)"},
    ),
    "slips": ({"table"}, {LEDGER[flow].figure: _SLIPS.format(flow) for flow in SLIP_FLOWS}),
    "counts": (
        {"table", "dealer"},
        {"counted_win": _COUNTED.format("counted_win"), "variance": _COUNTED.format("variance")},
    ),
    "waivers": ({"table"}, {"waived": "SUM(amount)"}),
}


def play_sums(sql: Connection, query: ReportQuery) -> Sums:
    sums: Sums = defaultdict(Figures)
    keys, book = query.columns("day"), RuleBook(sql)
    source, parameters = query.rounds(query.selects_bets)
    # Several bets may bring the same round into a line. `+ 0` stops the planner from walking
    # all rounds by position to tell them apart.
    named = [f"{key} AS key{n}" for n, key in enumerate(keys)]
    listed = ", ".join([*named, "position + 0 AS position"])
    closed = (
        f"FROM (SELECT {'DISTINCT' * query.selects_bets} {listed} {source}"
        " AND status IN ('settled', 'void')) AS chosen"
        " CROSS JOIN rounds WHERE rounds.position = chosen.position"
    )
    tallies = (
        "COUNT(CASE WHEN status = 'settled' THEN 1 END)",
        "COUNT(CASE WHEN status = 'void' THEN 1 END)",
        "COUNT(CASE WHEN flags LIKE '% corrected %' THEN 1 END)",
        f"SUM({_PLAYING_MS})",
    )
    aliases = [f"key{n}" for n in range(len(keys))]
    for *key, rounds, voids, corrected, ms in _grouped(sql, aliases, tallies, (closed, parameters)):
        sums[tuple(key)] += Figures(rounds, voids, corrected, ms or 0)
    source, parameters = query.rounds(with_bets=True)
    for *key, rules, kind, position, stake, net, commission in _grouped(
        sql,
        [*keys, "rules", "kind"],
        ("MIN(position)", "SUM(stake)", "SUM(net)", "SUM(bets.commission)"),
        (f"{source} AND status = 'settled'", parameters),
    ):
        theo = book.theo(rules, position, kind, stake)
        sums[tuple(key)] += Figures(
            turnover=stake, win=-net, commission=commission, exact_theo=theo
        )
    return sums


def tray_sums(sql: Connection, query: ReportQuery) -> Sums:
    """Quick, and counts no odds."""
    sums: Sums = defaultdict(Figures)
    keys = query.columns("gaming_day")
    for table in tray_tables(query):
        figures, (conditions, parameters) = _TRAY_ROWS[table][1], query.where("gaming_day")
        source = f"FROM {table} WHERE gaming_day IS NOT NULL AND {conditions}"
        for row in _grouped(sql, keys, list(figures.values()), (source, parameters)):
            sums[row[: len(keys)]] += Figures(**dict(zip(figures, row[len(keys) :], strict=True)))
    return sums


def tray_tables(query: ReportQuery) -> list[str]:
    """A fill has no patron, and a buy-in no kind of bet."""
    return [table for table, (known, _) in _TRAY_ROWS.items() if query.dimensions <= known]


def nothing(query: ReportQuery) -> Figures:
    """Zero for each figure that applies. A tray that nobody counted has no variance, not 0."""
    flows = (table for table in tray_tables(query) if table != "counts")
    zeros: dict[str, Any] = {name: 0 for table in flows for name in _TRAY_ROWS[table][1]}
    return Figures(**zeros)


def combined(query: ReportQuery, *parts: Sums) -> Sums:
    """In the order of their keys, with a missing dealer or patron last."""
    keys = sorted(set[Key]().union(*parts), key=lambda key: [(v is None, v or "") for v in key])
    zero = nothing(query)
    return {key: sum((part[key] for part in parts if key in part), zero) for key in keys}


def days_with_figures(sql: Connection, query: ReportQuery) -> list[date]:
    span = ReportQuery((), query.from_day, query.to_day, query.table)
    found = set()
    for table, day in [("table_days", "day"), *((table, "gaming_day") for table in _TRAY_ROWS)]:
        conditions, parameters = span.where(day)
        rows = sql.execute(f"SELECT DISTINCT {day} FROM {table} WHERE {conditions}", parameters)
        found |= {date.fromisoformat(text) for (text,) in rows if text}
    return sorted(found)


def _grouped(
    sql: Connection, keys: Sequence[str], totals: Sequence[str], source: Clause
) -> list[Row]:
    grouping = f"GROUP BY {', '.join(str(n + 1) for n in range(len(keys)))}" if keys else ""
    rows = sql.execute(
        f"SELECT {', '.join([*keys, *totals])} {source[0]} {grouping} LIMIT {_MOST_GROUPS + 1}",
        source[1],
    )
    if len(rows) > _MOST_GROUPS:
        raise BadValue("That report has too many lines. Ask for fewer days.", "by")
    return rows
