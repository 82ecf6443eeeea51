"""The books' reports as rows of plain values, for files, programs and the terminal."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from domain.clock import utc_text
from domain.files.spreadsheets import Cell
from domain.game.money import Currency
from domain.model.shift_figures import ShiftFigures
from domain.views.books.cash import CashLine
from domain.views.books.journal import JournalLine
from domain.views.books.master import Master
from domain.views.books.rolling import RollingLine
from domain.views.ordering import Order
from domain.views.patrons.identities import Identity
from domain.views.rows.schema import SUMMED

ROLLED = ("turnover", "volume", "rebate", "win", "net_win", "theo", "net_theo")
_PATRON = ("patron_id", "member_number", "name")


class Sheet(NamedTuple):
    header: Sequence[str]
    rows: list[tuple[Cell, ...]]

    def sorted_by(self, sort: str | None) -> "Sheet":
        if (order := Order.parse(sort, self.header)) is None:
            return self
        place = self.header.index(order.column)
        return Sheet(self.header, order.arrange(self.rows, lambda row: row[place]))

    def records(self) -> list[dict[str, Cell]]:
        return [dict(zip(self.header, row, strict=True)) for row in self.rows]


def master_sheet(master: Master, currency: Currency) -> Sheet:
    return Sheet(
        ("day", "shift", "table", "currency", *ShiftFigures._fields, "hold"),
        [
            (
                str(line.day),
                line.shift or None,
                line.table,
                *_money(line.figures, currency),
                line.hold,
            )
            for line in master.lines
        ],
    )


def totals_sheet(master: Master, currency: Currency) -> Sheet:
    """A file of its own, so that no column of the lines counts anything twice."""
    rows: list[tuple[Cell, ...]] = []
    for total in master.totals:
        sums = _money((getattr(total.figures, name) for name in SUMMED), currency)
        rows.append((str(total.day), total.span.value, total.uncounted, *sums, total.hold))
    return Sheet(("day", "total", "uncounted", "currency", *SUMMED, "hold"), rows)


def cash_sheet(lines: Iterable[CashLine], currency: Currency) -> Sheet:
    """The buy-ins' times, amounts, tables and dealers are lists in the same order."""
    rows: list[tuple[Cell, ...]] = []
    for line in lines:
        told = [(utc_text(b.at), currency.plain(b.amount), b.table, b.dealer) for b in line.buy_ins]
        lists = ("; ".join(each) for each in zip(*told, strict=True))
        cash = _money([line.cash], currency)
        rows.append((str(line.day), *_who(line.who), *cash, line.reportable, *lists))
    lists_of = ("times", "amounts", "tables", "dealers")
    return Sheet(("day", *_PATRON, "currency", "cash", "reportable", *lists_of), rows)


def rolling_sheet(lines: Iterable[RollingLine], currency: Currency) -> Sheet:
    rows: list[tuple[Cell, ...]] = []
    for line in lines:
        terms, play = (line.programme.name, Decimal(line.programme.rate)), line.play
        sums = _money((getattr(play, name) for name in ROLLED), currency)
        edge = play.break_even_rate, play.gives_edge_away
        rows.append((str(line.day), line.table, *_who(line.who), *terms, *sums, *edge))
    of_edge = ("break_even_rate", "gives_edge_away")
    return Sheet(
        ("day", "table", *_PATRON, "programme", "rate", "currency", *ROLLED, *of_edge), rows
    )


def journal_sheet(lines: Iterable[JournalLine], currency: Currency) -> Sheet:
    rows: list[tuple[Cell, ...]] = []
    for line in lines:
        entry = str(line.day), line.entry.value, str(line.adjusts or "") or None, line.audited
        rows.append((*entry, str(line.account), *_money((line.debit, line.credit), currency)))
    return Sheet(
        ("day", "entry", "adjusts", "audited", "account", "currency", "debit", "credit"), rows
    )


def _money(amounts: Iterable[int | None], currency: Currency) -> list[Cell]:
    """The currency's code, and then each amount in major units."""
    places = -currency.digits
    return [currency.code, *(None if a is None else Decimal(a).scaleb(places) for a in amounts)]


def _who(who: Identity) -> tuple[Cell, ...]:
    return who.id, who.member_number, who.name or None
