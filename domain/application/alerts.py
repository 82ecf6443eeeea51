"""Raising alerts, and answering them."""

from collections.abc import Collection
from uuid import UUID

from domain.application.access import Actor, Permission
from domain.application.casino import Casino, Work
from domain.errors import WrongMoment
from domain.model.alert import Alert, AlertKind
from domain.model.base import Moment
from domain.model.table import Table
from domain.views.alerts import open_alerts
from domain.views.directory import identified, named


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
    return any(alert.kind is kind for alert in _open_at(work, table))


def close_answered(
    work: Work, table: str, round_id: UUID, kinds: Collection[AlertKind], note: str
) -> None:
    """A ruling answers the alerts that asked for it."""
    for alert in _open_at(work, table):
        if alert.kind in kinds and alert.round_id == str(round_id):
            alert.close(note, work.moment)


def _open_at(work: Work, table: str) -> list[Alert]:
    stored = [work.tx.get(Alert, UUID(view.id)) for view in open_alerts(work.tx.sql, table)]
    alerts = {alert.id: alert for alert in (*stored, *work.tx.changed(Alert))}
    return [a for a in alerts.values() if a.table == table and a.closing_note is None]


def acknowledge(casino: Casino, actor: Actor, alert_id: str) -> None:
    with casino.command(actor, Permission.SUPERVISE) as work:
        identified(work.tx, Alert, alert_id).acknowledge(work.moment)


def close(casino: Casino, actor: Actor, alert_id: str, note: str) -> None:
    with casino.command(actor, Permission.SUPERVISE) as work:
        alert = identified(work.tx, Alert, alert_id)
        still_held = alert.table and alert.round_id in named(work.tx, Table, alert.table).held
        if alert.kind is AlertKind.HELD and still_held:
            raise WrongMoment("The round is still held. A ruling on it closes this alert.")
        alert.close(note, work.moment)
