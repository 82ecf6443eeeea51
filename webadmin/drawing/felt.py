"""How the bets on offer are laid out at each seat of the console, and named on the display."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from domain.game.bets import WIN
from domain.game.drawing import Side
from domain.game.rules import Rules
from domain.language import _
from domain.model.book import Chair
from domain.views.money.trays import TrayView
from domain.views.patrons.identities import Identity
from domain.views.rounds.round_view import BetView, RoundView, SeatMoney
from domain.views.tables.limits import LimitsView

_MOST_RULES = 256
_MOST_ROWS = 7  # of touch targets, on a screen 800 pixels high

# Kind -> its name on a small spot, its key, and whose colour it has.
_SIGNS = {
    "player": (_("Player"), "P", "player"),
    "banker": (_("Banker"), "B", "banker"),
    "banker_no_commission": (_("No comm."), "N", "banker"),
    "banker_ez": (_("Banker EZ"), "E", "banker"),
    "player_pair": (_("P pair"), "Shift+P", "player"),
    "banker_pair": (_("B pair"), "Shift+B", "banker"),
    "tie": (_("Tie"), "T", "tie"),
    "lucky_six": (_("Lucky 6"), "L", ""),
    "panda_eight": (_("Panda 8"), "I", ""),
    "dragon_seven": (_("Dragon 7"), "G", ""),
    "lucky_seven": (_("Lucky 7"), "Shift+L", ""),
    "small_six": (_("Small 6"), "Z", ""),
    "big_six": (_("Big 6"), "Shift+Z", ""),
    "either_pair": (_("Either pair"), "Y", ""),
    "perfect_pair": (_("Perfect pair"), "Shift+Y", ""),
    "small": (_("Small"), "K", ""),
    "big": (_("Big"), "Shift+K", ""),
    "dragon_bonus_player": (_("P bonus"), "V", "player"),
    "dragon_bonus_banker": (_("B bonus"), "Shift+V", "banker"),
}
_KEYS_FOR_OWN_BETS = tuple(f"Shift+{letter}" for letter in "FGWXEO")


@dataclass(frozen=True, slots=True, eq=False)
class Box:
    """One kind of bet, as it is printed at every seat."""

    kind: str
    label: str
    short: str
    key: str
    colour: str
    odds: str
    per_row: int
    minimum: Decimal
    maximum: Decimal
    cap: Decimal | None
    backs: Side | None


class Boxes(tuple[Box, ...]):
    """One for each `Rules`. It is part of many fragments' keys, so it is hashed as an object."""

    rules: Rules
    by_kind: dict[str, Box]
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other


class Seat(NamedTuple):
    """All that the console shows at one seat."""

    name: str
    number: int
    bets: tuple[BetView, ...] = ()
    owed: int = 0
    kept_minimum: int | None = None
    sitters: tuple[tuple[int, Identity], ...] = ()  # each with their slot
    on_markers: int = 0  # what is outstanding
    rolling: tuple[int, ...] = ()  # the slots that bet with rolling chips

    @property
    def staked(self) -> int:
        return sum([bet.stake for bet in self.bets])

    @property
    def entered_by(self) -> list[str]:
        """Anybody but the round's dealers."""
        return list(dict.fromkeys([name for bet in self.bets for name in bet.entered_by]))

    def spots(self, boxes: Boxes) -> list[tuple[Box, tuple[tuple[int, int], ...], bool]]:
        """Each box, with the slots and stakes on it, and whether somebody else entered one."""
        stakes: dict[str, tuple[tuple[int, int], ...]] = {}
        for bet in self.bets:
            stakes[bet.kind] = (*stakes.get(bet.kind, ()), (bet.slot, bet.stake))
        by_others = {bet.kind for bet in self.bets if bet.entered_by}
        return [(box, stakes.get(box.kind, ()), box.kind in by_others) for box in boxes]


class Felt(NamedTuple):
    """All that the console's seats are drawn from."""

    bets: list[BetView]
    limits: LimitsView
    tray: TrayView
    sitters: Mapping[Chair, Identity]

    def seats(self, names: Sequence[str]) -> list[Seat]:
        bets, limits, tray, sitters = self
        chairs = *tray.owed, *limits.kept, *sitters, *tray.programmes
        in_use = {bet.seat for bet in bets} | {chair.seat for chair in chairs}
        in_use |= {marker.seat for marker in tray.markers}
        return [
            self._seat(name, number) if name in in_use else Seat(name, number)
            for number, name in enumerate(names, start=1)
        ]

    def _seat(self, name: str, number: int) -> Seat:
        bets, limits, tray, sitters = self
        minimums = (limits.kept_main(chair) for chair in limits.kept if chair.seat == name)
        return Seat(
            name,
            number,
            tuple([bet for bet in bets if bet.seat == name]),
            sum([owed for chair, owed in tray.owed.items() if chair.seat == name]),
            next(filter(None, minimums), None),
            tuple([(chair.slot, who) for chair, who in sitters.items() if chair.seat == name]),
            sum([marker.outstanding for marker in tray.markers if marker.seat == name]),
            tuple([chair.slot for chair in tray.programmes if chair.seat == name]),
        )


