"""A pit with surveillance, and patrons who cheat in a few words."""

from contextlib import suppress
from itertools import cycle, product

from domain.application import patrons, staff
from domain.application.access import Actor
from domain.application.alerts.queries import still_open
from domain.application.protection import queries
from domain.application.protection.analyst import Analyst
from domain.errors import LateBet
from domain.model.alert import AlertKind
from domain.model.book import Chair, Spot
from domain.model.staff import Role
from domain.views.alerts import EVERY_ALERT
from tests.pit import DEALER, SUPERVISOR

EYE = Actor("eye", Role.SURVEILLANCE)


def player_naturals():
    """Hands that Player wins, each from a first card that favours Player."""
    players = cycle(product("SHDC", ("62", "7A", "8K", "9Q")))
    bankers = cycle(product("SHDC", ("J3", "T4", "5J")))
    for (suit, player), (other, banker) in zip(players, bankers, strict=True):
        yield f"{player[0]}{suit} {banker[0]}{other} {player[1]}{suit} {banker[1]}{other}"


class Watch:
    def __init__(self, pit):
        self.pit = pit
        self.analyst = Analyst(pit.casino)
        staff.add_user(pit.casino, Actor.system(), EYE.name, EYE.role, password=None)
        self._hands = player_naturals()

    def seat(self, seat, number="", name=""):
        return patrons.seat(self.pit.casino, DEALER, self.pit.table, Chair(str(seat)), number, name)

    def leave(self, seat):
        patrons.leave(self.pit.casino, DEALER, self.pit.table, Chair(str(seat)))

    def play(self, rounds, *bets):
        return [self.pit.play(next(self._hands), *bets).id for _ in range(rounds)]

    def know_the_first_card(self, rounds=12, seat=1):
        return self.play(rounds, (seat, "player", 100))

    def bet_late(self, kind, seat=2):
        (round_id,) = self.play(1)
        with suppress(LateBet):
            self.pit.bet(seat, kind, 100, round_id=round_id)
        return round_id

    def correct(self, before, after, seat=3, approver=SUPERVISOR):
        """A winning bet's stake."""
        (round_id,) = self.play(1, (seat, "player", before))
        stakes = {Spot(str(seat), "player"): 100 * after}
        self.pit.rule("correct_bets", round_id=round_id, approver=approver, stakes=stakes)
        return round_id

    def findings(self, kind=None, reader=EYE):
        self.analyst.catch_up()
        listed = queries.findings(self.pit.casino, reader).findings
        return [each.finding for each in listed if kind in (None, each.finding.kind)]

    def alerts(self, reader=EYE):
        self.analyst.catch_up()
        listed = still_open(self.pit.casino, reader, EVERY_ALERT, None, 200)
        return [alert for alert in listed if alert.kind is AlertKind.FINDING]
