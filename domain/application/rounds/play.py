"""The moves at a table that touch its shoe and its rounds together."""

from datetime import timedelta
from uuid import UUID

from domain.application.access import Actor, Permission, require
from domain.application.alerts.raising import raise_alert, raise_alert_once
from domain.application.contexts import CommandContext
from domain.errors import Forbidden, WrongMoment
from domain.game.cards import Card
from domain.language import _
from domain.model.alert import AlertKind
from domain.model.base import Moment, id_for
from domain.model.book import Chair
from domain.model.deal import MAX_WAITING_CARDS, Fate, Origin
from domain.model.doubts import Doubt, Stock
from domain.model.note import Note
from domain.model.patron import Patron
from domain.model.reader_wordings import Cause
from domain.model.round import Round
from domain.model.round_state import Flag, Status
from domain.model.shoe import Shoe
from domain.model.situation import Situation
from domain.model.table import Sitting, Table
from domain.model.visit import Visit
from domain.model.wordings import Alarm, Hold, Refusal
from domain.views.directory import get_by_name

_LONGEST_UNHEARD = timedelta(seconds=1)  # a floor that is well sends two heartbeats in this time


def table_of(context: CommandContext, round_: Round) -> Table:
    return context.tx.get(Table, Table.id_of(round_.table))


def shoe_of(context: CommandContext, round_: Round) -> Shoe:
    return context.tx.get(Shoe, Shoe.id_of(round_.table, round_.shoe))


