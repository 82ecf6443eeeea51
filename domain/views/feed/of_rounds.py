"""The messages that one event of a round makes."""

from collections.abc import Iterator

from domain.game.drawing import PLACES, Place
from domain.model import round_events as events
from domain.model.base import Event
from domain.model.book import Spot, spot_of
from domain.model.round_state import RoundState
from domain.model.terminal import terminal_of
from domain.views.feed import messages
from domain.views.feed.messages import Body, CardSeen, Kind
from domain.views.rounds.record import spots_in_order


def cards_seen(round_: RoundState) -> dict[Place, CardSeen]:
    """From `visible`, as every screen's are, so that no message tells more than a screen."""
    visible, concealing, turned = round_.visible, round_.is_concealed, round_.deal.turned
    return {
        place: CardSeen(place, visible[place], concealing and place not in turned)
        for place in PLACES
        if place in visible
    }


def news_of(
    event: Event, round_: RoundState, seen_before: dict[Place, CardSeen]
) -> Iterator[tuple[Kind, Body]]:
    """`round_` stands just after the event."""
    if not isinstance(event, events.Ruled):  # which tells the whole hand anew
        for place, card in cards_seen(round_).items():
            if card != seen_before.get(place):
                yield Kind.CARD, card
    match event:
        case events.Opened():
            facts = event.dealer, event.currency, round_.keyed, round_.rules.bets
            yield Kind.ROUND, messages.Opening(*facts, round_.betting_closes_at)
        case events.BettingClosed():
            yield Kind.BETTING_CLOSED, messages.Bare()
        case events.BettingReopened():
            yield Kind.BETTING_REOPENED, messages.Reopening(round_.betting_closes_at)
        case events.Held():
            yield Kind.HELD, messages.Hold(event.doubt, event.text)
        case events.Ruled():
            cards = dict(round_.visible)
            yield Kind.RULED, messages.Ruling(event.action, cards, event.by, event.reason)
        case events.Settled() | events.Voided():
            first = Kind.RESULT if isinstance(event, events.Settled) else Kind.VOID
            ending = messages.Ending(round_.status, dict(round_.visible), round_.outcome)
            yield Kind.CORRECTED if round_.reversals else first, ending
            yield Kind.SETTLEMENT, _settlement(round_)


def _settlement(round_: RoundState) -> messages.Settlement:
    """A bet that a ruling took away is listed with no stake, so that its wallet is put right."""
    entered_by: dict[Spot, set[str]] = {}
    for entry in round_.book.entries.values():
        for change in entry.changes:
            entered_by.setdefault(spot_of(change), set()).add(entry.by or "")
    struck = [
        spot_of(c) for e in round_.book.numbered(round_.book.struck).values() for c in e.changes
    ]
    before = round_.reversals[-1].nets if round_.reversals else {}

    def settled(spot: Spot) -> messages.SettledBet:
        payout = round_.payouts.get(spot)
        net, user = payout.net if payout else 0, round_.terminals.get(spot.seat)
        return messages.SettledBet(
            seat=spot.seat,
            slot=spot.slot,
            kind=spot.kind,
            stake=round_.book.stakes.get(spot, 0),
            net=net,
            commission=payout.commission if payout else 0,
            change=net - before.get(spot, 0),
            patron=round_.patrons.get(spot.chair),
            entered_by=frozenset([user.device] if user else entered_by.get(spot, ())),
            terminal=terminal_of(spot.seat),
            reference=user.reference if user else None,
        )

    bets = [settled(spot) for spot in dict.fromkeys([*spots_in_order(round_), *before, *struck])]
    win = -sum(bet.net for bet in bets) if round_.keyed else None
    return messages.Settlement(round_.status, round_.currency.code, bets, win)
