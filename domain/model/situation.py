"""How things stand at one table. Screens and commands both ask here, so they cannot disagree."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import islice
from typing import NamedTuple, Protocol, TypeVar
from uuid import UUID

from domain.language import _, joined
from domain.model.base import Aggregate
from domain.model.book import Chair, Stakes, on_the_felt
from domain.model.reader_wordings import Outage
from domain.model.round import Round
from domain.model.round_state import Flag
from domain.model.shoe import Shoe
from domain.model.table import Table
from domain.model.tray import Tray

HEARTBEAT_LIFE = timedelta(seconds=3)
_ROUNDS_TO_REPEAT_FROM = 6


A = TypeVar("A", bound=Aggregate)


class Heartbeat(NamedTuple):
    """Everything that had arrived by this time is stored, unless there is a problem."""

    at: datetime
    problem: str | None = None
    heard_until: datetime | None = None  # steady: any card that left the shoe before is stored


class Aggregates(Protocol):
    """The store, as far as a situation needs it."""

    def find(self, kind: type[A], aggregate_id: UUID) -> A | None: ...

    def get(self, kind: type[A], aggregate_id: UUID) -> A: ...

    def heartbeat(self, table: str) -> Heartbeat | None: ...


class LinkState(StrEnum):
    LIVE = "live"
    MANUAL = "manual"
    DOWN = "down"
    BEHIND = "behind"  # the floor has not said lately that every reading is stored
    NONE = "none"


class LinkView(NamedTuple):
    state: LinkState
    text: str


_LIVE = LinkView(LinkState.LIVE, _("Shoe connected"))


def tray_of(aggregates: Aggregates, table: Table) -> Tray | None:
    return aggregates.get(Tray, Tray.id_of(table.name, table.tray)) if table.tray else None


class Situation:
    def __init__(self, aggregates: Aggregates, table: Table) -> None:
        self.aggregates = aggregates
        self.table = table
        self.shoe: Shoe | None = None
        self.round: Round | None = None  # the latest of this shoe
        if table.shoe:
            self.shoe = aggregates.get(Shoe, Shoe.id_of(table.name, table.shoe))
            self.round = self.round_numbered(self.shoe.rounds)

    def round_numbered(self, number: int) -> Round | None:
        if number < 1:
            return None
        return self.aggregates.get(Round, Round.id_of(self.table.name, self.table.shoe, number))

    @property
    def tray(self) -> Tray | None:
        return tray_of(self.aggregates, self.table)

    @property
    def in_play(self) -> Round | None:
        """The round that the next card belongs to, if one is open for it."""
        round_ = self.round
        return round_ if round_ and not round_.is_closed and not round_.is_dealt else None

    @property
    def unfinished(self) -> Round | None:
        """The round that the dealer cannot leave behind yet."""
        round_ = self.round
        return round_ if round_ and (self.in_play or round_.conceals_faces) else None

    def since_last_hand(self) -> list[Round]:
        """The latest round that has cards, and any after it."""
        rounds = [self.round] if self.round else []
        while rounds and not rounds[0].deal.has_cards:
            earlier = self.round_numbered(rounds[0].number - 1)
            if earlier is None:
                break
            rounds.insert(0, earlier)
        return rounds

    def rounds_backwards(self) -> Iterator[Round]:
        return (self.aggregates.get(Round, identity) for identity in self.round_ids_backwards())

    def round_ids_backwards(self) -> Iterator[UUID]:
        """From the latest, through this shoe and the one before."""
        name, latest = self.table.name, self.table.shoe
        for shoe in range(latest, max(0, latest - 2), -1):
            for number in range(self.aggregates.get(Shoe, Shoe.id_of(name, shoe)).rounds, 0, -1):
                yield Round.id_of(name, shoe, number)

    def waiting_extras(self) -> list[tuple[Round, int]]:
        return [(r, index) for r in self.since_last_hand() for index in r.deal.waiting_extras]

    def has_gap_since(self, round_: Round | None) -> bool:
        """Whether cards may have left the shoe unseen since this round closed, or ever if None."""
        gap_at = self.shoe.last_gap_at if self.shoe else None
        if gap_at is None or round_ is None:
            return gap_at is not None
        return round_.closed_steady is not None and gap_at > round_.closed_steady

    def extras_in_doubt(self) -> Round | None:
        """The round whose extra cards stop play until a supervisor has looked."""
        unexplained = [
            (round_, extra)
            for round_ in self.since_last_hand()
            for extra in round_.deal.extras
            if extra.fate is None and not extra.shoe_decides
        ]
        if not unexplained or unexplained[-1][0].conceals_faces:
            return None
        round_, extra = unexplained[-1]
        # After a gap, a card left over suggests that the hand was miscounted.
        gap_at = self.shoe.last_gap_at if self.shoe and self.has_gap_since(round_) else None
        gap_before_it = Flag.GAP in round_.flags or (gap_at and gap_at <= extra.drawn_at)
        suspect = (gap_before_it or Flag.DOUBLED_RECORD in round_.flags) and not extra.ruled
        return round_ if len(unexplained) > 1 or suspect else None

    def last_bets(self, may_have_bets: Callable[[UUID], bool] = lambda _: True) -> Stakes:
        """What "repeat" repeats: the latest bets of the last few rounds, of those still here.

        A round is not loaded unless it `may_have_bets`.
        """
        ids = islice(self.round_ids_backwards(), 1 if self.round else 0, _ROUNDS_TO_REPEAT_FROM)
        earlier = (self.aggregates.get(Round, each) for each in ids if may_have_bets(each))
        last = next((round_ for round_ in earlier if on_the_felt(round_.book.stakes)), None)
        if last is None or self.has_closed_since(last):
            return {}
        stakes = on_the_felt(last.book.stakes)
        return {spot: stakes[spot] for spot in stakes if not self.has_left(last, spot.chair)}

    def has_closed_since(self, round_: Round) -> bool:
        """Whether the table has been closed at any time since this round began."""
        tray = self.tray
        while tray and not tray.is_closed:
            if tray.number == 1 or tray.began <= round_.began:
                return False
            tray = self.aggregates.get(Tray, Tray.id_of(tray.table, tray.number - 1))
        return tray is not None

    def has_left(self, round_: Round, chair: Chair) -> bool:
        """Whether whoever had this chair in that round is known to have gone from it."""
        if chair not in round_.patrons:
            return self.has_closed_since(round_)
        sitting = self.table.seated.get(chair)
        return sitting is None or sitting.patron != round_.patrons[chair]

    def link(self, now: datetime) -> LinkView:
        table = self.table
        if table.manual_entry.now:
            text = _("Manual entry, allowed by {who}", who=table.manual_entry.now)
            text = joined([text, table.link_up and _("The reader is connected")], ". ")
            return LinkView(LinkState.MANUAL, text)
        if not table.settings.in_use:
            return LinkView(LinkState.NONE, _("Out of use"))
        heartbeat = self.aggregates.heartbeat(table.name)
        if heartbeat is None or abs(now - heartbeat.at) > HEARTBEAT_LIFE:
            if not table.settings.reader.port:
                return LinkView(LinkState.NONE, _("No reader is attached"))
            text = _("Not recording: the floor or the database is away. Cards wait in the journal")
            return LinkView(LinkState.BEHIND, text)
        if heartbeat.problem:
            return LinkView(
                LinkState.BEHIND, _("Not recording: {cause}", cause=Outage.read(heartbeat.problem))
            )
        if not table.link_up:
            return LinkView(
                LinkState.DOWN, _("Link down: {cause}", cause=table.link_problem or _("connecting"))
            )
        return _LIVE

    def betting_obstacle(self, now: datetime, link: LinkView | None = None) -> str | None:
        """Why this table takes no bets at present, whatever the state of its round.

        A caller that has the `link` already spares a query.
        """
        if self.table.dealer.now is None:
            return _("No dealer is signed in.")
        if (tray := self.tray) and tray.is_closed:
            return _("The table is closed. Open it with a count.")
        if self.table.held:
            return _("A held round is waiting for a supervisor.")
        if self.extras_in_doubt():
            return _("Extra cards are waiting for a supervisor.")
        link = link or self.link(now)
        return (
            None
            if link.state in (LinkState.LIVE, LinkState.MANUAL)
            else _("{state}.", state=link.text)
        )
