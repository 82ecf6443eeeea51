"""Reactions: the alerts that a proposal raises, and those that a ruling answers."""

from domain.application.alerts.raising import open_at, raise_alert
from domain.application.contexts import CommandContext
from domain.model import round_events as events
from domain.model.alert import AlertKind
from domain.model.base import Event
from domain.model.round import Round
from domain.model.ruling import FATES
from domain.model.staff import Role, Staff
from domain.model.wordings import Alarm, Answer
from domain.views.directory import get_by_name


def announce_proposal(context: CommandContext, round_: Round, event: events.RulingProposed) -> None:
    _close(context, round_, [AlertKind.PROPOSAL], Answer.REPLACED(), event)
    text = Alarm.PROPOSAL(who=event.by, round=round_.number, ruling=event.ruling["action"])
    raise_alert(context, AlertKind.PROPOSAL, text, round_.table, round_.id)


def announce_refusal(
    context: CommandContext, round_: Round, event: events.ProposalDeclined
) -> None:
    declined, reason = round_.declined, event.reason  # None if its author took it back
    answer = Answer.DECLINED if declined else Answer.WITHDRAWN
    _close(context, round_, [AlertKind.PROPOSAL], answer(reason=reason), event)
    # A dealer reads it on the console. A supervisor may have walked on.
    if declined and get_by_name(context.tx, Staff, declined.author).role is Role.SUPERVISOR:
        text = Alarm.DECLINED(
            who=event.by, author=declined.author, round=round_.number, reason=reason
        )
        raise_alert(context, AlertKind.DECLINED, text, round_.table, round_.id)


def close_answered_alerts(
    context: CommandContext, round_: Round, event: events.Ruled | events.ExtraCardsRuled
) -> None:
    if isinstance(event, events.Ruled):
        action, asked = event.action, AlertKind.HELD
    else:
        action = next(action for action, fate in FATES.items() if fate == event.fate)
        asked = AlertKind.EXTRA_CARD
    note = Answer.RULED(ruling=action, reason=event.reason)
    _close(context, round_, [AlertKind.PROPOSAL, AlertKind.CALL, asked], note, event)


def _close(
    context: CommandContext, round_: Round, kinds: list[AlertKind], note: str, event: Event
) -> None:
    for alert in open_at(context, round_.table, kinds, str(round_.id)):
        alert.close(note, event.moment)
