"""Finding rounds, and looking at one."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from functools import partial
from typing import Any

from domain.application.access import Permission, require_table
from domain.application.contexts import QueryContext
from domain.application.use_cases import query, rows_query
from domain.model.round import Round
from domain.model.staff import Role, Staff
from domain.model.video import video_link
from domain.views.directory import bet_labels, get_by_id, get_by_name
from domain.views.rounds.recent_rounds import RecentRound, recent_rounds
from domain.views.rounds.record import RoundRecord, round_record
from domain.views.rounds.round_filter import parse_filter
from domain.views.rounds.round_story import RoundStory, round_story
from domain.views.rounds.round_view import RoundView, round_view
from domain.views.rounds.search import RoundPage, round_page

kinds_of_bet = rows_query(Permission.VIEW, bet_labels)

_FOR_STAFF = ("dealer", "proposed_by", "proposal", "reviewed_by", "declined")
_LISTS_FOR_STAFF = (
    "holds",
    "bets_in_doubt",
    "seats",
    "adjustments",
    "notes",
    "reviews",
    "debts",
    "terminal_bets",
)


@query(Permission.VIEW)
def search(
    context: QueryContext,
    filters: Mapping[str, str | None],
    after: str | None,
    limit: int = 50,
    newest_first: bool = True,
) -> RoundPage:
    casino, kinds = context.casino, bet_labels(context.sql)
    wanted = parse_filter(filters, casino.currency, casino.installation.timezone, kinds)
    return round_page(context.sql, wanted, after, limit, newest_first)


@query(Permission.VIEW, brief=True)
def record(context: QueryContext, round_id: str) -> RoundRecord:
    return round_record(get_by_id(context.cache, Round, round_id))


@query(Permission.VIEW, brief=True)
def round_state(context: QueryContext, round_id: str) -> RoundView:
    return round_view(get_by_id(context.cache, Round, round_id))


@query(Permission.BET, brief=True)
def round_for_bettor(context: QueryContext, round_id: str) -> RoundView:
    """What a bet is answered with. A device is told of no staff, and only of its own bets."""
    round_ = get_by_id(context.cache, Round, round_id)
    require_table(context.cache, context.actor, round_.table)
    view, name = round_view(round_), context.actor.name
    if context.may(Permission.VIEW):
        return view
    own = [bet for bet in view.bets if name in bet.entered_by]
    blanks: dict[str, Any] = {each: [] for each in _LISTS_FOR_STAFF} | dict.fromkeys(_FOR_STAFF)
    return view._replace(bets=[bet._replace(entered_by=(name,)) for bet in own], **blanks)


@query(Permission.VIEW)
def story(
    context: QueryContext, round_id: str, step: int | None
) -> tuple[RoundStory, str | None, str | None]:
    """With the ids of the rounds before and after it in its shoe."""
    told = round_story(context.cache, round_id, step)

    def neighbour(offset: int) -> str | None:
        wanted = Round.id_of(told.now.table, told.now.shoe, told.now.number + offset)
        return str(wanted) if context.cache.find(Round, wanted) else None

    return told, neighbour(-1), neighbour(1)


@query(Permission.VIEW, brief=True)
def recording_of(context: QueryContext, table: str) -> Callable[[datetime], str] | None:
    """Gives the address of the table's video at a time. Dealers get none."""
    at, zone = context.table(table), context.casino.installation.timezone
    if not (at.settings.video and context.may(Permission.AUDIT)):
        return None
    return partial(video_link, at.settings.video, at.name, zone=zone)


@query(Permission.DEAL, brief=True)
def to_rule_on(context: QueryContext, round_id: str) -> tuple[RoundView, bool]:
    """With whether its proposal's author or the actor could approve that. `agree` decides."""
    view = round_view(get_by_id(context.cache, Round, round_id))
    present = {view.proposed_by, context.actor.name} if view.proposed_by else set()
    roles = [get_by_name(context.cache, Staff, name).role for name in present - view.involved]
    return view, Role.SUPERVISOR in roles


@query(Permission.DEAL, brief=True)
def recent(context: QueryContext, table: str, earlier: Iterable[RecentRound]) -> list[RecentRound]:
    return recent_rounds(context.cache, table, earlier)
