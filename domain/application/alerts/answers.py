"""Answering alerts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from domain.application.access import Permission, require
from domain.application.alerts.raising import open_at, raise_alert
from domain.application.contexts import CommandContext
from domain.application.use_cases import command
from domain.errors import BadValue, WrongMoment
from domain.language import _
from domain.model.alert import Alert, AlertKind
from domain.model.base import clean_text
from domain.model.round import Round
from domain.model.wordings import Alarm
from domain.views.alerts import awaits_ruling, unanswered_proposals
from domain.views.directory import get_by_id, not_found

if TYPE_CHECKING:
    from domain.application.casino import Casino

MOST_AT_ONCE = 500
_CLOSED_BY = {
    AlertKind.HELD: _("The round is still held. A ruling on it closes this alert."),
    AlertKind.PROPOSAL: _("The proposal is still waiting. Agree to it or decline it instead."),
    AlertKind.BOX_VARIANCE: _("An explanation on the box's own page closes this alert."),
}


@command(Permission.ANSWER)
def acknowledge(context: CommandContext, alert_id: str) -> bool:
    """False if it had been acknowledged or closed already."""
    alert = _to_answer(context, alert_id)
    version = alert.version
    alert.acknowledge(context.moment)
    return alert.version != version


@command(Permission.ANSWER)
def close(context: CommandContext, alert_id: str, note: str) -> None:
    alert = _to_answer(context, alert_id)
    is_open = alert.closing_note is None
    if is_open and awaits_ruling(context.tx, alert.kind, alert.table, alert.round_id):
        raise WrongMoment(_CLOSED_BY[alert.kind])
    alert.close(note, context.moment)


class Answered(NamedTuple):
    closed: list[str]
    closed_already: list[str]
    awaiting_ruling: list[str]


@command(Permission.ANSWER)
def close_many(context: CommandContext, alerts: Sequence[str], note: str) -> Answered:
    """It takes ids and no filter, so that it cannot close an alert that nobody has seen."""
    if not 0 < len(alerts) <= MOST_AT_ONCE:
        raise BadValue(_("Choose from 1 to {most} alerts.", most=MOST_AT_ONCE), "alerts")
    note, answered = clean_text(note, "note", 400), Answered([], [], [])
    chosen = {alert.id: alert for alert in (_to_answer(context, each) for each in alerts)}
    for identity, alert in chosen.items():
        if alert.closing_note is not None:
            answered.closed_already.append(str(identity))
        elif awaits_ruling(context.tx, alert.kind, alert.table, alert.round_id):
            answered.awaiting_ruling.append(str(identity))
        else:
            alert.close(note, context.moment)
            answered.closed.append(str(identity))
    return answered


def _to_answer(context: CommandContext, alert_id: str) -> Alert:
    """Surveillance answers only those of findings."""
    alert = get_by_id(context.tx, Alert, alert_id)
    if not alert.is_open_to(context.clearance):
        raise not_found(Alert, alert_id)
    if alert.matter is None:
        require(context.tx, context.actor, Permission.SUPERVISE)
    return alert


def restore_proposals(casino: "Casino") -> None:
    """Raise the alert again for each proposal that waits without one.

    Screens find a proposal by its open alert, and the first release let people close that.
    """
    with casino.store.query() as sql:
        unanswered = unanswered_proposals(sql)
    for round_id in unanswered:
        with casino.unchecked() as context:
            round_ = get_by_id(context.tx, Round, round_id)
            if round_.proposal and not open_at(
                context, round_.table, [AlertKind.PROPOSAL], round_id
            ):
                who, action = round_.proposal["by"], round_.proposal["ruling"]["action"]
                text = Alarm.PROPOSAL(who=who, round=round_.number, ruling=action)
                raise_alert(context, AlertKind.PROPOSAL, text, round_.table, round_.id)
