"""Readings from a table's shoe. None is refused; each is judged by the time of its arrival."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import NamedTuple

from domain.application.alerts.raising import is_open, raise_alert, raise_alert_once
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.readings import overtaken, placed_cards
from domain.application.rounds.play import Play
from domain.clock import NO_SKEW, Instant
from domain.errors import WrongMoment
from domain.game.cards import Card
from domain.language import _
from domain.model import readings
from domain.model.alert import AlertKind
from domain.model.base import Moment, id_for
from domain.model.deal import MAX_WAITING_CARDS, Origin
from domain.model.doubts import Doubt
from domain.model.reader_wordings import Cause, Heard
from domain.model.readings import Reading
from domain.model.round_state import Flag, Status
from domain.model.situation import Heartbeat
from domain.model.wordings import Alarm, Hold
from domain.store.feeds import Cursor


class Arrival(NamedTuple):
    reading: Reading
    at: datetime
    frame: bytes
    journal_position: int | None
    skew: timedelta = NO_SKEW
    # These two are steady times.
    blind_since: datetime | None = None
    previous_frame_at: datetime | None = None
    doubled: bool = False  # it repeats the record before it faster than a card can be drawn


class Delivery(NamedTuple):
    """What one table's journal holds between two cursors."""

    table: str
    arrivals: Sequence[Arrival]
    gives_places: bool
    start: Cursor
    end: Cursor


def take_readings(casino: Casino, deliveries: Sequence[Delivery]) -> None:
    """Store each table's readings together with its new cursor, exactly once and in one commit."""
    with casino.unchecked() as context:
        stored = context.tx.feeds.cursors([delivery.table for delivery in deliveries])
        for table, arrivals, gives_places, start, end in deliveries:
            if stored[table].position != start.position:
                raise WrongMoment(
                    _("These readings of {table} have been stored already.", table=table)
                )
            play = Play.at(context, table)
            for arrival in arrivals:
                _take(play, arrival, gives_places, _moment_of(context, arrival))
                context.react()  # each reading is judged before the next
            context.tx.feeds.move(table, end)
            context.tx.accept_changes()


def record_heartbeats(casino: Casino, pulses: Mapping[str, Heartbeat]) -> None:
    """The floor says, for each of its tables, up to when it has stored everything."""
    with casino.unchecked() as context:
        context.tx.feeds.record_heartbeats(pulses)
        context.tx.clock.mark(Instant(context.moment.at, context.moment.skew))


def _moment_of(context: CommandContext, arrival: Arrival) -> Moment:
    source = context.source(arrival.frame, arrival.journal_position)
    moment = Moment(arrival.at, None, source, arrival.skew, arrival.blind_since)
    latest = context.casino.steady_clock.at_the_latest(moment.steady)
    if latest == moment.steady:
        return moment
    return moment._replace(skew=moment.at - latest, blind_since=moment.earliest)


def _take(play: Play, arrival: Arrival, gives_places: bool, moment: Moment) -> None:
    match reading := arrival.reading:
        case readings.Standby():
            pass  # it says nothing about the game, and the journal keeps it
        case readings.LinkUp():
            _link_changed(play, None, moment)
        case readings.LinkDown(cause):
            _link_changed(play, cause, moment)
        case readings.Noise(count):
            # Without its bytes: a damaged copy of a frame could show a concealed face.
            play.note(Heard.NOISE(count=count), _without_frame(moment))
        case readings.Notice(text):
            if play.in_play:
                play.in_play.note(text, moment)
            else:
                play.note(text, moment)
        case _ if play.table.manual_entry.at(moment.steady):
            _during_manual_entry(play, reading, moment)
        case readings.Gap():
            _gap(play, reading, arrival, gives_places, _without_frame(moment))
        case _ if overtaken.take(play, reading, arrival.doubled, moment):
            pass
        case _ if _is_before_shoe(play, reading, moment):
            play.set_aside(Heard.BEFORE_SHOE(what=_described(reading)), moment)
        case readings.Restarted():
            _restarted(play, moment)
        case readings.CutCard():
            play.reach_cut_card(moment)
        case readings.Burned():
            _burned(play, reading, moment)
        case readings.Passed(face):
            play.renew_stale_round(moment)
            _passed(play, face, arrival.doubled, moment)
        case _:
            play.renew_stale_round(moment)
            placed_cards.take(play, reading, moment)


def _during_manual_entry(play: Play, reading: Reading, moment: Moment) -> None:
    """The reader's faces are not believed, but a card that it saw still ends the betting."""
    round_ = play.in_play
    is_draw = isinstance(reading, readings.Passed | readings.Drawn | readings.ExtraUsed)
    play.set_aside(Heard.DURING_MANUAL_ENTRY(what=_described(reading)), moment)
    if is_draw and round_ and moment.steady >= round_.began:
        play.close_betting(round_, moment)
        round_.note_card_out(moment)