class Play(Situation):
    def __init__(self, context: CommandContext, table: Table) -> None:
        super().__init__(context.tx, table)
        self.context = context

    @staticmethod
    def at(context: CommandContext, table: str) -> "Play":
        return Play(context, get_by_name(context.tx, Table, table))

    @staticmethod
    def as_dealer(context: CommandContext, table: str) -> "Play":
        play = Play.at(context, table)
        play.check_dealer(context.actor)
        return play

    @staticmethod
    def as_party(context: CommandContext, table: str, actor: Actor | None = None) -> "Play":
        """For the table's dealer or a supervisor. `actor` is the caller, unless it is given."""
        play, actor = Play.at(context, table), actor or context.actor
        if not context.may(actor, Permission.SUPERVISE):
            play.check_dealer(actor)
        return play

    def check_dealer(self, actor: Actor) -> None:
        if self.table.dealer.now != actor.name:
            raise Forbidden(Refusal.OTHER_TABLE(who=actor.name, table=self.table.name))

    def signers(self, second: Actor) -> tuple[str, str]:
        """The table's dealer and a supervisor. Either is the caller, and the other is `second`."""
        caller, dealing = self.context.actor, self.table.dealer.now
        dealer, supervisor = (second, caller) if second.name == dealing else (caller, second)
        if dealer.name != dealing or dealer.name == supervisor.name:
            raise Forbidden(Refusal.COUNT_SIGNERS(table=self.table.name))
        require(self.context.tx, dealer, Permission.DEAL)
        require(self.context.tx, supervisor, Permission.SUPERVISE)
        return dealer.name, supervisor.name

    def check_no_backlog(self) -> None:
        if self.context.has_backlog(self.table):
            raise WrongMoment(_("Readings from the shoe are still being recorded. Try again."))

    def start_shoe(self, moment: Moment, recorded: bool, batch: str | None = None) -> Shoe:
        if self.shoe:
            if self.round:
                self.leave_behind(self.round, Cause.NEW_SHOE(), moment)
            self._burn_waiting_extras(moment)
            self.context.react()  # so that the shoe ends with all its cards counted
            self.shoe.end(moment)
        table = self.table
        number, rules = table.begin_shoe(moment), table.rules.at(moment.steady)
        self.shoe = self.context.tx.add(
            Shoe.start(table.name, number, rules, recorded, batch, moment)
        )
        self.round = None
        return self.shoe

    def current_shoe(self, moment: Moment) -> Shoe:
        """Cards are facts, so a shoe whose start nobody saw is taken as it comes."""
        return self.shoe or self.start_shoe(moment, recorded=False)

    def open_round(
        self, moment: Moment, after_gap: bool = False, in_place_of: Round | None = None
    ) -> Round:
        if self.round and self.round.conceals_faces:
            self.leave_behind(self.round, Cause.ANOTHER_HAND(), moment)
        self.context.react()  # the last round is judged and counted before another begins
        shoe = self.current_shoe(moment)
        if shoe.cards_left == 0:  # more cards than a shoe holds: it was refilled unseen
            shoe = self.start_shoe(moment, recorded=False)
        if shoe.burning:
            text = Alarm.SHORT_BURN(shoe=shoe.number)
            raise_alert(self.context, AlertKind.SHORT_BURN, text, self.table.name, moment=moment)
        flags = [Flag.AFTER_LAST_HAND] * shoe.is_finished + [Flag.GAP] * after_gap
        if in_place_of:
            flags = sorted(in_place_of.flags & {Flag.AFTER_LAST_HAND, Flag.GAP})
        round_ = Round.open(
            self.table.name,
            shoe.number,
            shoe.open_round(moment),
            self.context.casino.installation.calendar.day_of(moment.at),
            self.table.rules.at(moment.steady),
            self.context.casino.currency,
            self.table.dealer.at(moment.steady),
            self.table.company,
            flags,
            moment,
            self.table.settings.keyed,
            self.table.settings.countdown,
        )
        self.round = self.context.tx.add(round_)
        return round_

    def end_empty_round(self, cause: str, moment: Moment) -> bool:
        """Returns whether there was one. A later hand must not take its day, dealer and limits."""
        round_ = self.round
        if not (round_ and round_.status is Status.OPEN and round_.is_blank):
            return False
        self.leave_behind(round_, cause, moment.caused_by(moment.by))
        return True

    def renew_stale_round(self, moment: Moment) -> Round | None:
        """A round that has stood empty into a new gaming day gives way to another."""
        stale = self.round
        if not (stale and stale.is_blank and stale.status is Status.OPEN):
            return None
        if stale.gaming_day >= self.context.casino.installation.calendar.day_of(moment.at):
            return None
        self.end_empty_round(Cause.NEW_DAY(), moment)
        fresh = self.open_round(moment.caused_by(stale.opened_by), in_place_of=stale)
        if stale.betting_closed_by:
            fresh.close_betting(moment.caused_by(stale.betting_closed_by))
        return fresh

    def leave_behind(self, round_: Round, cause: str, moment: Moment) -> None:
        """Play moves on. A round that is unfinished, or was never turned, must not be forgotten."""
        # This frame belongs to what comes next, and may be concealed there.
        round_.cut_short(cause, moment._replace(source=None))
        if round_.conceals_faces:
            round_.hold(Doubt.CUT_SHORT, Hold.CUT_SHORT(cause=cause), moment)

    def notice_gap(self, cause: str, moment: Moment, card_likely_lost: bool = False) -> None:
        round_ = self.unfinished
        shoe = self.current_shoe(moment)
        unattended = self.table.dealer.at(moment.steady) is None
        if card_likely_lost and round_ is None and unattended and not shoe.burning:
            round_ = self.open_round(moment)
        self.current_shoe(moment).notice_gap(cause, moment)
        if shoe.burning and (card_likely_lost or shoe.burned):
            text = Alarm.BURN_MISSED(shoe=shoe.number, cause=cause)
            raise_alert_once(
                self.context, id_for("burn", shoe.id), AlertKind.SHORT_BURN, text, shoe.table
            )
        if round_:
            round_.notice_gap(cause, moment)
            if card_likely_lost:
                round_.hold(Doubt.GAP, Hold.GAP(cause=cause), moment)

    def reach_cut_card(self, moment: Moment) -> None:
        """Between rounds, the cut card belongs to the round that comes next."""
        shoe = self.current_shoe(moment)
        shoe.reach_cut_card(shoe.rounds + (self.unfinished is None), moment)

    def deal(self, round_: Round, face: Card | None, origin: Origin, moment: Moment) -> None:
        """A card that the rules place: from a card-only reader, or keyed."""
        if len(round_.deal.queue) >= MAX_WAITING_CARDS:
            self.overflow(round_, moment)
            return
        self.close_betting(round_, moment)
        round_.deal_card(face, origin, moment)

    def close_betting(self, round_: Round, moment: Moment) -> None:
        """An extra card that only we know of joins the round now, or is burned."""
        round_.close_betting(moment)
        if round_.deal.has_cards:
            return
        waiting = [(r, i) for r, i in self.waiting_extras() if not r.deal.extras[i].shoe_decides]
        for earlier, index in waiting:
            derived = moment._replace(source=None)
            extra = earlier.deal.extras[index]
            carried = extra.ruled is Fate.CARRIED or earlier.rules.extra_card == "carry"
            if carried and len(waiting) == 1 and (extra.ruled or not earlier.deal.doubled):
                earlier.carry_extra(index, round_.id, derived)
                salted = moment._replace(source=self.context.source())
                round_.deal_card(extra.face, Origin.CARRIED, salted)
            else:
                earlier.burn_extra(index, derived)

    def release(self, faces: list[Card | None], moment: Moment) -> list[UUID]:
        """Deal cards that had been waiting as the next rounds. Returns the round of each."""
        moment, joined = moment.caused_by(None), []
        for face in faces:
            self.context.react()  # the card before may have ended its round, or held it
            round_ = self.in_play or self.open_round(moment)
            round_.deal_card(face, Origin.READER, moment)
            round_.turn(None, moment)
            joined.append(round_.id)
        return joined

    def overflow(self, round_: Round, moment: Moment) -> None:
        """More cards wait than a shoe holds. That is said once, and the journal keeps the rest."""
        if not round_.deal.overflowed:
            round_.note_overflow(moment)
            self.current_shoe(moment).notice_gap(Cause.OVERFLOW(), moment)

    def resolve_earlier_extras(self, round_: Round, first: Card | None, moment: Moment) -> None:
        """The first card's draw was never read, so its face says if it was the extra card."""
        earlier = self.round_numbered(round_.number - 1)
        if earlier is None or round_.shoe != self.table.shoe:
            return
        moment = moment._replace(source=None)
        for index, extra in enumerate(earlier.deal.extras):
            # The frame that says "the extra card opens this hand" may be the one that was lost.
            presumed = extra.fate is Fate.BURNED and extra.shoe_decides and not extra.withdrawn
            if extra.fate is not None and not presumed:
                continue
            # A shoe that was not heard to withdraw its extra card is taken to have kept it.
            kept = extra.shoe_decides and earlier.rules.extra_card == "carry"
            to_be_carried = extra.ruled is Fate.CARRIED if extra.ruled else kept
            is_first = extra.face == first if extra.face else to_be_carried
            if is_first and index == len(earlier.deal.extras) - 1:
                earlier.carry_extra(index, round_.id, moment)
            elif extra.fate is None:
                earlier.burn_extra(index, moment)

    def doubt_unheard_bets(self, round_: Round, moment: Moment) -> None:
        """People are about to decide the hand. A floor that is behind cannot vouch for its bets."""
        heartbeat = self.context.tx.heartbeat(self.table.name)
        heard_until = (
            heartbeat.heard_until if heartbeat and not self.table.manual_entry.now else None
        )
        if heard_until and moment.steady - heard_until > _LONGEST_UNHEARD:
            round_.doubt_bets(heard_until, moment)

    def _burn_waiting_extras(self, moment: Moment) -> None:
        for round_, index in self.waiting_extras():
            round_.burn_extra(index, moment._replace(source=None))

    def stock_for(self, round_: Round) -> Stock | None:
        return shoe_of(self.context, round_).stock_for(round_.number)

    def occupant(self, chair: Chair) -> str:
        """The patron in this seat. An empty one gets an anonymous patron."""
        if chair not in self.table.seated:
            newcomer = Patron.arrive(self.context.casino.new_id(), self.context.moment)
            self.sit(chair, str(self.context.tx.add(newcomer).id))
        return self.table.seated[chair].patron

    def sit(self, chair: Chair, patron: str) -> None:
        context, table = self.context, self.table
        visit = Visit.begin(
            context.casino.new_id(), patron, table.name, chair, context.moment, table.settings.keyed
        )
        table.change_seat(chair, Sitting(patron, str(context.tx.add(visit).id)), context.moment)
        if self.round:
            self.round.change_seat(chair, patron, context.moment)

    def note(self, text: str, moment: Moment, veiled_by: UUID | None = None) -> None:
        identity = self.context.casino.new_id()
        self.context.tx.add(Note.of_reading(identity, self.table.name, text, veiled_by, moment))

    def set_aside(self, text: str, moment: Moment) -> None:
        """Record a reading that takes no part in play. It may name a card of the coming hand."""
        shoe = self.current_shoe(moment)
        number = shoe.rounds + (self.unfinished is None)
        self.note(text, moment, Round.id_of(self.table.name, shoe.number, number))
