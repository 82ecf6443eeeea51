"""Everything that is known about a round. Events assign it; `Round` decides them."""

import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import TypedDict

from domain.game.drawing import Layout
from domain.game.money import Currency
from domain.game.outcome import Outcome
from domain.game.paytable import Payout
from domain.game.stored_rules import stored_rules
from domain.language import Labelled, _, pgettext
from domain.model.base import Aggregate, Moment
from domain.model.book import Book, Chair, Entry, Seated, Spot
from domain.model.deal import Deal
from domain.model.debt import Debt
from domain.model.doubts import Doubt
from domain.model.rolling import Programme, rolling_lost
from domain.model.ruling import RulingFields
from domain.model.terminal import TerminalUser


class Status(Labelled):
    OPEN = "open", pgettext("a round is", "Open")
    HELD = "held", pgettext("a round is", "Held")
    SETTLED = "settled", pgettext("a round is", "Settled")
    VOID = "void", pgettext("a round is", "Void")


_CLOSED = {Status.SETTLED, Status.VOID}


class Flag(Labelled):
    EXTRA_CARD = "extra_card", _("Extra card")
    GAP = "gap", _("Gap")
    MANUAL_CARD = "manual_card", _("Manual card")
    LATE_BET = "late_bet", _("Late bet")
    OUTSIDE_LIMITS = "outside_limits", _("Outside limits")
    AFTER_LAST_HAND = "after_last_hand", _("After last hand")
    RULED = "ruled", _("Ruled")
    CORRECTED = "corrected", _("Corrected")
    BET_IN_DOUBT = "bet_in_doubt", _("Bet in doubt")
    DOUBLED_RECORD = "doubled_record", _("Doubled record")


class Paid(TypedDict):
    seat: str
    kind: str
    slot: int
    stake: int
    line: str
    net: int
    commission: int


class Aftermath(TypedDict):
    """How a ruling leaves the deal, beyond the cards in the hands."""

    origins: dict[str, str]
    put_aside: list[str | None]  # by this ruling and earlier ones
    unheard: dict[str, str | None]
    flags: list[str]  # those that it adds


class Proposal(TypedDict):
    """A ruling that waits for its second person."""

    by: str
    ruling: RulingFields


@dataclass(frozen=True, slots=True)
class Remark:
    at: datetime
    by: str | None
    text: str


@dataclass(frozen=True, slots=True)
class Declined:
    at: datetime
    author: str
    by: str | None
    action: str
    reason: str


@dataclass(frozen=True, slots=True)
class Reversal:
    """A settlement that a correction took back."""

    at: datetime
    bets: list[Paid]

    @property
    def nets(self) -> dict[Spot, int]:
        return {Spot(bet["seat"], bet["kind"], bet["slot"]): bet["net"] for bet in self.bets}


def nets_of(payouts: Mapping[Spot, Payout]) -> dict[Spot, int]:
    return {spot: payout.net for spot, payout in payouts.items()}


