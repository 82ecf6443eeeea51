"""What supervisors and auditors add to a round after looking at it."""

from domain.application.access import Permission
from domain.application.contexts import CommandContext
from domain.application.use_cases import command
from domain.model.round import Round
from domain.views.directory import get_by_id


@command(Permission.ANNOTATE)
def add_note(context: CommandContext, round_id: str, text: str) -> None:
    get_by_id(context.tx, Round, round_id).add_note(text, context.moment)


@command(Permission.ANNOTATE)
def mark_reviewed(context: CommandContext, round_id: str) -> None:
    get_by_id(context.tx, Round, round_id).mark_reviewed(context.moment)
