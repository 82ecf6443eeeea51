"""Watching the cash that one person brings in a gaming day, under whatever ids."""

from collections.abc import Sequence
from datetime import date
from uuid import UUID

from domain.application.alerts.raising import raise_alert
from domain.application.contexts import CommandContext
from domain.model.alert import Alert, AlertKind
from domain.model.base import id_for
from domain.model.patron import Patron
from domain.model.wordings import Alarm
from domain.views.rounds.search import ids_of_person
from domain.views.rows.ledger_rows import cash_by_day


def watch_cash(
    context: CommandContext, patrons: Sequence[str], day: date, table: str | None, more: int = 0
) -> None:
    """`patrons` are one person's ids, the member's first. `more` is cash not yet in the rows.

    The pit is told each time that the total passes the threshold, which a void can undo.
    """
    members, sql = [member_behind(context, patrons[0]), *patrons[1:]], context.tx.sql
    earlier = [cash_by_day(sql, who, day).get(day, 0) for who in members]
    cash, threshold = more + sum(earlier), context.casino.installation.cash_threshold
    if cash <= threshold:
        return
    aliases = (alias for who in members for alias in ids_of_person(sql, who))
    was_told = any(context.tx.find(Alert, id_for("cash", alias, day)) for alias in aliases)
    if was_told and max(earlier) > threshold:
        return
    amount = context.casino.currency.plain(cash)
    text = Alarm.CASH(patron=members[0], amount=amount, day=str(day))
    first = None if was_told else id_for("cash", members[0], day)
    raise_alert(context, AlertKind.CASH_THRESHOLD, text, table, identity=first)


def member_behind(context: CommandContext, patron_id: str) -> str:
    return context.tx.get(Patron, UUID(patron_id)).known_as or patron_id
