"""One deal, from the first bet to the last payout.

    open ──cards prove complete and legal──> settled ──correction──> settled, or void
      └──any doubt──> held ──ruling──> open, settled, or void

A card that left the shoe is a fact, so no method that takes a reading refuses it. What the rules
decide, in `review`, is whether money may move. Taking bets and settling up are in its base classes.
"""

from collections.abc import Mapping
from datetime import date, datetime
from uuid import UUID

from domain.clock import BLIND_AFTER
from domain.errors import Forbidden, Overtaken, WrongMoment
from domain.game.cards import Card, code_of
from domain.game.drawing import (
    OPENING,
    PLACES,
    Place,
    Side,
    codes_of,
    is_complete,
    next_place,
)
from domain.game.money import Currency
from domain.game.outcome import Outcome
from domain.game.paytable import Payout
from domain.game.rules_file import spelt_out
from domain.language import _, joined
from domain.model import round_events as events
from domain.model.aftermath import aftermath_of, marks_after
from domain.model.base import Moment, clean_text, id_for
from domain.model.book import (
    Chair,
    Seated,
    Spot,
    changes_between,
    listed_marks,
    timed_bets,
)
from domain.model.deal import Fate, Origin
from domain.model.doubts import Doubt, Stock, doubts_about, doubts_at_result
from domain.model.reader_wordings import Cause, Heard
from domain.model.readings import ShoeResult
from domain.model.round_betting import RoundBetting
from domain.model.round_debts import RoundDebts
from domain.model.round_state import Flag, Status
from domain.model.ruling import FATES, MAX_REASON_LENGTH, Ruling
from domain.model.verdict import Verdict, payouts_for, verdict_on
from domain.model.wordings import Hold, Refusal

MAX_NOTES = 100


