"""Readings from a shoe that names each card's place and gives its own result.

The hard part is telling which hand a reading belongs to when frames were lost, or when a
supervisor closed a round before the shoe had finished with it.
"""

from dataclasses import asdict

from domain.application.alerts.raising import raise_alert
from domain.application.rounds.play import Play
from domain.game.cards import Card, code_of
from domain.game.drawing import PLACES, Place
from domain.model import readings
from domain.model.alert import AlertKind
from domain.model.base import Moment
from domain.model.deal import MAX_WAITING_CARDS, Fate, Origin
from domain.model.doubts import Doubt, doubts_at_result
from domain.model.reader_wordings import Cause, Heard
from domain.model.round import Round
from domain.model.round_state import Flag, Status
from domain.model.wordings import Alarm, Hold

PlacedReading = (
    readings.Drawn
    | readings.Face
    | readings.ShoeResult
    | readings.ExtraDrawn
    | readings.ExtraWithdrawn
    | readings.ExtraUsed
)


def take(play: Play, reading: PlacedReading, moment: Moment) -> None:
    match reading:
        case readings.Drawn(place, face):
            _drawn(play, place, face, False, moment)
        case readings.ExtraUsed(place, face):
            _drawn(play, place, face, True, moment)
        case readings.Face(place, face):
            _face(play, place, face, moment)
        case readings.ShoeResult():
            _result(play, reading, moment)
        case readings.ExtraDrawn(face):
            _extra_drawn(play, face, moment)
        case readings.ExtraWithdrawn(face):
            _extra_withdrawn(play, face, moment)


def _drawn(play: Play, place: Place, face: Card | None, was_extra: bool, moment: Moment) -> None:
    round_ = _hand_at_the_shoe(play)
    if round_ and _begins_another_hand(round_, place):
        play.leave_behind(round_, Cause.ANOTHER_HAND(), moment)
        round_ = None
    round_ = round_ or play.open_round(moment, after_gap=place is not Place.P1)
    if _is_covered(round_, place, face, moment):
        return
    conflict = None
    if not round_.deal.has_cards:
        carried_face, conflict = _settle_extras(play, round_, was_extra, moment)
        face = face or carried_face
    round_.draw_card(place, face, moment)
    if conflict:
        round_.hold(Doubt.EXTRA_CARD_CONFLICT, conflict, moment)


def _face(play: Play, place: Place, face: Card | None, moment: Moment) -> None:
    round_ = _hand_at_the_shoe(play)
    if round_ and Flag.GAP in round_.flags and not round_.is_closed:
        known = round_.deal.layout.get(place)
        if known and known != face and round_.deal.origins[place] is Origin.SHOE:
            play.leave_behind(round_, Cause.OTHER_FACES(), moment)
            round_ = None
    round_ = round_ or play.open_round(moment, after_gap=True)
    if not _is_covered(round_, place, face, moment):
        if place is Place.P1 and place not in round_.deal.layout and face:
            play.resolve_earlier_extras(round_, face, moment)
        round_.read_face(place, face, moment)


def _result(play: Play, result: readings.ShoeResult, moment: Moment) -> None:
    round_ = _hand_at_the_shoe(play)
    if round_ is None or (round_.is_blank and round_.status is Status.OPEN):
        play.current_shoe(moment).notice_gap(Cause.RESULT_UNDEALT(), moment)
        play.note(Heard.RESULT_UNDEALT(said=asdict(result)), moment)
        return
    take_result(play, round_, result, moment)


def take_result(play: Play, round_: Round, result: readings.ShoeResult, moment: Moment) -> None:
    round_.read_result(result, moment)
    if round_.status is Status.SETTLED and result.winner:
        for _doubt, what in doubts_at_result(round_.deal.layout, result):
            text = Alarm.SETTLED(round=round_.number, what=what)
            raise_alert(
                play.context, AlertKind.RESULT_DIFFERS, text, round_.table, round_.id, moment
            )


def _hand_at_the_shoe(play: Play) -> Round | None:
    """The round whose hand the shoe may still be dealing, even if a ruling has closed it."""
    round_ = play.round
    if round_ is None or round_.deal.ended:
        return None
    if round_.closed_at is None or Flag.MANUAL_CARD in round_.flags:
        return round_
    return round_ if round_.deal.has_cards and not play.has_gap_since(round_) else None


def _begins_another_hand(round_: Round, place: Place) -> bool:
    layout = round_.deal.layout
    if round_.is_closed:
        return place is Place.P1 or round_.deal.origins.get(place) is Origin.SHOE
    passed_over = any(later in layout for later in PLACES[PLACES.index(place) + 1 :])
    return place in layout or (passed_over and Flag.GAP in round_.flags)


def _is_covered(round_: Round, place: Place, face: Card | None, moment: Moment) -> bool:
    """A settled hand is not changed by the shoe catching up, and no card counts twice."""
    if round_.status is Status.SETTLED:
        heard = Heard.AFTER_RESULT if face else Heard.BLANK_AFTER_RESULT
        round_.note(heard(place=place, card=code_of(face)), moment)
    return round_.status is Status.SETTLED


def _extra_drawn(play: Play, face: Card | None, moment: Moment) -> None:
    round_ = play.round or play.open_round(moment)
    if len(round_.deal.extras) >= MAX_WAITING_CARDS:
        play.overflow(round_, moment)
        return
    round_.draw_extra(face, shoe_decides=True, moment=moment)


def _extra_withdrawn(play: Play, face: Card | None, moment: Moment) -> None:
    if not play.waiting_extras():  # the frame of its draw was lost
        _extra_drawn(play, None, moment._replace(source=None))
    for round_, index in play.waiting_extras()[-1:]:
        round_.burn_extra(index, moment, face)


def _settle_extras(
    play: Play, round_: Round, used: bool, moment: Moment
) -> tuple[Card | None, str | None]:
    """A hand begins, so the shoe has shown each extra card's fate.

    Returns the carried card's face, if known, and any conflict with a ruling or the house's rule.
    """
    derived, face, conflict = moment._replace(source=None), None, None
    waiting = play.waiting_extras()
    if used and waiting:
        earlier, index = waiting.pop()
        extra = earlier.deal.extras[index]
        earlier.carry_extra(index, round_.id, derived)
        face = extra.face
        if extra.ruled is Fate.BURNED or (not extra.ruled and earlier.rules.extra_card == "burn"):
            conflict = Hold.EXTRA_DEALT()
    for earlier, index in waiting:
        earlier.burn_extra(index, derived)
    for earlier in play.since_last_hand():
        if any(e.ruled is Fate.CARRIED and e.fate is Fate.BURNED for e in earlier.deal.extras):
            conflict = Hold.EXTRA_LEFT_OUT()
    return face, conflict
