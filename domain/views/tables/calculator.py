"""What a stake pays on each of a table's bets, for a dealer whose bets are not keyed."""

from typing import NamedTuple

from domain.errors import BadValue
from domain.game.money import Currency
from domain.game.outcome import Outcome
from domain.game.paytable import pay_line, working
from domain.language import _
from domain.views.tables.table_view import TableView


class Worked(NamedTuple):
    """Amounts are minor units, with the stake left out."""

    kind: str
    label: str
    line: str  # the winning line, PUSH or LOSE
    net: int  # the patron's, after commission
    commission: int
    working: str


class Calculation(NamedTuple):
    stake: int
    round: int | None  # the number of the round whose result it follows
    outcome: Outcome | None
    marks_commission: bool
    payouts: list[Worked]


def calculate(table: TableView, currency: Currency, stake: int) -> Calculation:
    """By the result on the table, under that round's rules. With none, for every way to win."""
    if stake <= 0:
        raise BadValue(_("Give a stake above 0."), "stake")
    settled = table.round if table.round and table.round.outcome else None
    rules, outcome = (settled.rules, settled.outcome) if settled else (table.rules, None)
    marked, payouts = rules.commission_taken == "marked", []
    for kind, offer in rules.bets.items():
        for line in [rules.kind(kind).judge(outcome)] if outcome else offer.odds:
            payout = pay_line(rules, currency, kind, stake, line)
            how = working(rules, currency, kind, stake, payout, marked)
            payouts.append(Worked(kind, rules.kind(kind).label, *payout, how))
    return Calculation(stake, settled.number if settled else None, outcome, marked, payouts)
