"""A `Round` with no database, worked in a few words. Amounts are cents."""

from datetime import UTC, date, datetime, timedelta
from itertools import count

from domain.game.money import Currency
from domain.game.rules_file import parse_rules, rules_text
from domain.model.base import Moment
from domain.model.book import Spot
from domain.model.deal import Origin
from domain.model.round import Round
from tests.pit import faces

_keys = count()


def at(seconds, by=None, blind_since=None):
    start = datetime(2026, 3, 1, 21, tzinfo=UTC)
    blind = None if blind_since is None else start + timedelta(seconds=blind_since)
    return Moment(start + timedelta(seconds=seconds), by, blind_since=blind)


def opened(*bets, rules='name = "house"'):
    """Each bet is (seat, kind, stake). The first is placed at second 1, the next at 2."""
    terms = rules_text(parse_rules(rules)), Currency("USD", 2)
    round_ = Round.open("T1", 1, 1, date(2026, 3, 1), *terms, "dealer", [], [], at(0, "dealer"))
    for second, (seat, kind, stake) in enumerate(bets, 1):
        bet(round_, seat, kind, stake, second)
    return round_


def bet(round_, seat, kind, stake, second=9, **more):
    wanted = {Spot(str(seat), kind): stake}
    round_.bet(wanted, f"key-{next(_keys)}", "a bet", at(second, "dealer"), **more)


def deal(round_, cards, moment=None):
    """As a card-only reader gives them, with the round judged after each."""
    moment = moment or at(10)
    for face in faces(cards):
        round_.deal_card(face, Origin.READER, moment)
        round_.review(None, moment)
    return round_


def rule(round_, ruling, asked_by="dealer", by="supervisor"):
    return round_.rule(ruling, asked_by, None, at(60, by))


def nets(payouts):
    return {(spot.seat, spot.kind): payout.net for spot, payout in payouts.items()}
