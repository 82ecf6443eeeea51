"""Readings that are stored only after people have decided their hand without them.

A floor can be far behind: it may have lost the database, or have stalled with bytes unread. The pit
keys in the hand meanwhile. Its cards then belong to that round, and are checked against what was
keyed, but are not dealt a second time.
"""

from collections.abc import Iterator

from domain.application.alerts.raising import raise_alert, raise_alert_once
from domain.application.readings import placed_cards
from domain.application.rounds.play import Play
from domain.game.cards import Card, code_of
from domain.game.drawing import Place, next_place
from domain.model import readings
from domain.model.alert import AlertKind
from domain.model.base import Moment, id_for
from domain.model.book import timed_bets
from domain.model.deal import MAX_WAITING_CARDS, Origin
from domain.model.doubts import Doubt
from domain.model.reader_wordings import Cause, Heard
from domain.model.readings import Reading
from domain.model.round import Round
from domain.model.round_state import Status
from domain.model.wordings import Alarm, Hold


def take(play: Play, reading: Reading, is_doubled: bool, moment: Moment) -> bool:
    """Returns whether the reading was such a round's. If not, it is to be taken as usual."""
    rounds = list(_overtaken_rounds(play, moment))[::-1]
    if not rounds:
        return False
    match reading:
        case readings.Passed(face) if is_doubled and not (
            play.in_play or _is_awaited(rounds, face)
        ):
            play.set_aside(Heard.KEYED_TWICE(), moment)
            return True
        case readings.Passed(face):
            _hold_later_round(play, rounds, moment)
            return _passed(play, rounds, face, moment)
        case readings.Drawn(place, face) | readings.ExtraUsed(place, face):
            _hold_later_round(play, rounds, moment)
            return any(_drawn(play, round_, place, face, moment) for round_ in rounds)
        case readings.Face(place, face):
            return _face(play, rounds[0], place, face, moment)
        case readings.ShoeResult() if _is_before_decision(rounds[0], moment) or len(rounds) > 1:
            placed_cards.take_result(play, rounds[0], reading, moment)
            return True
    return False


def _is_awaited(rounds: list[Round], face: Card | None) -> bool:
    """Two equal cards that waited unread together look like one record sent twice."""
    return any(face in r.deal.unheard.values() or r.status is Status.VOID for r in rounds)


def _hold_later_round(play: Play, rounds: list[Round], moment: Moment) -> None:
    """A card that waited unread may be the decided hand's, or the one that is open now."""
    later = play.unfinished
    if later is None or later in rounds or _is_before_decision(rounds[-1], moment):
        return
    if any(round_.deal.unheard or round_.status is Status.VOID for round_ in rounds):
        cause = Cause.WAITED_UNREAD()
        play.notice_gap(cause, moment._replace(source=None), card_likely_lost=True)


def _overtaken_rounds(play: Play, moment: Moment) -> Iterator[Round]:
    """Newest first, back to the last one that the reader was heard in."""
    for round_ in play.rounds_backwards():
        deal = round_.deal
        if deal.overtaken_until and deal.overtaken_until > moment.earliest:
            if deal.shoe_result is None:
                yield round_
        elif round_.began <= moment.earliest:
            return
        if (
            deal.shoe_result
            or deal.queue
            or {*deal.origins.values()} & {Origin.SHOE, Origin.READER}
        ):
            return


def _is_before_decision(round_: Round, moment: Moment) -> bool:
    """For certain. A reading that waited unread may have come before it, or after."""
    decided = round_.deal.overtaken_until
    return decided is not None and moment.steady < decided


def _is_its_card(play: Play, round_: Round, moment: Moment) -> bool:
    """If the dealer has not gone on from an unfinished void hand, there is no other."""
    is_unfinished = round_.status is Status.VOID and next_place(round_.deal.layout) is not None
    return _is_before_decision(round_, moment) or (is_unfinished and round_ is play.round)


def _passed(play: Play, rounds: list[Round], face: Card | None, moment: Moment) -> bool:
    certain = [r for r in rounds if r.began <= moment.steady and _is_its_card(play, r, moment)]
    if waiting := next((round_ for round_ in rounds if round_.deal.unheard), None):
        unheard = waiting.deal.unheard
        alike = [place for place, keyed in unheard.items() if face in (keyed, None)]
        if alike or waiting in certain:
            _compare(play, waiting, next(iter(alike or unheard)), face, moment)
            return True
    if not certain:
        return False
    round_ = certain[-1]
    if not round_.is_closed:
        round_.hold(Doubt.GAP, Hold.UNKNOWN_CARD(), moment)
        return False
    if round_.status is Status.VOID and next_place(round_.deal.layout):
        round_.deal_card(face, Origin.READER, moment)
    elif len(round_.deal.extras) < MAX_WAITING_CARDS:
        round_.draw_extra(face, shoe_decides=False, moment=moment)
    else:
        play.overflow(round_, moment)
    return True


def _drawn(play: Play, round_: Round, place: Place, face: Card | None, moment: Moment) -> bool:
    deal, is_certain = round_.deal, _is_its_card(play, round_, moment)
    if place in deal.unheard and (is_certain or face in (None, deal.unheard[place])):
        _compare(play, round_, place, face, moment)
        return True
    if place in deal.layout or not is_certain:
        return False
    if round_.status is Status.SETTLED:
        _compare(play, round_, place, face, moment)
        return True
    round_.hold(Doubt.GAP, Hold.UNKNOWN_CARD(), moment)
    round_.draw_card(place, face, moment)
    return True


def _face(play: Play, round_: Round, place: Place, face: Card | None, moment: Moment) -> bool:
    if round_.deal.layout.get(place) or round_.status is Status.SETTLED:
        _compare(play, round_, place, face, moment)
    elif place in round_.deal.layout:
        round_.read_face(place, face, moment)
    else:
        return False
    return True


def _compare(play: Play, round_: Round, place: Place, face: Card | None, moment: Moment) -> None:
    """A round that is paid stays as it is, and the pit is told of whatever speaks against it."""
    about, keyed = (round_.table, round_.id, moment), round_.deal.layout.get(place)
    round_.read_keyed_card(place, face, moment)
    late = round_.find_late_bets(moment)
    if late and round_.status is Status.SETTLED:
        bets = timed_bets(round_.book.numbered(late).values(), round_.currency, round_.rules)
        text = Alarm.LATE_BET(round=round_.number, bets=bets)
        raise_alert(play.context, AlertKind.LATE_BET, text, *about)
    if keyed is None or face not in (None, keyed):
        round_.hold(Doubt.FACE_CHANGED, Hold.KEYED_OTHERWISE(), moment)
        if round_.status is Status.SETTLED:
            what = Alarm.KEYED_OTHERWISE(card=code_of(face), place=place, keyed=code_of(keyed))
            text = Alarm.SETTLED(round=round_.number, what=what)
            identity = id_for("keyed otherwise", round_.id)
            raise_alert_once(play.context, identity, AlertKind.RESULT_DIFFERS, text, *about[:2])
