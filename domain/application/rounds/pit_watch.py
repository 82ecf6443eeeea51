"""Reactions: one person at two tables at once, or a batch of cards used again, raises an alert."""

from uuid import UUID

from domain.application.alerts.raising import raise_alert_once
from domain.application.contexts import CommandContext
from domain.model.alert import AlertKind
from domain.model.base import Event, id_for
from domain.model.patron import Patron, Recognised
from domain.model.shoe import Shoe
from domain.model.table import DealerChanged, SeatChanged, Table
from domain.model.wordings import Alarm
from domain.views.directory import everyone
from domain.views.rounds.search import ids_of_person
from domain.views.rows.ledger_rows import shoe_with_batch


def watch_dealer(context: CommandContext, table: Table, event: DealerChanged) -> None:
    if event.after is None:
        return
    for other in everyone(context.tx, Table):
        if other.name != table.name and other.dealer.now == event.after:
            text = Alarm.DEALER_AT_TWO(who=event.after, table=other.name)
            _warn(context, event.after, text, table.name, other.name)
            return


def watch_seat(context: CommandContext, table: Table, event: SeatChanged) -> None:
    patron = context.tx.get(Patron, UUID(event.patron)) if event.patron else None
    if patron and (patron.is_member or patron.known_as):
        _watch_member(context, patron.known_as or str(patron.id), str(patron.id), table.name)


def watch_recognised(context: CommandContext, patron: Patron, event: Recognised) -> None:
    _watch_member(context, event.known_as, str(patron.id), None)


def watch_batch(context: CommandContext, shoe: Shoe, _event: Event) -> None:
    if shoe.batch and (used := shoe_with_batch(context.tx.sql, shoe.batch, apart_from=shoe)):
        table, number = used
        text = Alarm.BATCH_REUSED(shoe=shoe.number, batch=shoe.batch, other=number, table=table)
        identity = id_for("batch", shoe.id, shoe.batch.casefold())
        raise_alert_once(context, identity, AlertKind.BATCH_REUSED, text, shoe.table)


def _watch_member(context: CommandContext, member: str, alias: str, arrived_at: str | None) -> None:
    """`alias` is the id under which they have just sat down, or been recognised."""
    ids = {member, alias, *ids_of_person(context.tx.sql, member)}
    places = [
        (table.name, chair.seat, sitting.patron)
        for table in everyone(context.tx, Table)
        for chair, sitting in table.seated.items()
        if sitting.patron in ids
    ]
    here = next((p for p in places if p[2] == alias and arrived_at in (None, p[0])), None)
    if here and (there := next((p for p in places if p[0] != here[0]), None)):
        text = Alarm.MEMBER_AT_TWO(seat=here[1], other=there[1], table=there[0])
        _warn(context, member, text, here[0], there[0])


def _warn(context: CommandContext, who: str, text: str, table: str, other: str) -> None:
    """Once a gaming day for one person and one pair of tables."""
    day = context.casino.installation.calendar.day_of(context.moment.at)
    identity = id_for("two tables", who, day, *sorted([table, other]))
    raise_alert_once(context, identity, AlertKind.TWO_TABLES, text, table)
