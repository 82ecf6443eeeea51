"""A round as a screen shows it. Amounts are minor units."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from domain.game.cards import Card
from domain.game.drawing import PLACES, PLACES_OF, Place, Side, decisions
from domain.game.money import Currency
from domain.game.outcome import Outcome
from domain.game.paytable import working
from domain.game.rules import Rules
from domain.language import _
from domain.model.book import Chair, Change, Spot, in_words, on_the_felt
from domain.model.deal import Fate, Origin
from domain.model.debt import Debt
from domain.model.rolling import rolling_lost
from domain.model.round_state import Declined, Flag, Remark, RoundState, Status, nets_of
from domain.model.ruling import Action, Ruling
from domain.model.terminal import terminal_of
from domain.model.verdict import fitting_actions
from domain.views.rounds.record import known_total, net_of, spots_in_order


class CardView(NamedTuple):
    face: Card | None  # None while it is unread or concealed
    concealed: bool = False
    keyed: bool = False


@dataclass(frozen=True, slots=True)
class ExtraView:
    face: Card | None  # only once it is burned
    ruled: Fate | None
    fate: Fate | None


class BetView(NamedTuple):
    seat: str
    slot: int
    patron: str | None
    kind: str
    label: str
    stake: int
    net: int | None  # None until the round closes
    commission: int
    working: str | None
    entered_by: tuple[str, ...] = ()  # those who entered it, other than the round's dealers
    rolling: bool = False


class TerminalBet(NamedTuple):
    terminal: int
    reference: str
    patron: str | None
    kind: str
    stake: int
    net: int | None


class TerminalTotals(NamedTuple):
    bets: int
    staked: int
    net: int | None  # the patrons'


class BetInDoubt(NamedTuple):
    """A change to the bets that may have come after the first card."""

    number: int
    at: datetime
    by: str | None
    changes: list[Change]
    text: str


class SeatMoney(NamedTuple):
    """The chips that move for one patron when a round settles."""

    seat: str
    slot: int
    take: int
    pay: int  # what to hand over: after commission, unless that is marked
    commission: int
    bets: list[BetView]

    @property
    def rolling(self) -> bool:
        """If so, `take` is in rolling chips. `pay` is always in cash chips."""
        return self.bets[0].rolling


@dataclass(frozen=True, slots=True)
class Adjustment:
    """One patron's net before and after a ruling."""

    seat: str
    slot: int
    before: int
    after: int
    marked: int = 0  # commission that the ruling leaves owing, and so does not take from the chips
    rolling: int = 0  # the part of `due` that is in rolling chips

    @property
    def due(self) -> int:
        """In chips. Positive: pay the patron. Negative: collect."""
        return self.after - self.before + self.marked


class RoundView(NamedTuple):
    id: str
    table: str
    shoe: int
    number: int
    status: Status
    opened_at: datetime
    closed_at: datetime | None
    dealer: str | None
    rules: Rules
    currency: Currency
    takes_bets: bool
    cards: Mapping[Place, CardView]
    totals: Mapping[Side, int | None]
    decisions: list[str]
    outcome: Outcome | None
    unplaced: list[CardView]
    extras: list[ExtraView]
    flags: list[Flag]
    holds: list[str]
    bets: list[BetView]
    bets_in_doubt: list[BetInDoubt]
    seats: list[SeatMoney]  # empty until settled
    marks: Mapping[Chair, int]  # the commission that it left owing, whatever was corrected since
    adjustments: list[Adjustment]  # what the latest correction changed
    revision: int  # a ruling names the revision that its author saw
    actions: list[Action]  # the rulings that fit
    proposed_by: str | None
    proposal: Ruling | None
    involved: frozenset[str]  # who may not approve a ruling on it
    gaming_day: date
    notes: list[Remark]
    reviewed_by: str | None  # the latest
    reviews: list[Remark]
    declined: Declined | None
    debts: list[Debt]
    can_reopen_betting: bool
    struck_chips: Mapping[Spot, int]
    keyed: bool  # whether its table's bets are
    terminal_bets: list[TerminalBet]  # which are no part of `bets`, `seats` or `adjustments`
    betting_closes_at: datetime | None

    @property
    def terminals(self) -> TerminalTotals:
        bets = self.terminal_bets
        net = sum(bet.net or 0 for bet in bets) if self.closed_at else None
        return TerminalTotals(len(bets), sum(bet.stake for bet in bets), net)

    @property
    def staked(self) -> int:
        return sum(bet.stake for bet in self.bets)