class RoundState(Aggregate):
    def __init__(
        self,
        table: str,
        shoe: int,
        number: int,
        gaming_day: str,
        rules: str,
        currency: str,
        currency_digits: int,
        dealer: str | None,
        patrons: list[Seated],
        flags: list[str],
        by: str | None,
        keyed: bool = True,
        countdown: int = 0,
    ) -> None:
        self.table = table
        self.shoe = shoe
        self.number = number
        self.gaming_day = date.fromisoformat(gaming_day)
        self.rules_text = sys.intern(rules)  # thousands of cached rounds share it
        self.rules = stored_rules(rules)
        self.currency = Currency(currency, currency_digits)
        self.dealer = dealer
        self.patrons = {Chair(one["seat"], one["slot"]): one["patron"] for one in patrons}
        self.programmes = {
            Chair(one["seat"], one["slot"]): Programme(*one["programme"])
            for one in patrons
            if "programme" in one
        }
        self.terminals: dict[str, TerminalUser] = {}  # by their seats, once they have bet
        self.keyed = keyed
        self.opened_by = by  # None when its first card opened it
        self.status = Status.OPEN
        self.flags = {Flag(flag) for flag in flags}
        self.holds: dict[Doubt, str] = {}
        self.book = Book()
        self.deal = Deal()
        self.betting_closed = False
        self.betting_closed_by: str | None = None  # None if a card closed it
        self.countdown = timedelta(seconds=countdown)
        self.reopened: Moment | None = None  # the countdown then starts again
        self.late_after: datetime | None = None  # bets changed after this steady time are late
        self.payouts: Mapping[Spot, Payout] = {}
        self.marks: Mapping[Chair, int] = {}  # by its first settlement. A correction leaves them.
        self.reversals: tuple[Reversal, ...] = ()
        self.closed_at: datetime | None = None
        self.closed_steady: datetime | None = None
        self.involved = {dealer} if dealer else set()  # who may not approve a ruling on it
        self.dealers = set(self.involved)
        self.proposal: Proposal | None = None
        self.is_notable = False  # it has significant events that no flag or hold tells of
        self.last_approver: str | None = None
        self.notes: list[Remark] = []
        self.reviews: list[Remark] = []  # since its latest ruling
        self.declined: Declined | None = None  # the latest proposal, until another or a ruling
        self.debts: list[Debt] = []
        self.revision = 0  # counts the changes that could alter a ruling

    @property
    def is_closed(self) -> bool:
        return self.status in _CLOSED

    @property
    def takes_bets(self) -> bool:
        return self.status is Status.OPEN and not self.betting_closed

    @property
    def betting_closes_at(self) -> datetime | None:
        opened = self.reopened.at if self.reopened else self.created_on
        return opened + self.countdown if self.countdown else None

    @property
    def betting_closes_steady(self) -> datetime | None:
        if not self.countdown:
            return None
        return (self.reopened.steady if self.reopened else self.began) + self.countdown

    def is_time_up(self, steady: datetime) -> bool:
        return (closes := self.betting_closes_steady) is not None and steady >= closes

    @property
    def may_have_stakes(self) -> bool:
        """Where bets are not keyed, any hand that a dealer deals has money on it."""
        return bool(self.book.stakes) or not (self.keyed or self.dealer is None)

    @property
    def can_reopen_betting(self) -> bool:
        """The dealer closed it, and no card has left the shoe or may have."""
        untouched = not (self.deal.has_cards or self.deal.overtaken_until or self.deal.extras)
        return self.status is Status.OPEN and bool(self.betting_closed_by) and untouched

    @property
    def reviewed_by(self) -> str | None:
        return self.reviews[-1].by if self.reviews else None

    @property
    def open_debts(self) -> list[Debt]:
        return [debt for debt in self.debts if debt.cleared_at is None]

    @property
    def is_blank(self) -> bool:
        return not (self.deal.has_cards or self.deal.spoiled or self.book.stakes)

    @property
    def is_concealed(self) -> bool:
        """Raw readings of this round may hold faces that nobody is to see yet."""
        return self.rules.conceals and not self.is_closed

    @property
    def conceals_faces(self) -> bool:
        return self.rules.conceals and not (self.is_closed or self.deal.all_turned)

    is_veiled, hides_faces = is_concealed, conceals_faces  # their names in the first release

    @property
    def visible(self) -> Layout:
        """The cards as anyone may see them. Every judgement and every view starts from here."""
        return self.deal.as_turned() if self.is_concealed else self.deal.layout

    @property
    def visible_flags(self) -> list[Flag]:
        # That a card was extra would tell that the concealed hand is complete.
        return sorted(self.flags - {Flag.EXTRA_CARD} if self.conceals_faces else self.flags)

    @property
    def bets_in_doubt(self) -> dict[int, Entry]:
        """By their numbers. One that has proved to be late is no longer in doubt."""
        if not self.book.in_doubt:
            return {}
        return self.book.numbered(
            {*self.book.in_doubt} - {*self.book.changes_after(self.late_after)}
        )

    @property
    def outcome(self) -> Outcome | None:
        return Outcome.of(self.deal.layout) if self.status is Status.SETTLED else None

    @property
    def paid(self) -> list[Paid]:
        return self.as_paid(self.payouts)

    @property
    def taken_back(self) -> list[Paid]:
        """What its latest correction reversed."""
        return self.reversals[-1].bets if self.reversals else []

    @property
    def rolling_taken(self) -> Counter[Chair]:
        """The rolling chips that its latest settlement took, less any that one before it had."""
        taken = rolling_lost(nets_of(self.payouts), self.programmes)
        if self.reversals:
            taken.subtract(rolling_lost(self.reversals[-1].nets, self.programmes))
        return taken

    def as_paid(self, payouts: Mapping[Spot, Payout]) -> list[Paid]:
        return [
            Paid(
                seat=spot.seat,
                kind=spot.kind,
                slot=spot.slot,
                stake=self.book.stakes[spot],
                line=payout.line,
                net=payout.net,
                commission=payout.commission,
            )
            for spot, payout in payouts.items()
        ]

    def revise_if_visible(self) -> None:
        """The revision is shown, so it must not count what tells of a concealed hand."""
        if not self.conceals_faces:
            self.revise()

    def revise(self, by: str | None = None) -> None:
        """Something changed that a waiting proposal did not know of."""
        self.revision += 1
        self.proposal = None
        if by:
            self.involved.add(by)
