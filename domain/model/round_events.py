"""The facts of a round. Amounts are minor units; cards are codes such as `TH`."""

from typing import Any

from domain.game.cards import face_of
from domain.game.drawing import Place, layout_of
from domain.game.outcome import Winner
from domain.game.paytable import Payout
from domain.model import format_1
from domain.model.base import Created, Event, Sourced
from domain.model.book import Chair, Change, Entry, Mark, Seated, shared_spot
from domain.model.deal import Doubled, Extra, Fate, Origin
from domain.model.doubts import Doubt
from domain.model.readings import ShoeResult
from domain.model.rolling import Programme
from domain.model.round_state import (
    Aftermath,
    Declined,
    Flag,
    Proposal,
    Remark,
    Reversal,
    RoundState,
    Status,
)
from domain.model.round_state import Paid as Paid
from domain.model.ruling import RulingFields
from domain.model.terminal import TerminalUser


class Opened(Created):
    TOPIC = "Round.Opened"
    class_version = 2
    table: str
    shoe: int
    number: int
    gaming_day: str
    rules: str  # the whole profile, as TOML
    currency: str
    currency_digits: int
    dealer: str | None
    patrons: list[Seated]
    flags: list[str]
    keyed: bool  # if not, bets lie on the felt and are never entered
    countdown: int  # the seconds for which it takes bets, or 0 for no limit

    @staticmethod
    def upcast_v1_v2(state: dict[str, Any]) -> None:
        state.update(keyed=True, countdown=0)


class DealerJoined(Event):
    TOPIC = "Round.DealerJoined"

    def apply(self, round_: RoundState) -> None:
        round_.dealer = round_.dealer or self.by
        round_.dealers.add(self.by or "")
        round_.revise(self.by)


class SeatChanged(Event):
    TOPIC = "Round.SeatChanged"
    seat: str
    slot: int
    patron: str | None

    def apply(self, round_: RoundState) -> None:
        round_.patrons.pop(Chair(self.seat, self.slot), None)
        round_.programmes.pop(Chair(self.seat, self.slot), None)
        if self.patron:
            round_.patrons[Chair(self.seat, self.slot)] = self.patron


class ProgrammeSet(Event):
    TOPIC = "Round.ProgrammeSet"
    seat: str
    slot: int
    programme: list[str] | None  # its name and its rate

    def apply(self, round_: RoundState) -> None:
        round_.programmes.pop(Chair(self.seat, self.slot), None)
        if self.programme:
            round_.programmes[Chair(self.seat, self.slot)] = Programme(*self.programme)


class TerminalTaken(Event):
    """`by` is the device that bets for it in this round."""

    TOPIC = "Round.TerminalTaken"
    seat: str
    slot: int
    reference: str
    patron: str | None

    def apply(self, round_: RoundState) -> None:
        round_.terminals[self.seat] = TerminalUser(self.by or "", self.reference)
        if self.patron:
            round_.patrons[Chair(self.seat, self.slot)] = self.patron


class BetsChanged(Event):
    TOPIC = "Round.BetsChanged"
    key: str
    request: str
    changes: list[Change]
    undoes: str | None
    approved_by: str | None  # set when a supervisor let it pass the limits

    def apply(self, round_: RoundState) -> None:
        entry = Entry(self.timestamp, self.by, self.request, self.changes, self.undoes, self.steady)
        round_.book.enter(self.key, entry)
        if self.approved_by:
            round_.flags.add(Flag.OUTSIDE_LIMITS)
        round_.revise(self.by)


class OthersBetChanged(Event):
    """The change just before this one was to stakes that somebody else had entered."""

    TOPIC = "Round.OthersBetChanged"
    changes: list[Change]
    entered_by: list[str]

    def apply(self, round_: RoundState) -> None:
        round_.is_notable = True