def round_view(
    round_: RoundState,
    worked: bool = True,
    cards_as_in: RoundView | None = None,
    bets_as_in: RoundView | None = None,
) -> RoundView:
    """Wording how each payout was `worked` out takes half the time.

    An earlier view may be given for the cards, or for the bets, if those have not changed since.
    """
    deal = round_.deal
    if same := cards_as_in:
        cards, totals, decided = same.cards, same.totals, same.decisions
    else:
        cards, totals, decided = _cards(round_), _totals(round_), _distinct_decisions(round_)
    if same := bets_as_in:
        bets, terminal_bets = same.bets, same.terminal_bets
    else:
        spots = spots_in_order(round_)
        bets = [_bet(round_, spot, worked) for spot in spots if not terminal_of(spot.seat)]
        terminal_bets = [_terminal_bet(round_, spot) for spot in spots[len(bets) :]]
    shown_in_queue = deal.queue_turned if round_.is_concealed else len(deal.queue)
    return RoundView(
        id=str(round_.id),
        table=round_.table,
        shoe=round_.shoe,
        number=round_.number,
        status=round_.status,
        opened_at=round_.created_on,
        closed_at=round_.closed_at,
        dealer=round_.dealer,
        rules=round_.rules,
        currency=round_.currency,
        takes_bets=round_.takes_bets,
        cards=cards,
        totals=totals,
        decisions=decided,
        outcome=round_.outcome,
        unplaced=[
            CardView(face) if index < shown_in_queue else CardView(None, concealed=True)
            for index, face in enumerate(deal.queue)
        ],
        extras=[
            ExtraView(extra.face if extra.fate is Fate.BURNED else None, extra.ruled, extra.fate)
            for extra in ([] if round_.conceals_faces else deal.extras)
        ],
        flags=round_.visible_flags,
        holds=list(round_.holds.values()),
        bets=bets,
        bets_in_doubt=[
            BetInDoubt(
                n,
                e.at,
                e.by,
                e.changes,
                in_words(e.changes, round_.currency, round_.rules.own_labels),
            )
            for n, e in round_.bets_in_doubt.items()
        ],
        seats=_seats(round_.rules, bets) if round_.status is Status.SETTLED else [],
        marks=round_.marks,
        adjustments=_latest_correction(round_),
        revision=round_.revision,
        actions=fitting_actions(round_),
        proposed_by=round_.proposal["by"] if round_.proposal else None,
        proposal=Ruling.from_fields(round_.proposal["ruling"]) if round_.proposal else None,
        involved=frozenset(round_.involved),
        gaming_day=round_.gaming_day,
        notes=list(round_.notes),
        reviewed_by=round_.reviewed_by,
        reviews=list(round_.reviews),
        declined=round_.declined,
        debts=list(round_.debts),
        can_reopen_betting=round_.can_reopen_betting,
        keyed=round_.keyed,
        struck_chips=on_the_felt(round_.book.struck_chips()),
        terminal_bets=terminal_bets,
        betting_closes_at=round_.betting_closes_at,
    )


def adjustments(
    rules: Rules,
    before: Mapping[Spot, int],
    after: Mapping[Spot, int],
    marks: Mapping[Chair, int],
    rolling: Container[Chair] = (),
) -> list[Adjustment]:
    was_lost, is_lost = rolling_lost(before, rolling), rolling_lost(after, rolling)
    chairs = {spot.chair for spot in on_the_felt({**before, **after})}
    return [
        Adjustment(
            *chair,
            before=sum(net for spot, net in before.items() if spot.chair == chair),
            after=sum(net for spot, net in after.items() if spot.chair == chair),
            marked=marks.get(chair, 0),
            rolling=was_lost[chair] - is_lost[chair],
        )
        for chair in sorted(chairs, key=lambda chair: (rules.seats.index(chair.seat), chair.slot))
    ]


def _latest_correction(round_: RoundState) -> list[Adjustment]:
    if not round_.reversals:
        return []
    nets = round_.reversals[-1].nets, nets_of(round_.payouts)
    return adjustments(round_.rules, *nets, {}, round_.programmes)


def _cards(round_: RoundState) -> Mapping[Place, CardView]:
    deal, visible, is_concealed = round_.deal, round_.visible, round_.is_concealed
    return {
        place: CardView(
            visible[place],
            concealed=is_concealed and place not in deal.turned,
            keyed=deal.origins[place] is Origin.KEYED,
        )
        for place in PLACES
        if place in visible
    }


def _totals(round_: RoundState) -> Mapping[Side, int | None]:
    return {side: known_total(round_.visible, side) for side in PLACES_OF}


def _distinct_decisions(round_: RoundState) -> list[str]:
    made = decisions(round_.visible)
    if len(made) == 2 and made[0].reason == made[1].reason:
        return [_("{reason}: nobody draws", reason=made[0].reason)]
    return [decision.text for decision in made]


def _bet(round_: RoundState, spot: Spot, worked: bool) -> BetView:
    stake, payout = round_.book.stakes[spot], round_.payouts.get(spot)
    how: str | None = _("Void: the stake is returned") if round_.status is Status.VOID else None
    if payout and worked:
        marked = spot.chair in round_.marks and not round_.reversals
        how = working(round_.rules, round_.currency, spot.kind, stake, payout, marked)
    return BetView(
        seat=spot.seat,
        slot=spot.slot,
        patron=round_.patrons.get(spot.chair),
        kind=spot.kind,
        label=round_.rules.kind(spot.kind).label,
        stake=stake,
        net=net_of(round_, spot),
        commission=payout.commission if payout else 0,
        working=how,
        entered_by=tuple(sorted(round_.book.entered_by.get(spot, set()) - round_.dealers)),
        rolling=spot.chair in round_.programmes,
    )


def _terminal_bet(round_: RoundState, spot: Spot) -> TerminalBet:
    who = round_.terminals[spot.seat].reference, round_.patrons.get(spot.chair)
    money = round_.book.stakes[spot], net_of(round_, spot)
    return TerminalBet(terminal_of(spot.seat) or 0, *who, spot.kind, *money)


def _seats(rules: Rules, bets: list[BetView]) -> list[SeatMoney]:
    seats = []
    for patron in dict.fromkeys((bet.seat, bet.slot) for bet in bets):
        own = [bet for bet in bets if (bet.seat, bet.slot) == patron]
        nets = [bet.net or 0 for bet in own]
        commission = sum(bet.commission for bet in own)
        marked = commission if rules.commission_taken == "marked" else 0
        take, pay = -sum(net for net in nets if net < 0), sum(net for net in nets if net > 0)
        seats.append(SeatMoney(*patron, take, pay + marked, commission, own))
    return seats
