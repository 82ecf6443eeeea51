"""A second look at a round's events: were the cards legal, and was each bet paid right, once?

Replay only assigns what events say. This works the result out again from the cards, the stakes
and the rules that the round recorded when it opened.
"""

from collections.abc import Iterator

from domain.game.drawing import Layout, fault
from domain.game.outcome import Outcome
from domain.game.paytable import Payout
from domain.model import round_events as events
from domain.model.aftermath import marks_after
from domain.model.base import Event
from domain.model.book import Change, Spot, listed_marks, spot_of
from domain.model.doubts import doubts_at_result
from domain.model.round_state import RoundState, Status
from domain.model.verdict import payouts_for


class Referee:
    """For one round. It is shown each event, with the round as it stood before that event."""

    def __init__(self) -> None:
        self._paid: list[events.Paid] | None = None  # the settlement that stands
        self._paid_on: Layout = {}
        self._ruled = False

    def objections(self, round_: RoundState, event: Event) -> Iterator[str]:
        match event:
            case events.BetsChanged():
                if not round_.takes_bets:
                    yield "Bets were changed after betting had closed."
                yield from _about_changes(round_, event.changes)
            case events.Ruled():
                yield from self._about_ruling(round_, event)
                self._ruled = True
            case events.Settled():
                yield from self._about_closing(round_)
                yield from self._about_settlement(round_, event)
                self._paid, self._paid_on = event.bets, dict(round_.deal.layout)
            case events.SettlementReversed():
                if self._paid is None or _in_order(event.bets) != _in_order(self._paid):
                    yield "The reversal does not take back exactly what was paid."
                self._paid = None
            case events.Voided():
                yield from self._about_closing(round_)
                if event.returned != (staked := sum(round_.book.stakes.values())):
                    shown = round_.currency.shown
                    yield f"The void returned {shown(event.returned)} of {shown(staked)} staked."

    def objections_after(self, round_: RoundState) -> Iterator[str]:
        if self._paid is not None and round_.deal.layout != self._paid_on:
            yield "The cards were changed under a settlement that still stands."

    def last_objections(self, round_: RoundState) -> Iterator[str]:
        resolved = self._paid is not None or round_.status is Status.VOID
        if round_.closed_at and not (resolved and round_.is_closed):
            yield "The round was reopened, and its bets were left unresolved."

    def _about_closing(self, round_: RoundState) -> Iterator[str]:
        if self._paid is not None or round_.is_closed:
            yield "The bets were resolved a second time, with no reversal and ruling between."
        elif round_.status is Status.HELD:
            yield "The round was held, and was closed with no ruling."

    def _about_ruling(self, round_: RoundState, event: events.Ruled) -> Iterator[str]:
        if self._paid is not None or round_.status is Status.VOID:
            yield "A ruling reopened bets that stood resolved."
        if event.by is None or event.by in round_.involved:
            yield f"The ruling had no approver from outside the round ({event.by})."
        if (round_.may_have_stakes or event.changes) and event.asked_by in (None, event.by):
            yield "A ruling on money was made by one person."
        yield from _about_changes(round_, event.changes)

    def _about_settlement(self, round_: RoundState, event: events.Settled) -> Iterator[str]:
        layout, said = round_.deal.layout, round_.deal.shoe_result
        if problem := fault(layout):
            yield f"The round was settled on a bad hand. {problem}"
            return
        outcome = Outcome.of(layout)
        due = outcome.winner, outcome.player.total, outcome.banker.total
        if (event.winner, event.player_total, event.banker_total) != due:
            yield f"The result is not that of the cards, which is “{outcome}”."
        if said and not self._ruled:
            yield from (text for _, text in doubts_at_result(layout, said))
        yield from _about_payouts(round_, event.bets)
        payouts = payouts_for(round_, layout, round_.book.stakes)
        if event.marks not in (None, listed_marks(marks_after(round_, payouts))):
            yield "The commission left owing is not what the rules give."


def _about_payouts(round_: RoundState, paid: list[events.Paid]) -> Iterator[str]:
    stakes, shown = round_.book.stakes, round_.currency.shown
    unpaid = payouts_for(round_, round_.deal.layout, stakes)
    for bet in paid:
        spot = _spot(bet)
        due = unpaid.pop(spot, None)
        if due is None:
            yield f"{_named(spot)} was {'resolved twice' if spot in stakes else 'never placed'}."
        elif bet["stake"] != stakes[spot]:
            yield f"{_named(spot)} was {shown(stakes[spot])}, but settled as {shown(bet['stake'])}."
        elif bet["net"] != due.net:
            yield f"{_named(spot)} netted {shown(bet['net'])}; the rules give {shown(due.net)}."
        elif Payout(bet["line"], bet["net"], bet["commission"]) != due:
            yield f"{_named(spot)} is due line {due.line}, commission {shown(due.commission)}."
    for spot in unpaid:
        yield f"{_named(spot)} was never resolved."


def _about_changes(round_: RoundState, changes: list[Change]) -> Iterator[str]:
    for change in changes:
        spot = spot_of(change)
        if change["before"] != round_.book.stakes.get(spot, 0) or change["after"] < 0:
            yield f"{_named(spot)} was changed from or to a stake that cannot have been there."


def _in_order(bets: list[events.Paid]) -> list[events.Paid]:
    return sorted(bets, key=_spot)


def _spot(bet: events.Paid) -> Spot:
    return Spot(bet["seat"], bet["kind"], bet["slot"])


def _named(spot: Spot) -> str:
    slot = f", slot {spot.slot}" if spot.slot != 1 else ""
    return f"The {spot.kind} bet of seat {spot.seat}{slot}"
