"""Setting how the house keeps its books."""

from decimal import Decimal

from domain.application.access import Permission
from domain.application.contexts import CommandContext, QueryContext
from domain.application.edits import check_unchanged, fingerprint
from domain.application.use_cases import command, query
from domain.language import _
from domain.model.procedures import Practice, Procedures
from domain.model.table import Table
from domain.views.books.practice import practice_of
from domain.views.books.rolling import lowest_break_even
from domain.views.directory import everyone


@query(Permission.PAPERS, brief=True)
def practice(context: QueryContext) -> Practice:
    return practice_of(context.cache)


@command(Permission.MANAGE)
def set_practice(context: CommandContext, wanted: Practice, seen: str | None = None) -> None:
    """`seen` is the fingerprint of the practice as the editor saw it."""
    wanted = wanted.checked(context.casino.installation.calendar.day_starts)
    now = practice_of(context.tx)
    if fingerprint(wanted) == fingerprint(now):
        return
    check_unchanged(seen, _("how the books are kept"), now)
    procedures = context.tx.find(Procedures, Procedures.ID)
    (procedures or context.tx.add(Procedures.begin(context.moment))).change(wanted, context.moment)


@query(Permission.AUDIT)
def rate_warnings(context: QueryContext) -> list[str]:
    """One for each programme whose rebate leaves the house nothing on a bet that a table offers."""
    rates = practice_of(context.cache).programmes
    rules = (table.rules.now for table in everyone(context.cache, Table))
    if not (lowest := lowest_break_even(rules) if rates else None):
        return []
    return [
        _(
            "At {rate}%, {name} gives the edge away: the house breaks even on {bet} at {even}%.",
            rate=rate,
            name=name,
            bet=lowest[1],
            even=lowest[0],
        )
        for name, rate in rates.items()
        if Decimal(rate) >= lowest[0]
    ]