class LimitsPassed(Event):
    """The correction just before this one made stakes that are outside the limits."""

    TOPIC = "Round.LimitsPassed"
    changes: list[Change]

    def apply(self, round_: RoundState) -> None:
        round_.flags.add(Flag.OUTSIDE_LIMITS)


class LateBetRefused(Event):
    TOPIC = "Round.LateBetRefused"
    key: str
    request: str

    def apply(self, round_: RoundState) -> None:
        round_.book.refused_keys |= {self.key}
        round_.flags.add(Flag.LATE_BET)


class LateBetFound(Event):
    """Bets were changed after this event's time, at which a card had already left the shoe."""

    TOPIC = "Round.LateBetFound"

    def apply(self, round_: RoundState) -> None:
        round_.late_after = self.steady
        round_.flags.add(Flag.LATE_BET)


class BetsDoubted(Event):
    """These changes to the bets were made while the first card could have left the shoe unseen."""

    TOPIC = "Round.BetsDoubted"
    entries: list[int]
    needs_answer: bool

    def apply(self, round_: RoundState) -> None:
        round_.book.in_doubt += self.entries
        round_.book.needs_answer |= self.needs_answer
        round_.flags.add(Flag.BET_IN_DOUBT)
        round_.revise()


class BettingClosed(Event):
    TOPIC = "Round.BettingClosed"

    def apply(self, round_: RoundState) -> None:
        round_.betting_closed, round_.betting_closed_by = True, self.by


class BettingReopened(Event):
    TOPIC = "Round.BettingReopened"

    def apply(self, round_: RoundState) -> None:
        round_.betting_closed, round_.betting_closed_by = False, None
        round_.reopened = self.moment
        round_.is_notable = True


class CardDrawn(Sourced):
    TOPIC = "Round.CardDrawn"
    place: str
    face: str | None  # None while it is not read
    origin: str

    def apply(self, round_: RoundState) -> None:
        place = Place(self.place)
        round_.deal.layout[place] = face_of(self.face)
        round_.deal.origins[place] = Origin(self.origin)
        if self.origin == Origin.KEYED:
            round_.flags.add(Flag.MANUAL_CARD)
            round_.deal.unheard[place] = face_of(self.face)
            round_.deal.overtaken_until = self.steady
        round_.revise(self.by)


class KeyedCardRead(Sourced):
    """The reading of a card came only after people had keyed it in. It changes no card."""

    TOPIC = "Round.KeyedCardRead"
    place: str
    face: str | None

    def apply(self, round_: RoundState) -> None:
        round_.deal.unheard.pop(Place(self.place), None)


class RecordDoubled(Sourced):
    """The round's latest card repeats the record before it, faster than a card can be drawn."""

    TOPIC = "Round.RecordDoubled"
    face: str | None
    queued: int | None

    def apply(self, round_: RoundState) -> None:
        round_.deal.doubled.append(Doubled(face_of(self.face), self.queued))
        round_.flags.add(Flag.DOUBLED_RECORD)


class FaceRead(Sourced):
    TOPIC = "Round.FaceRead"
    place: str
    face: str | None

    def apply(self, round_: RoundState) -> None:
        place = Place(self.place)
        round_.deal.layout[place] = face_of(self.face)
        round_.deal.origins.setdefault(place, Origin.SHOE)
        round_.revise_if_visible()


class CardQueued(Sourced):
    TOPIC = "Round.CardQueued"
    face: str | None

    def apply(self, round_: RoundState) -> None:
        round_.deal.queue.append(face_of(self.face))
        round_.revise()


class CardsTurned(Event):
    TOPIC = "Round.CardsTurned"
    places: list[str]
    queued: int

    def apply(self, round_: RoundState) -> None:
        round_.deal.turned |= set(map(Place, self.places))
        round_.deal.queue_turned = self.queued
        round_.revise()


