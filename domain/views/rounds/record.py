"""The round record: the same in `replay`, `export` and the API."""

from typing import NotRequired, TypedDict

from domain.clock import utc_text
from domain.game.cards import Card, code_of, total
from domain.game.drawing import PLACES_OF, Layout, Side
from domain.model.book import Spot
from domain.model.round_state import RoundState, Status
from domain.model.terminal import terminal_of


class BetRecord(TypedDict):
    seat: str
    slot: int
    patron: str | None
    kind: str
    stake: str
    net: str | None
    rolling: NotRequired[bool]  # given only if true
    terminal: NotRequired[int]  # given with `reference`, only for a terminal's bet
    reference: NotRequired[str]


class RoundRecord(TypedDict):
    id: str
    table: str
    shoe: int
    number: int
    status: str
    opened_at: str
    closed_at: str | None
    dealer: str | None
    player: list[str | None]
    banker: list[str | None]
    player_total: int | None
    banker_total: int | None
    winner: str | None
    player_pair: bool | None
    banker_pair: bool | None
    flags: list[str]
    currency: str
    bets: list[BetRecord]
    keyed: NotRequired[bool]  # given only if false: `bets` is then empty, whatever was staked


def round_record(round_: RoundState) -> RoundRecord:
    layout, outcome = round_.visible, round_.outcome
    player, banker = _hand(layout, Side.PLAYER), _hand(layout, Side.BANKER)
    record = RoundRecord(
        id=str(round_.id),
        table=round_.table,
        shoe=round_.shoe,
        number=round_.number,
        status=round_.status.value,
        opened_at=utc_text(round_.created_on),
        closed_at=utc_text(round_.closed_at) if round_.closed_at else None,
        dealer=round_.dealer,
        player=list(map(code_of, player)),
        banker=list(map(code_of, banker)),
        player_total=_total(player),
        banker_total=_total(banker),
        winner=outcome.winner.value if outcome else None,
        player_pair=_pair(player),
        banker_pair=_pair(banker),
        flags=[flag.value for flag in round_.visible_flags],
        currency=round_.currency.code,
        bets=[_bet(round_, spot) for spot in spots_in_order(round_)],
    )
    if not round_.keyed:
        record["keyed"] = False
    return record


def spots_in_order(round_: RoundState) -> list[Spot]:
    """The felt's seats, and then the terminals."""
    seats, kinds = round_.rules.seats, list(round_.rules.bets)

    def place(spot: Spot) -> tuple[int, int, int]:
        terminal = terminal_of(spot.seat)
        seat = len(seats) + terminal if terminal else seats.index(spot.seat)
        return seat, spot.slot, kinds.index(spot.kind)

    return sorted(round_.book.stakes, key=place)


def net_of(round_: RoundState, spot: Spot) -> int | None:
    """A void bet nets nothing: its stake is returned."""
    if round_.status is Status.SETTLED:
        return round_.payouts[spot].net
    return 0 if round_.status is Status.VOID else None


def known_total(layout: Layout, side: Side) -> int | None:
    return _total(_hand(layout, side))


def _hand(layout: Layout, side: Side) -> list[Card | None]:
    """A lost card is None, so that the later ones keep their places."""
    places = PLACES_OF[side]
    while places and places[-1] not in layout:
        places = places[:-1]
    return list(map(layout.get, places))


def _total(hand: list[Card | None]) -> int | None:
    return total(filter(None, hand)) if hand and all(hand) else None


def _pair(hand: list[Card | None]) -> bool | None:
    first, second, *_ = *hand, None, None
    return first.rank == second.rank if first and second else None


def _bet(round_: RoundState, spot: Spot) -> BetRecord:
    payout = round_.payouts.get(spot)
    record = BetRecord(
        seat=spot.seat,
        slot=spot.slot,
        patron=round_.patrons.get(spot.chair),
        kind=spot.kind,
        stake=round_.currency.plain(round_.book.stakes[spot]),
        net=round_.currency.plain(payout.net) if payout else None,
    )
    if spot.chair in round_.programmes:
        record["rolling"] = True
    if terminal := terminal_of(spot.seat):
        record["terminal"], record["reference"] = terminal, round_.terminals[spot.seat].reference
    return record