class Pile(NamedTuple):
    """One patron's bets in a cell of the pay sheet."""

    patron: SeatMoney
    bets: list[BetView]
    at_seat: int  # how many bets the cell has in all


_boxes_by_rules: dict[int, Boxes] = {}  # each holds its rules, whose id is thus not used again


def boxes(rules: Rules) -> Boxes:
    if (found := _boxes_by_rules.get(id(rules))) is None:
        if len(_boxes_by_rules) >= _MOST_RULES:
            _boxes_by_rules.clear()
        found = Boxes(_laid_out(rules))
        found.rules, found.by_kind = rules, {box.kind: box for box in found}
        _boxes_by_rules[id(rules)] = found
    return found


def piles(round_: RoundView, lost: bool) -> dict[str, list[Pile]]:
    """By seat: the bets that are taken, or else those that are paid or that push."""
    by_seat: dict[str, list[tuple[SeatMoney, list[BetView]]]] = {}
    for patron in round_.seats:
        if bets := [bet for bet in patron.bets if ((bet.net or 0) < 0) is lost]:
            by_seat.setdefault(patron.seat, []).append((patron, bets))
    return {
        seat: [Pile(*each, sum([len(bets) for _, bets in here])) for each in here]
        for seat, here in by_seat.items()
    }


def staked(boxes: Boxes, round_: RoundView) -> dict[Side | None, int]:
    """On each side, and on the bets that back neither."""
    backs, totals = {box.kind: box.backs for box in boxes}, dict.fromkeys((*Side, None), 0)
    for bet in round_.bets:
        if bet.kind in backs:
            totals[backs[bet.kind]] += bet.stake
    return totals


def _laid_out(rules: Rules) -> tuple[Box, ...]:
    """Every bet is always in view: the more kinds there are, the more of them share a row."""
    offered = [kind for kind in _SIGNS if kind in rules.bets] + list(rules.side_bets)
    main = [kind for kind in offered if rules.kind(kind).backs]
    side = [kind for kind in offered if kind not in main]
    if len(main) + (len(side) + 1) // 2 > _MOST_ROWS:
        order = main + sorted(side, key=lambda kind: kind != "tie")
        left_over = (len(order) - 2) % 3
        per_row = dict.fromkeys(order, 3) | dict.fromkeys(order[:2], 2)
        per_row |= dict.fromkeys(order[len(order) - left_over :], left_over)
    else:
        odd_one = ["tie" if "tie" in side else side[-1]] if len(side) % 2 else []
        per_row = dict.fromkeys(main + odd_one, 1) | {k: 2 for k in side if k not in odd_one}
    return tuple(_box(rules, kind, count) for kind, count in per_row.items())


def _box(rules: Rules, kind: str, per_row: int) -> Box:
    offer, its = rules.bets[kind], rules.kind(kind)
    own_keys = dict(zip(rules.side_bets, _KEYS_FOR_OWN_BETS, strict=False))
    signs = _SIGNS.get(kind) or (its.label, own_keys.get(kind, ""), "")
    limits = offer.minimum, offer.maximum, offer.cap
    return Box(kind, its.label, *signs, _odds(rules, kind), per_row, *limits, its.backs)


def _odds(rules: Rules, kind: str) -> str:
    pays = {line: _figure(odds) for line, odds in rules.bets[kind].odds.items()}
    if rules.kind(kind).commissioned and rules.commission_percent:
        percent = _figure(rules.commission_percent)
        return _("{odds}:1 less {percent}%", odds=pays[WIN], percent=percent)
    if "six" in pays:
        return _("{odds}:1; a 6 pays {on_six}:1", odds=pays[WIN], on_six=pays["six"])
    if len(pays) > 2:
        return _("up to {odds}:1", odds=max(pays.values(), key=Decimal))
    first, *other = pays.values()
    return _("{odds}:1 or {other}:1", odds=first, other=other[0]) if other else f"{first}:1"


def _figure(number: Decimal) -> str:
    return f"{number.normalize():f}"
