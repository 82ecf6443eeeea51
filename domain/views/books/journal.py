"""Balanced entries for the general ledger.

An audited day is posted as it was signed, and never again. A later change is posted on the gaming
day on which it was made. So a journal that was taken after its audit stays true.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from operator import ge, le
from typing import NamedTuple

from sqlalchemy import func, select

from domain.language import Labelled, _
from domain.model.marker import Tender
from domain.model.procedures import Account, Practice
from domain.store.aggregate_cache import AggregateCache
from domain.store.statements import Expression, given
from domain.views.books.audits import audit_of, lines_now
from domain.views.reports.query import ReportQuery
from domain.views.rows.schema import audit_adjustments, markers


class Posting(Labelled):
    TABLES = "tables", _("Table games")
    REBATES = "rebates", _("Rolling rebates")
    TRANSFERS = "transfers", _("Markers to the cage")
    ADJUSTMENT = "adjustment", _("Adjustment")


class JournalLine(NamedTuple):
    day: date
    entry: Posting
    adjusts: date | None  # the audited day that an adjustment is to
    audited: bool
    account: str
    debit: int
    credit: int


# By the day, the kind of entry, and the day that it adjusts. A debit is positive.
_Entries = dict[tuple[date, Posting, date | None], Counter[Account]]
_OWED_TO = {Tender.MARKER: Account.CAGE_MARKERS, Tender.FRONT_MONEY: Account.FRONT_MONEY}


def journal(cache: AggregateCache, query: ReportQuery, practice: Practice) -> list[JournalLine]:
    """A shift is posted once its tray and its box are counted."""
    entries: _Entries = defaultdict(Counter)
    current = lines_now(cache.sql, query)
    adjusted = _adjusted_days(cache, query)
    _post_transfers(cache, query, entries)
    days = {*current, *adjusted, *(day for day, *_rest in entries)}
    audits = {day: audit for day in days if (audit := audit_of(cache, day))}
    for day in filter(query.covers_day, days):
        for line in audits[day].lines if day in audits else current.get(day, []):
            if query.covers(line["table"]):
                entry = Posting.REBATES if line["shift"] is None else Posting.TABLES
                entries[day, entry, None].update(_postings(line["figures"]))
    for day, audit in audits.items():
        for each in audit.adjustments:
            if query.covers(each.table) and query.covers_day(each.made_on):
                entries[each.made_on, Posting.ADJUSTMENT, day].update(_postings(each.after))
                entries[each.made_on, Posting.ADJUSTMENT, day].subtract(_postings(each.before))
    # An adjustment may be all that its day has, so that day's audit was not looked up above.
    audited = {day for day, *_rest in entries if day in audits or audit_of(cache, day)}
    in_order = sorted(entries, key=lambda e: (e[0], list(Posting).index(e[1]), e[2] or date.min))
    return [
        JournalLine(
            day,
            posting,
            adjusts,
            day in audited,
            practice.account(account),
            max(net, 0),
            max(-net, 0),
        )
        for day, posting, adjusts in in_order
        for account, net in _debits_first(entries[day, posting, adjusts])
    ]


def _postings(figures: Mapping[str, int | None]) -> dict[Account, int]:
    known = defaultdict(int, {name: value or 0 for name, value in figures.items()})
    if figures.get("win") is None:
        return {Account.REBATES: known["rebate"], Account.REBATES_OWED: -known["rebate"]}
    postings = {
        Account.CASH: known["box_count"],
        Account.PIT_MARKERS: known["markers_issued"] - known["markers_repaid"],
        Account.CAGE_CHIPS: known["credits"] - known["fills"],
        Account.REVENUE: -known["win"],
    }
    # What is left is the tray's change. Closer less opener would be wrong for a shift that is in
    # two pieces, as it can be on the day when the shifts are redrawn.
    return postings | {Account.TABLE_CHIPS: -sum(postings.values())}


def _post_transfers(cache: AggregateCache, query: ReportQuery, entries: _Entries) -> None:
    marker = markers.c
    keys = marker["transferred_on", "table_name", "tender"]
    transfers = select(*keys, func.sum(marker.transferred)).group_by(*keys)
    transfers = transfers.where(marker.transferred_on.is_not(None), *_between(query, keys[0]))
    for day, table, tender, amount in cache.sql.execute(transfers):
        if query.covers(table):
            entry = entries[date.fromisoformat(day), Posting.TRANSFERS, None]
            entry.update({_OWED_TO[Tender(tender)]: amount, Account.PIT_MARKERS: -amount})


def _adjusted_days(cache: AggregateCache, query: ReportQuery) -> set[date]:
    """Each audited day with an adjustment, if the query covers that day or the adjustment's."""
    row = audit_adjustments.c
    queries = (select(row.day).where(*_between(query, each)) for each in (row.made_on, row.day))
    return {date.fromisoformat(day) for each in queries for (day,) in cache.sql.execute(each)}


def _between(query: ReportQuery, day: Expression) -> list[Expression]:
    first, last = (each and str(each) for each in (query.from_day, query.to_day))
    return given((day, ge, first), (day, le, last))


def _debits_first(entry: Counter[Account]) -> Iterator[tuple[Account, int]]:
    accounts = sorted((each for each in Account if entry[each]), key=lambda each: entry[each] < 0)
    return ((account, entry[account]) for account in accounts)
