"""Keeping excluded members from play, and telling the pit of them and of those on watch."""

from collections.abc import Iterable, Iterator
from functools import partial
from uuid import UUID

from domain.application.alerts.raising import open_at, raise_alert
from domain.application.contexts import CallSupervisor, CommandContext
from domain.application.patrons.records import person
from domain.model.alert import AlertKind
from domain.model.book import Chair
from domain.model.message import Message
from domain.model.patron import MemberStatus, Patron
from domain.model.table import Table
from domain.model.wordings import Alarm
from domain.views.directory import everyone

_WHEN_SEATED = {
    MemberStatus.WATCH: (AlertKind.WATCHED_MEMBER, Alarm.WATCHED_SEATED),
    MemberStatus.EXCLUDED: (AlertKind.EXCLUDED_MEMBER, Alarm.EXCLUDED_SEATED),
}


def is_excluded(context: CommandContext, member: Patron) -> bool:
    excluded = MemberStatus.EXCLUDED
    return member.status is excluded and member.status_on(context.today) is excluded


def check_admitted(context: CommandContext, member: Patron, table: Table, chair: Chair) -> None:
    if is_excluded(context, member):
        kind, text = AlertKind.EXCLUDED_MEMBER, Alarm.EXCLUDED_REFUSED
        said = text(patron=str(member.id), chair=list(chair))
        raise CallSupervisor(partial(_alert_unless_open, kind=kind, text=said, table=table.name))


def check_may_play(context: CommandContext, table: Table, chairs: Iterable[Chair]) -> None:
    """It is on the path of a bet, so it looks only at aggregates, which are cached."""
    for chair in chairs:
        if sitting := table.seated.get(chair):
            check_admitted(context, person(context, sitting.patron), table, chair)


def announce(context: CommandContext, member: Patron, table: Table, chair: Chair) -> None:
    """Tell the pit that this member is seated, if they are on watch or excluded."""
    if alarm := _WHEN_SEATED.get(member.status_on(context.today)):
        kind, text = alarm
        said = text(patron=str(member.id), chair=list(chair))
        _alert_unless_open(context, kind, said, table.name)


def seated_people(context: CommandContext) -> Iterator[tuple[Patron, Table, Chair]]:
    for table in everyone(context.tx, Table):
        for chair, sitting in table.seated.items():
            yield person(context, sitting.patron), table, chair


def announce_seated(context: CommandContext, members: set[UUID]) -> None:
    """For members who have just been given a status, or been recognised."""
    for member, table, chair in seated_people(context):
        if member.id in members:
            announce(context, member, table, chair)


def _alert_unless_open(context: CommandContext, kind: AlertKind, text: Message, table: str) -> None:
    told = (alert.text for alert in open_at(context, table, [kind]))
    if not any(
        isinstance(t, Message) and t.values["patron"] == text.values["patron"] for t in told
    ):
        raise_alert(context, kind, text, table)
