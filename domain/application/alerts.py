"""Raising alerts, and answering them."""

from collections.abc import Collection
from uuid import UUID

from domain.application.access import Actor, Permission
from domain.application.casino import Casino, Work
from domain.errors import WrongMoment
from domain.model.alert import Alert, AlertKind
from domain.model.base import Moment
from domain.model.round import Round
from domain.model.ruling import Ruling
from domain.views.alerts import awaits_ruling, open_alerts, unanswered_proposals
from domain.views.directory import identified

_CLOSED_BY = {
    AlertKind.HELD: "The round is still held. A ruling on it closes this alert.",
    AlertKind.PROPOSAL: "The proposal is still waiting. Agree to it or decline it instead.",
}


def sound(
    work: Work,
    kind: AlertKind,
    text: str,
    table: str | None = None,
    round_id: UUID | None = None,
    moment: Moment | None = None,
    identity: UUID | None = None,
) -> None:
    identity, moment = identity or work.casino.new_id(), moment or work.moment
    about = str(round_id) if round_id else None
    work.tx.add(Alert.sound(identity, kind, text, table, about, moment))


def sound_once(
    work: Work,
    identity: UUID,
    kind: AlertKind,
    text: str,
    table: str | None,
    round_id: UUID | None = None,
) -> None:
    """For a matter that may be noticed many times. `identity` names the matter."""
    if work.tx.find(Alert, identity) is None:
        sound(work, kind, text, table, round_id, identity=identity)


def is_open(work: Work, kind: AlertKind, table: str) -> bool:
    return bool(_open_at(work, table, [kind]))


def close_answered(
    work: Work, table: str, round_id: UUID, kinds: Collection[AlertKind], note: str
) -> None:
    """A ruling answers the alerts that asked for it."""
    for alert in _open_at(work, table, kinds, str(round_id)):
        alert.close(note, work.moment)


def _open_at(
    work: Work, table: str, kinds: Collection[AlertKind], round_id: str | None = None
) -> list[Alert]:
    listed = open_alerts(work.tx.sql, table, kinds=kinds, round_id=round_id)
    stored = [work.tx.get(Alert, UUID(view.id)) for view in listed]
    alerts = {alert.id: alert for alert in (*stored, *work.tx.changed(Alert))}
    return [
        alert
        for alert in alerts.values()
        if alert.table == table and alert.kind in kinds and alert.closing_note is None
        if round_id in (None, alert.round_id)
    ]


def acknowledge(casino: Casino, actor: Actor, alert_id: str) -> bool:
    """False if it had been acknowledged or closed already."""
    with casino.command(actor, Permission.SUPERVISE) as work:
        alert = identified(work.tx, Alert, alert_id)
        version = alert.version
        alert.acknowledge(work.moment)
        return alert.version != version


def close(casino: Casino, actor: Actor, alert_id: str, note: str) -> None:
    with casino.command(actor, Permission.SUPERVISE) as work:
        alert = identified(work.tx, Alert, alert_id)
        is_open = alert.closing_note is None
        if is_open and awaits_ruling(work.tx, alert.kind, alert.table, alert.round_id):
            raise WrongMoment(_CLOSED_BY[alert.kind])
        alert.close(note, work.moment)


def restore_proposals(casino: Casino) -> None:
    """Raise the alert again for each proposal that waits without one.

    Screens find a proposal by its open alert, and the first release let people close that.
    """
    with casino.store.query() as sql:
        unanswered = unanswered_proposals(sql)
    for round_id in unanswered:
        with casino.unchecked() as work:
            round_ = identified(work.tx, Round, round_id)
            if round_.proposal and not _open_at(work, round_.table, [AlertKind.PROPOSAL], round_id):
                label = Ruling.from_fields(round_.proposal["ruling"]).action.label
                text = f"{round_.proposal['by']} proposes for round {round_.number}: {label}."
                sound(work, AlertKind.PROPOSAL, text, round_.table, round_.id)
