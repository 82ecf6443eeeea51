"""What supervisors and auditors add to a round after looking at it."""

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.model.round import Round
from domain.views.directory import get_by_id


def add_note(casino: Casino, actor: Actor, round_id: str, text: str) -> None:
    with casino.command(actor, Permission.ANNOTATE) as context:
        get_by_id(context.tx, Round, round_id).add_note(text, context.moment)


def mark_reviewed(casino: Casino, actor: Actor, round_id: str) -> None:
    with casino.command(actor, Permission.ANNOTATE) as context:
        get_by_id(context.tx, Round, round_id).mark_reviewed(context.moment)
