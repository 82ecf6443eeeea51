"""Who may follow the feed, at which tables, and how much of each message they see."""

from collections.abc import Callable, Collection, Hashable
from functools import cached_property
from typing import NamedTuple, cast

from domain.application.access import Actor, Permission, as_now, require_table, tables_of
from domain.application.casino import Casino
from domain.application.contexts import QueryContext
from domain.application.use_cases import query
from domain.errors import BadValue
from domain.language import _
from domain.views.feed import messages
from domain.views.feed.messages import Message, last_id_at
from domain.views.feed.reader import FeedReader


class Sight(NamedTuple):
    """Subscribers with the same sight are sent the very same bytes."""

    back_office: bool  # sees patrons, and the house's win
    outsider: str | None  # the name of a user who sees no staff, no reasons and only their own bets

    @staticmethod
    def of(actor: Actor) -> "Sight":
        outsider = None if actor.may(Permission.VIEW) else actor.name
        return Sight(actor.may(Permission.AUDIT), outsider)

    def shown(self, message: Message) -> Message:
        match body := message.body:
            case messages.Opening() if self.outsider:
                body = body._replace(dealer=None)
            case messages.Hold() if self.outsider:
                body = body._replace(text=None)
            case messages.Ruling() if self.outsider:
                body = body._replace(approver=None, reason=None)
            case messages.Settlement() if not self.back_office:
                seen = (b for b in body.bets if not self.outsider or self.outsider in b.entered_by)
                bets = [bet._replace(patron=None) for bet in seen]
                body = body._replace(bets=bets, win=None)
        return message._replace(body=body)


class SharedMessage:
    """One message for many subscribers. It is written once for all who see the same of it."""

    def __init__(self, message: Message) -> None:
        self.message = message
        self._written: dict[Hashable, bytes] = {}

    def bytes_for(self, sight: Sight, write: Callable[[Message], bytes]) -> bytes:
        message, body = self.message, self.message.body
        # Each device has a sight of its own, but only in a settlement does its name matter.
        key: Hashable = sight.back_office, sight.outsider is None
        if isinstance(body, messages.CardSeen | messages.Ending | messages.Bare):
            key = None
        elif isinstance(body, messages.Settlement) and sight.outsider:
            own = self._bets_by_enterer.get(sight.outsider, [])
            key, message = sight, message._replace(body=body._replace(bets=own))
        if key not in self._written:
            self._written[key] = write(sight.shown(message))
        return self._written[key]

    @cached_property
    def _bets_by_enterer(self) -> dict[str, list[messages.SettledBet]]:
        """Or each of 300 devices would look through the bets of all."""
        found: dict[str, list[messages.SettledBet]] = {}
        for bet in cast(messages.Settlement, self.message.body).bets:
            for name in bet.entered_by:
                found.setdefault(name, []).append(bet)
        return found


class Subscription(NamedTuple):
    tables: frozenset[str] | None  # case-folded. None is all.
    sight: Sight
    after: int  # the id of the last message that the subscriber does not need


@query(Permission.FOLLOW, brief=True)
def subscribe(context: QueryContext, tables: Collection[str], after: int | None) -> Subscription:
    """With no `tables`, to all that the actor may follow. With no `after`, from now on."""
    actor = as_now(context.cache, context.actor)
    allowed, latest = tables_of(context.cache, actor), last_id_at(context.cache.position)
    for name in tables:
        require_table(context.cache, actor, name)
        context.table(name)
    if after is not None and after > latest:
        text = _(
            "The log has not reached that id. It is from another log, or a backup was restored."
        )
        raise BadValue(text, "after")
    wanted = frozenset(name.casefold() for name in tables) or allowed
    return Subscription(wanted, Sight.of(actor), latest if after is None else after)


def read_on(casino: Casino, reader: FeedReader) -> list[Message]:
    """In full: whoever passes them on has subscribed, and applies the subscription's sight."""
    with casino.store.query() as sql:
        return reader.read(sql)