class ShoeResultRead(Sourced):
    TOPIC = "Round.ShoeResultRead"
    winner: str | None
    player_pair: bool
    banker_pair: bool
    on_six: bool

    @property
    def result(self) -> ShoeResult:
        winner = Winner(self.winner) if self.winner else None
        return ShoeResult(winner, self.player_pair, self.banker_pair, self.on_six)

    def apply(self, round_: RoundState) -> None:
        round_.deal.shoe_result = self.result
        round_.deal.ended = True
        round_.revise_if_visible()


class HandCutShort(Sourced):
    TOPIC = "Round.HandCutShort"
    cause: str

    def apply(self, round_: RoundState) -> None:
        round_.deal.ended = True
        round_.revise()


class GapNoticed(Sourced):
    TOPIC = "Round.GapNoticed"
    cause: str

    def apply(self, round_: RoundState) -> None:
        round_.flags.add(Flag.GAP)


class ReadingNoted(Sourced):
    """A reading that changes nothing: an error, or a card that a ruling has already covered."""

    TOPIC = "Round.ReadingNoted"
    text: str


class Overflowed(Sourced):
    """So many cards wait in this round that further ones are left in the journal."""

    TOPIC = "Round.Overflowed"

    def apply(self, round_: RoundState) -> None:
        round_.deal.overflowed = True


class ExtraCardDrawn(Sourced):
    TOPIC = "Round.ExtraCardDrawn"
    index: int
    face: str | None
    shoe_decides: bool

    def apply(self, round_: RoundState) -> None:
        round_.deal.extras.append(Extra(face_of(self.face), self.shoe_decides, self.steady))
        round_.flags.add(Flag.EXTRA_CARD)
        round_.revise()


class ExtraCardBurned(Sourced):
    TOPIC = "Round.ExtraCardBurned"
    index: int
    face: str | None

    def apply(self, round_: RoundState) -> None:
        extra = round_.deal.extras[self.index]
        extra.fate, extra.face = Fate.BURNED, face_of(self.face)
        extra.withdrawn = self.source is not None


class ExtraCardCarried(Event):
    TOPIC = "Round.ExtraCardCarried"
    index: int
    to_round: str

    def apply(self, round_: RoundState) -> None:
        extra = round_.deal.extras[self.index]
        extra.fate, extra.carried_to = Fate.CARRIED, self.to_round


class ExtraCardPlaced(Event):
    """A ruling found that the card was the hand's own after all."""

    TOPIC = "Round.ExtraCardPlaced"
    index: int

    def apply(self, round_: RoundState) -> None:
        round_.deal.extras[self.index].fate = Fate.PLACED


class ExtraCardsRuled(Event):
    TOPIC = "Round.ExtraCardsRuled"
    indexes: list[int]
    fate: str
    reason: str

    def apply(self, round_: RoundState) -> None:
        for index in self.indexes:
            extra = round_.deal.extras[index]
            extra.ruled = Fate(self.fate)
            if extra.ruled is Fate.DROPPED:
                extra.fate, round_.deal.doubled = Fate.DROPPED, []
        round_.last_approver, round_.declined = self.by, None
        round_.revise()


class Held(Event):
    TOPIC = "Round.Held"
    doubt: str
    text: str

    def apply(self, round_: RoundState) -> None:
        round_.status = Status.HELD
        round_.holds[Doubt(self.doubt)] = self.text
        round_.revise()


class RulingProposed(Event):
    TOPIC = "Round.RulingProposed"
    class_version = 2
    ruling: RulingFields

    @staticmethod
    def upcast_v1_v2(state: dict[str, Any]) -> None:
        state["ruling"] |= {"stand": [], "strike": []}

    def apply(self, round_: RoundState) -> None:
        round_.revise()
        round_.is_notable, round_.declined = True, None
        round_.proposal = Proposal(by=self.by or "", ruling=self.ruling)