class Round(RoundBetting, RoundDebts):
    TOPIC = "Round"

    @staticmethod
    def id_of(table: str, shoe: int, number: int) -> UUID:
        return id_for("round", table.casefold(), shoe, number)

    @classmethod
    def open(
        cls,
        table: str,
        shoe: int,
        number: int,
        gaming_day: date,
        rules: str,
        currency: Currency,
        dealer: str | None,
        patrons: list[Seated],
        flags: list[Flag],
        moment: Moment,
        keyed: bool = True,
        countdown: int = 0,
    ) -> "Round":
        return cls._begin(
            events.Opened,
            cls.id_of(table, shoe, number),
            moment,
            table=table,
            shoe=shoe,
            number=number,
            gaming_day=gaming_day.isoformat(),
            rules=spelt_out(rules),
            currency=currency.code,
            currency_digits=currency.digits,
            dealer=dealer,
            patrons=patrons,
            flags=[flag.value for flag in flags],
            keyed=keyed,
            countdown=countdown if moment.by else 0,  # a card that opens it also ends its betting
        )

    def join(self, moment: Moment) -> None:
        """A dealer takes over, and so has dealt part of this round."""
        if not self.is_closed and moment.by not in self.dealers:
            self._record(events.DealerJoined, moment)

    def change_seat(self, chair: Chair, patron: str | None, moment: Moment) -> None:
        if not self.is_closed:
            self._record(events.SeatChanged, moment, patron=patron, **chair._asdict())

    def name_unseated(self, chair: Chair, patron: str, moment: Moment) -> None:
        """Somebody who bet without a seat has been given one, though the round has closed."""
        if chair not in self.patrons:
            self._record(events.SeatChanged, moment, patron=patron, **chair._asdict())

    # Bets that may be late

    def find_late_bets(self, moment: Moment) -> list[int]:
        """A card was out at this moment. Returns the changes since, unless they are known."""
        late = [] if self.late_after else self.book.changes_after(moment.steady)
        if late:
            self._record(events.LateBetFound, moment)
            self.hold(Doubt.LATE_BET, Hold.LATE_BET(), moment)
        return late

    def doubt_bets(self, blind_since: datetime | None, moment: Moment) -> None:
        """Nobody was looking from then on, so the first card may have come before these bets."""
        if blind_since is None or self.is_closed or self.deal.has_drawn_card:
            return
        book = self.book
        known = {*book.in_doubt, *book.stood, *book.changes_after(self.late_after)}
        if doubted := book.numbered({*book.changes_after(blind_since)} - known):
            # Within the tolerance, a bet is no later than one that a watched table may take.
            far = any(entry.steady - blind_since > BLIND_AFTER for entry in doubted.values())
            self._record(events.BetsDoubted, moment, entries=list(doubted), needs_answer=far)
            bets = timed_bets(doubted.values(), self.currency, self.rules)
            self.hold(Doubt.BET_IN_DOUBT, Hold.BET_IN_DOUBT(bets=bets), moment)

    # Cards

    def deal_card(self, face: Card | None, origin: Origin, moment: Moment) -> None:
        """A card that the rules must place. During a hold nobody knows where the hand ends."""
        self.note_card_out(moment)
        place = next_place(self.deal.layout)
        # An unread card has its place, so the rest of the first four have theirs too.
        is_certain = (
            place in OPENING and self.holds.keys() == {Doubt.UNREAD_CARD} and not self.deal.queue
        )
        if place is None or (self.status is Status.HELD and not is_certain):
            self._record(events.CardQueued, moment, face=code_of(face))
            return
        self._record(events.CardDrawn, moment, place=place, face=code_of(face), origin=origin)
        if face is None:
            self.hold(Doubt.UNREAD_CARD, Hold.UNREAD_CARD(), moment)

    def draw_card(self, place: Place, face: Card | None, moment: Moment) -> None:
        """A card that the shoe placed itself. Its face may follow."""
        self.note_card_out(moment)
        skipped = [p for p in OPENING[: PLACES.index(place)] if p not in self.deal.layout]
        self._record(events.CardDrawn, moment, place=place, face=code_of(face), origin=Origin.SHOE)
        if skipped and not self._expects_losses:
            self.hold(Doubt.WRONG_ORDER, Hold.WRONG_ORDER(place=skipped[0]), moment)

    def read_face(self, place: Place, face: Card | None, moment: Moment) -> None:
        self.note_card_out(moment)
        if known := self.deal.layout.get(place):
            heard = Heard.READ_AGAIN if face else Heard.UNREAD_AGAIN
            self.note(heard(place=place, card=code_of(face)), moment)
            if face != known and (face or self.deal.origins[place] is not Origin.KEYED):
                self.hold(Doubt.FACE_CHANGED, Hold.TWO_FACES(), moment)
            return
        if place not in self.deal.layout and not self._expects_losses:
            self.notice_gap(Cause.FACE_UNDRAWN(), moment)
        self._record(events.FaceRead, moment, place=place, face=code_of(face))
        if face is None:
            self.hold(Doubt.UNREAD_CARD, Hold.UNREAD_CARD(), moment)

    def read_keyed_card(self, place: Place, face: Card | None, moment: Moment) -> None:
        self._record(events.KeyedCardRead, moment, place=place, face=code_of(face))

    def note_doubled(self, face: Card | None, moment: Moment) -> None:
        """The card that it has just taken may be only a second record of the one before."""
        queued = len(self.deal.queue) - 1 if self.deal.queue else None
        self._record(events.RecordDoubled, moment, face=code_of(face), queued=queued)

    @property
    def _expects_losses(self) -> bool:
        """A known gap explains a missing reading, unless bets have been let stand since."""
        return Flag.GAP in self.flags and (self.status is Status.HELD or not self.may_have_stakes)

    def note_card_out(self, moment: Moment) -> None:
        """A card has left the shoe, so any later change to the bets is late."""
        if self.is_closed:
            return
        self.close_betting(moment)
        self.find_late_bets(moment)
        self.doubt_bets(moment.blind_since, moment)

    def turn(self, side: Side | None, moment: Moment) -> None:
        """Show the faces of one hand, or of every card on the table."""
        places = self.deal.unturned
        if side is not None:
            places = [place for place in places if place.side is side and place in self.visible]
        queued = len(self.deal.queue) if side is None else self.deal.queue_turned
        if self.is_concealed and (places or queued != self.deal.queue_turned):
            self._record(events.CardsTurned, moment, places=places, queued=queued)

    def read_result(self, result: ShoeResult, moment: Moment) -> None:
        self.note_card_out(moment)
        self._record(
            events.ShoeResultRead,
            moment,
            winner=result.winner,
            player_pair=result.player_pair,
            banker_pair=result.banker_pair,
            on_six=result.on_six,
        )
        if result.winner is None:
            self.hold(Doubt.CUT_SHORT, Hold.ENDED_BY_FORCE(), moment)

    def cut_short(self, cause: str, moment: Moment) -> None:
        """The shoe has moved on without finishing this hand."""
        if self.is_closed or self.deal.ended:
            return
        self._record(events.HandCutShort, moment, cause=cause)
        if self.is_blank and self.status is Status.OPEN:
            self._record(events.Voided, moment, returned=0)
        else:
            self.hold(Doubt.CUT_SHORT, Hold.CUT_SHORT(cause=cause), moment)

    def notice_gap(self, cause: str, moment: Moment) -> None:
        """Readings may be lost. Only a shoe that names places and a result can prove otherwise."""
        self._record(events.GapNoticed, moment, cause=cause)
        self.doubt_bets(moment.blind_since, moment)
        if self.may_have_stakes or (self.deal.has_cards and not self.deal.awaits_shoe_result):
            self.hold(Doubt.GAP, Hold.GAP(cause=cause), moment)

    def note(self, text: str, moment: Moment) -> None:
        self._record(events.ReadingNoted, moment, text=text)

    def note_overflow(self, moment: Moment) -> None:
        self._record(events.Overflowed, moment)

    # Extra cards

    def draw_extra(self, face: Card | None, shoe_decides: bool, moment: Moment) -> None:
        self._record(
            events.ExtraCardDrawn,
            moment,
            index=len(self.deal.extras),
            face=code_of(face),
            shoe_decides=shoe_decides,
        )

    def burn_extra(self, index: int, moment: Moment, face: Card | None = None) -> None:
        face = face or self.deal.extras[index].face
        self._record(events.ExtraCardBurned, moment, index=index, face=code_of(face))

    def carry_extra(self, index: int, to_round: UUID, moment: Moment) -> None:
        self._record(events.ExtraCardCarried, moment, index=index, to_round=str(to_round))

    # The judgement

    def review(self, stock: Stock | None, moment: Moment) -> None:
        """Hold the round if its cards give cause; settle it if they prove the hand."""
        if self.is_closed:
            return
        for doubt, text in doubts_about(self.visible, stock):
            self.hold(doubt, text, moment)
        if self.conceals_faces:
            return
        said = self.deal.shoe_result
        if said and said.winner:
            for doubt, text in doubts_at_result(self.deal.layout, said):
                self.hold(doubt, text, moment)
        if self.status is Status.OPEN and self.is_dealt:
            self._settle(payouts_for(self, self.deal.layout, self.book.stakes), moment)

    @property
    def is_dealt(self) -> bool:
        """No card is still to come. This looks at concealed faces: never show it."""
        if self.deal.awaits_shoe_result or self.deal.ended:
            return self.deal.ended
        return self.status is not Status.HELD and is_complete(self.deal.layout)

    def hold(self, doubt: Doubt, text: str, moment: Moment) -> None:
        if not self.is_closed and doubt not in self.holds:
            self._record(events.Held, moment, doubt=doubt, text=text)

    def _settle(self, payouts: Mapping[Spot, Payout], moment: Moment) -> None:
        outcome = Outcome.of(self.deal.layout)
        self._record(
            events.Settled,
            moment,
            winner=outcome.winner,
            player_total=outcome.player.total,
            banker_total=outcome.banker.total,
            bets=self.as_paid(payouts),
            marks=listed_marks(marks_after(self, payouts)),
        )

    # Rulings

    def check_revision(self, seen: int) -> None:
        if seen == self.revision:
            return
        if self.proposal:
            raise Overtaken(
                _("{who} has proposed a ruling meanwhile. Look again.", who=self.proposal["by"])
            )
        changed = _("The round has changed since you looked: it is {now}.", now=self.status.word)
        ruled = self.last_approver and _("The last ruling was by {who}.", who=self.last_approver)
        raise Overtaken(joined([changed, ruled]))

    def needs_two_people(self, ruling: Ruling) -> bool:
        has_money = bool(
            self.may_have_stakes or self.late_after or self.book.in_doubt or ruling.stakes
        )
        return has_money and not ruling.action.is_about_extras

    def propose(self, ruling: Ruling, stock: Stock | None, moment: Moment) -> None:
        clean_text(ruling.reason, "reason", MAX_REASON_LENGTH)
        verdict_on(self, ruling, stock)
        self._record(events.RulingProposed, moment, ruling=ruling.fields())

    def decline(self, reason: str, moment: Moment) -> None:
        if self.proposal is None:
            raise WrongMoment(_("No ruling is waiting."))
        reason = clean_text(reason, "reason", MAX_REASON_LENGTH)
        self._record(events.ProposalDeclined, moment, reason=reason)

    def rule(
        self, ruling: Ruling, asked_by: str | None, stock: Stock | None, moment: Moment
    ) -> Verdict:
        """Carry out a ruling. `moment.by` is the supervisor who approves it."""
        reason = clean_text(ruling.reason, "reason", MAX_REASON_LENGTH)
        if moment.by in self.involved:
            raise Forbidden(Refusal.INVOLVED(who=moment.by))
        if self.needs_two_people(ruling) and asked_by in (None, moment.by):
            raise Forbidden(Refusal.RULING_ALONE())
        verdict = verdict_on(self, ruling, stock)
        if ruling.action.is_about_extras:
            fate, waiting = FATES[ruling.action], self.deal.waiting_extras
            indexes = [self.deal.doubled_extra] if fate is Fate.DROPPED else waiting
            self._record(events.ExtraCardsRuled, moment, indexes=indexes, fate=fate, reason=reason)
            return verdict
        changes = changes_between(self.book.stakes, verdict.stakes)
        if self.status is Status.SETTLED:
            self._record(events.SettlementReversed, moment, bets=self.paid)
        self._record(
            events.Ruled,
            moment,
            action=ruling.action,
            reason=reason,
            asked_by=asked_by,
            before=codes_of(self.deal.layout),
            after=codes_of(verdict.layout),
            keyed=verdict.keyed,
            spoiled=[code_of(face) for face in verdict.spoiled],
            released=len(verdict.released),
            changes=changes,
            stood=[number for number in self.bets_in_doubt if number not in verdict.struck],
            struck=verdict.struck,
            aftermath=aftermath_of(self, ruling.action, verdict),
        )
        if verdict.outside_limits:
            self._record(events.LimitsPassed, moment, changes=changes)
        for index in verdict.extras_placed:
            self._record(events.ExtraCardPlaced, moment, index=index)
        if verdict.status is Status.SETTLED:
            self._settle(verdict.payouts, moment)
        elif verdict.status is Status.VOID:
            self._record(events.Voided, moment, returned=sum(verdict.stakes.values()))
        return verdict

    # Review

    def add_note(self, text: str, moment: Moment) -> None:
        text = clean_text(text, "note", 1000)
        if self.notes and (self.notes[-1].by, self.notes[-1].text) == (moment.by, text):
            return
        if len(self.notes) >= MAX_NOTES:
            raise WrongMoment(_("A round takes at most {most} notes.", most=MAX_NOTES))
        self._record(events.NoteAdded, moment, text=text)

    def mark_reviewed(self, moment: Moment) -> None:
        if not self.is_closed:
            raise WrongMoment(_("This round is still {status}.", status=self.status.word))
        if all(review.by != moment.by for review in self.reviews):
            self._record(events.Reviewed, moment)
