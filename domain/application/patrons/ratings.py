"""Rating a visit at a table where bets are not keyed."""

from domain.application.access import Permission
from domain.application.contexts import CommandContext
from domain.application.edits import check_unchanged
from domain.application.use_cases import command
from domain.language import _
from domain.model.visit import Rating, Visit
from domain.views.directory import get_by_id


@command(Permission.SUPERVISE)
def rate(context: CommandContext, visit_id: str, rating: Rating, seen: str | None = None) -> None:
    """`seen` is the fingerprint of the rating that the supervisor was shown."""
    visit = get_by_id(context.tx, Visit, visit_id)
    if rating != visit.rating:
        check_unchanged(seen, _("this rating"), visit.rating)
    visit.rate(rating, context.moment)
