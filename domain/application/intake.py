"""Readings from a table's shoe. None is refused; each is judged by the time of its arrival."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from domain.application import placed_cards
from domain.application.alerts import is_open, sound, sound_once
from domain.application.casino import Casino
from domain.application.play import Play
from domain.errors import WrongMoment
from domain.game.cards import Card
from domain.model import readings
from domain.model.alert import AlertKind
from domain.model.base import Moment, id_for
from domain.model.deal import MAX_WAITING_CARDS, Origin
from domain.model.doubts import Doubt, result_text
from domain.model.readings import Reading
from domain.model.table import Table
from domain.store.feeds import Cursor, Pulse
from domain.views.directory import named


class Arrival(NamedTuple):
    reading: Reading
    at: datetime
    frame: bytes
    journal_position: int


class Delivery(NamedTuple):
    """What one table's journal holds between two cursors."""

    table: str
    arrivals: Sequence[Arrival]
    gives_places: bool
    start: Cursor
    end: Cursor


def take_readings(casino: Casino, deliveries: Sequence[Delivery]) -> None:
    """Store each table's readings together with its new cursor, exactly once and in one commit."""
    with casino.unchecked() as work:
        stored = work.tx.feeds.cursors([delivery.table for delivery in deliveries])
        for table, arrivals, gives_places, start, end in deliveries:
            if stored[table].position != start.position:
                raise WrongMoment(f"These readings of {table} have been stored already.")
            play = Play(work, named(work.tx, Table, table))
            for arrival in arrivals:
                source = work.source(arrival.frame, arrival.journal_position)
                _take(play, arrival.reading, gives_places, Moment(arrival.at, None, source))
            work.tx.feeds.move(table, end)
            work.tx.accept_changes()


def vouch(casino: Casino, pulses: Mapping[str, Pulse]) -> None:
    """The floor says, for each of its tables, up to when it has stored everything."""
    with casino.store.write() as tx:
        tx.feeds.vouch(pulses)


def _take(play: Play, reading: Reading, gives_places: bool, moment: Moment) -> None:
    match reading:
        case readings.Standby():
            pass  # it says nothing about the game, and the journal keeps it
        case readings.LinkUp():
            _link_changed(play, None, moment)
        case readings.LinkDown(cause):
            _link_changed(play, cause, moment)
        case readings.Noise(count):
            # Without its bytes: a damaged copy of a frame could show a concealed face.
            play.note(f"Noise on the line: {count} bytes.", _without_frame(moment))
        case readings.Notice(text):
            if play.in_play:
                play.in_play.note(text, moment)
            else:
                play.note(text, moment)
        case _ if play.table.manual_entry.at(moment.at):
            _during_manual_entry(play, reading, moment)
        case readings.Gap(cause):
            _gap(play, cause, _without_frame(moment), card_likely_lost=not gives_places)
        case readings.Restarted():
            _restarted(play, moment)
        case readings.CutCard():
            play.reach_cut_card(moment)
        case readings.Burned():
            _burned(play, reading, moment)
        case readings.Passed(face):
            _passed(play, face, moment)
        case _:
            placed_cards.take(play, reading, moment)


def _during_manual_entry(play: Play, reading: Reading, moment: Moment) -> None:
    """The reader's faces are not believed, but a card that it saw still ends the betting."""
    round_ = play.in_play
    is_draw = isinstance(reading, readings.Passed | readings.Drawn | readings.ExtraUsed)
    play.set_aside(f"Not counted during manual entry: {_described(reading)}.", moment)
    if is_draw and round_ and moment.at >= round_.created_on:
        play.close_betting(round_, moment)
        round_.note_card_out(moment)
        play.conclude(round_, moment)


def _link_changed(play: Play, problem: str | None, moment: Moment) -> None:
    table, was_up = play.table, play.table.link_up
    table.set_link(problem, moment)
    if problem and not is_open(play.work, AlertKind.LINK_DOWN, table.name):
        text = f"The link to the shoe is down: {problem}."
        sound(play.work, AlertKind.LINK_DOWN, text, table.name, moment=moment)
    if play.shoe and not table.manual_entry.at(moment.at) and (was_up or problem is None):
        _gap(play, f"the link dropped ({problem})" if problem else "the link was down", moment)


def _gap(play: Play, cause: str, moment: Moment, card_likely_lost: bool = False) -> None:
    round_ = play.unfinished
    shoe = play.current_shoe(moment)
    unattended = play.table.dealer.at(moment.at) is None
    if card_likely_lost and round_ is None and unattended and not shoe.burning:
        round_ = play.open_round(moment)
    play.current_shoe(moment).notice_gap(cause, moment)
    if shoe.burning and (card_likely_lost or shoe.burned):
        text = f"A card of shoe {shoe.number}'s burn may have been missed: {cause}."
        sound_once(play.work, id_for("burn", shoe.id), AlertKind.SHORT_BURN, text, shoe.table)
    if round_:
        round_.notice_gap(cause, moment)
        if card_likely_lost:
            round_.hold(Doubt.GAP, f"A card may have been missed: {cause}.", moment)
        play.conclude(round_, moment)


def _restarted(play: Play, moment: Moment) -> None:
    round_ = play.in_play
    if round_ and round_.deal.has_cards:
        round_.cut_short("the shoe restarted", moment)
        play.conclude(round_, moment)
    elif round_:
        _gap(play, "the shoe restarted", moment)
    else:
        play.note("The shoe started its communication.", moment)


def _burned(play: Play, reading: readings.Burned, moment: Moment) -> None:
    shoe = play.shoe
    dealt_from = play.round is not None and play.round.deal.has_cards
    announced = shoe and shoe.start_recorded and not shoe.spent.total() and not dealt_from
    if reading.opens_shoe and not announced:
        play.start_shoe(moment, recorded=True)
    play.current_shoe(moment).burn(reading.face, moment, reading.remaining)


def _passed(play: Play, face: Card | None, moment: Moment) -> None:
    """A card-only reader cannot say what a card is for. The table's state says."""
    shoe, latest = play.shoe, play.round
    if shoe and shoe.start_recorded and moment.at < shoe.created_on:
        play.set_aside(f"{face or 'A card'} came just before the new shoe.", moment)
        return
    if shoe and shoe.burning:
        shoe.burn(face, moment)
        return
    round_, finished = play.in_play, latest
    if round_ and round_.opened_by and moment.at < round_.created_on and round_.number > 1:
        finished, round_ = play.round_numbered(round_.number - 1), None  # before "next round"
    if round_ is None and finished and play.table.dealer.at(moment.at):
        if len(finished.deal.extras) >= MAX_WAITING_CARDS:
            play.set_aside(f"{face or 'A card'} came after too many extra cards.", moment)
            return
        finished.draw_extra(face, shoe_decides=False, moment=moment)
        play.conclude(finished, moment)
        return
    round_ = play.in_play or play.open_round(moment, after_gap=play.has_gap_since(play.round))
    play.deal(round_, face, Origin.READER, moment)
    play.conclude(round_, moment)


def _without_frame(moment: Moment) -> Moment:
    source = moment.source
    return moment._replace(source={**source, "frame": ""}) if source else moment


def _described(reading: Reading) -> str:
    if isinstance(reading, readings.ShoeResult):
        return f"the shoe says {result_text(reading)}"
    if isinstance(reading, readings.Gap):
        return reading.cause
    if isinstance(reading, readings.CutCard):
        return "the cut card"
    if isinstance(reading, readings.Restarted):
        return "the shoe restarted"
    return f"the shoe read {getattr(reading, 'face', None) or 'a card without its face'}"
