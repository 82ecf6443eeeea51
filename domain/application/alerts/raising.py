"""Raising alerts, and finding the open ones."""

from collections.abc import Collection
from uuid import UUID

from domain.application.contexts import CommandContext
from domain.model.alert import Alert, AlertKind
from domain.model.base import Moment
from domain.views.alerts import open_alerts


def raise_alert(
    context: CommandContext,
    kind: AlertKind,
    text: str,
    table: str | None = None,
    round_id: UUID | None = None,
    moment: Moment | None = None,
    identity: UUID | None = None,
) -> None:
    identity, moment = identity or context.casino.new_id(), moment or context.moment
    about = str(round_id) if round_id else None
    context.tx.add(Alert.raise_for(identity, kind, text, table, about, moment))


def raise_alert_once(
    context: CommandContext,
    identity: UUID,
    kind: AlertKind,
    text: str,
    table: str | None,
    round_id: UUID | None = None,
) -> None:
    """For a matter that may be noticed many times. `identity` names the matter."""
    if context.tx.find(Alert, identity) is None:
        raise_alert(context, kind, text, table, round_id, identity=identity)


def is_open(context: CommandContext, kind: AlertKind, table: str) -> bool:
    return bool(open_at(context, table, [kind]))


def open_at(
    context: CommandContext, table: str, kinds: Collection[AlertKind], round_id: str | None = None
) -> list[Alert]:
    listed = open_alerts(context.tx.sql, table, kinds=kinds, round_id=round_id)
    stored = [context.tx.get(Alert, UUID(view.id)) for view in listed]
    alerts = {alert.id: alert for alert in (*stored, *context.tx.changed(Alert))}
    return [
        alert
        for alert in alerts.values()
        if alert.table == table and alert.kind in kinds and alert.closing_note is None
        if round_id in (None, alert.round_id)
    ]