class ProposalDeclined(Event):
    TOPIC = "Round.ProposalDeclined"
    reason: str

    def apply(self, round_: RoundState) -> None:
        if (proposal := round_.proposal) and proposal["by"] != self.by:
            author, action = proposal["by"], proposal["ruling"]["action"]
            round_.declined = Declined(self.timestamp, author, self.by, action, self.reason)
        round_.revise()


class Ruled(Event):
    """`by` is the supervisor who approved it. Money moves in the events that follow."""

    TOPIC = "Round.Ruled"
    class_version = 2
    action: str
    reason: str
    asked_by: str | None
    before: dict[str, str | None]
    after: dict[str, str | None]
    keyed: list[str]
    spoiled: list[str | None]
    released: int
    changes: list[Change]
    stood: list[int]  # the numbers of the entries in doubt that it let stand
    struck: list[int]  # those that it did not, and any that were late
    aftermath: Aftermath | None  # None if the first release stored it

    @staticmethod
    def upcast_v1_v2(state: dict[str, Any]) -> None:
        state.update(stood=[], struck=[], aftermath=None)

    def apply(self, round_: RoundState) -> None:
        deal, book = round_.deal, round_.book
        left = self.aftermath or format_1.aftermath_of(round_, vars(self))
        deal.layout, deal.unheard = layout_of(self.after), layout_of(left["unheard"])
        deal.origins = {Place(place): Origin(how) for place, how in left["origins"].items()}
        deal.spoiled = list(map(face_of, left["put_aside"]))
        deal.turned = frozenset(deal.layout)
        deal.queue, deal.queue_turned, deal.doubled = [], 0, []
        if not round_.is_closed:
            deal.overtaken_until = self.steady
        book.move(self.changes)
        book.stood |= set(self.stood)
        book.struck |= set(self.struck)
        book.in_doubt, book.needs_answer = [], False
        round_.betting_closed |= bool(deal.layout)
        round_.flags.update(map(Flag, left["flags"]))
        round_.status, round_.holds, round_.late_after = Status.OPEN, {}, None
        round_.last_approver, round_.reviews, round_.declined = self.by, [], None
        round_.revise()


class SettlementReversed(Event):
    TOPIC = "Round.SettlementReversed"
    bets: list[Paid]

    def apply(self, round_: RoundState) -> None:
        round_.reversals += (Reversal(self.timestamp, self.bets),)
        round_.payouts = {}


class Settled(Event):
    TOPIC = "Round.Settled"
    class_version = 2
    winner: str
    player_total: int
    banker_total: int
    bets: list[Paid]
    marks: list[Mark] | None  # None if the first release stored it

    @staticmethod
    def upcast_v1_v2(state: dict[str, Any]) -> None:
        state["marks"] = None

    def apply(self, round_: RoundState) -> None:
        round_.status = Status.SETTLED
        round_.closed_at = round_.closed_at or self.timestamp
        round_.closed_steady = round_.closed_steady or self.steady
        round_.payouts = {
            shared_spot(bet["seat"], bet["kind"], bet["slot"]): Payout(
                bet["line"], bet["net"], bet["commission"]
            )
            for bet in self.bets
        }
        marks = format_1.marks_of(round_, self.bets) if self.marks is None else self.marks
        round_.marks = {Chair(mark["seat"], mark["slot"]): mark["amount"] for mark in marks}


class Voided(Event):
    """Every stake is returned."""

    TOPIC = "Round.Voided"
    returned: int

    def apply(self, round_: RoundState) -> None:
        round_.status = Status.VOID
        round_.closed_at = round_.closed_at or self.timestamp
        round_.closed_steady = round_.closed_steady or self.steady


class NoteAdded(Event):
    TOPIC = "Round.NoteAdded"
    text: str

    def apply(self, round_: RoundState) -> None:
        round_.notes.append(Remark(self.timestamp, self.by, self.text))


class Reviewed(Event):
    TOPIC = "Round.Reviewed"

    def apply(self, round_: RoundState) -> None:
        round_.reviews.append(Remark(self.timestamp, self.by, ""))