def _link_changed(play: Play, problem: str | None, moment: Moment) -> None:
    table, was_up = play.table, play.table.link_up
    table.set_link(problem, moment)
    if problem and not is_open(play.context, AlertKind.LINK_DOWN, table.name):
        text = Alarm.LINK_DOWN(cause=problem)
        raise_alert(play.context, AlertKind.LINK_DOWN, text, table.name, moment=moment)
    if play.shoe and not table.manual_entry.at(moment.steady) and (was_up or problem is None):
        play.notice_gap(
            Cause.LINK_DROPPED(cause=problem) if problem else Cause.LINK_WAS_DOWN(), moment
        )


def _gap(
    play: Play, gap: readings.Gap, arrival: Arrival, gives_places: bool, moment: Moment
) -> None:
    if gap.skipped_frames and _was_keyed_since(play, arrival.previous_frame_at):
        play.current_shoe(moment).notice_gap(gap.cause, moment)
        play.note(Heard.SKIPPED_HAND(), moment)
    else:
        play.notice_gap(gap.cause, moment, card_likely_lost=not gives_places)


def _was_keyed_since(play: Play, last_frame_at: datetime | None) -> bool:
    """If so, the lost frames were that hand's. Should this hand's be lost too, its places tell."""
    if last_frame_at is None or (play.unfinished and play.unfinished.deal.has_cards):
        return False
    for round_ in play.rounds_backwards():
        decided = round_.deal.overtaken_until
        if round_.is_closed and decided and decided > last_frame_at:
            return Flag.MANUAL_CARD in round_.flags or round_.status is Status.VOID
        if round_.began <= last_frame_at:
            break
    return False


def _restarted(play: Play, moment: Moment) -> None:
    round_ = play.in_play
    if round_ and round_.deal.has_cards:
        round_.cut_short(Cause.RESTARTED(), moment)
    elif play.shoe and play.shoe.last_round is not None:
        # After its cut card, a shoe is switched off to be filled. Not every one reports a burn.
        play.start_shoe(moment, recorded=True)
        play.note(Heard.STARTED_AFTER_CUT(), moment)
    elif round_:
        play.notice_gap(Cause.RESTARTED(), moment)
    else:
        play.note(Heard.STARTED(), moment)


def _burned(play: Play, reading: readings.Burned, moment: Moment) -> None:
    shoe = play.shoe
    dealt_from = play.round is not None and play.round.deal.has_cards
    announced = shoe and shoe.start_recorded and not shoe.spent.total() and not dealt_from
    if reading.opens_shoe and not announced:
        play.start_shoe(moment, recorded=True)
    play.current_shoe(moment).burn(reading.face, moment, reading.remaining)


def _passed(play: Play, face: Card | None, doubled: bool, moment: Moment) -> None:
    """A card-only reader cannot say what a card is for. The table's state says."""
    shoe, latest = play.shoe, play.round
    if shoe and shoe.burning:
        shoe.burn(face, moment)
        if doubled or moment.earliest < shoe.began:
            text = Alarm.BURN_MISCOUNTED(shoe=shoe.number)
            raise_alert_once(
                play.context, id_for("burn", shoe.id), AlertKind.SHORT_BURN, text, shoe.table
            )
        return
    if doubled and shoe and not shoe.counts and not (latest and latest.deal.has_cards):
        play.set_aside(Heard.BURN_TWICE(), moment)
        return
    round_, finished = play.in_play, latest
    if round_ and round_.opened_by and moment.steady < round_.began and round_.number > 1:
        finished, round_ = play.round_numbered(round_.number - 1), None  # before "next round"
    if round_ is None and finished and play.table.dealer.at(moment.steady):
        if len(finished.deal.extras) >= MAX_WAITING_CARDS:
            play.overflow(finished, moment)
            return
        finished.draw_extra(face, shoe_decides=False, moment=moment)
        if doubled:
            finished.note_doubled(face, moment)
        return
    round_ = play.in_play or play.open_round(moment, after_gap=play.has_gap_since(play.round))
    if doubled and round_.book.stakes:
        text = Hold.DOUBLED_RECORD()
        round_.hold(Doubt.DOUBLED_RECORD, text, moment)
    play.deal(round_, face, Origin.READER, moment)
    if doubled and not round_.deal.overflowed:
        round_.note_doubled(face, moment)


def _is_before_shoe(play: Play, reading: Reading, moment: Moment) -> bool:
    """The dealer has changed the shoe since this card left it."""
    shoe = play.shoe
    is_card = isinstance(reading, readings.Passed | placed_cards.PlacedReading)
    return bool(is_card and shoe and shoe.start_recorded and moment.steady < shoe.began)


def _without_frame(moment: Moment) -> Moment:
    source = moment.source
    return moment._replace(source={**source, "frame": ""}) if source else moment


def _described(reading: Reading) -> str:
    match reading:
        case readings.ShoeResult():
            return Heard.RESULT(said=asdict(reading))
        case readings.Gap(cause):
            return cause
        case readings.CutCard():
            return Heard.CUT_CARD()
        case readings.Restarted():
            return Cause.RESTARTED()
    face: Card | None = getattr(reading, "face", None)
    return Heard.CARD(card=face.code) if face else Heard.FACELESS_CARD()
