"""The kinds of bet, and when each wins. What a win pays is data, in the rules profile."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from domain.game.drawing import Side
from domain.game.outcome import Outcome, Score, Winner
from domain.language import _

# A kind's judge answers with one of these, or with the name of one of its other winning lines.
WIN, PUSH, LOSE = "win", "push", "lose"


@dataclass(frozen=True, slots=True)
class Kind:
    label: str
    judge: Callable[[Outcome], str]
    lines: Mapping[str, str]  # each way to win, and how it is said
    backs: Side | None = None  # main bets only: they count towards the Player-Banker gap
    commissioned: bool = False


def _player(outcome: Outcome) -> str:
    return {Winner.PLAYER: WIN, Winner.TIE: PUSH, Winner.BANKER: LOSE}[outcome.winner]


def _banker(outcome: Outcome) -> str:
    return {Winner.BANKER: WIN, Winner.TIE: PUSH, Winner.PLAYER: LOSE}[outcome.winner]


def _wins_on(hand: Score, other: Score, total: int, cards: int | None = None) -> bool:
    return hand.total == total > other.total and cards in (None, hand.cards)


def _banker_no_commission(outcome: Outcome) -> str:
    return "six" if _wins_on(outcome.banker, outcome.player, 6) else _banker(outcome)


def _banker_ez(outcome: Outcome) -> str:
    return PUSH if _wins_on(outcome.banker, outcome.player, 7, cards=3) else _banker(outcome)


def _lucky(hand: Score, other: Score, total: int) -> str:
    if not _wins_on(hand, other, total):
        return LOSE
    return "two_cards" if hand.cards == 2 else "three_cards"


def _dragon_bonus(hand: Score, other: Score) -> str:
    margin = hand.total - other.total
    if hand.natural and margin > 0:
        return "natural"
    if hand.natural and other.natural and margin == 0:
        return PUSH
    return f"by_{margin}" if margin >= 4 else LOSE


def _wins_if(label: str, said: str, happened: Callable[[Outcome], bool]) -> Kind:
    return Kind(label, lambda outcome: WIN if happened(outcome) else LOSE, {WIN: said})


def _lucky_lines(side: Side, total: int) -> dict[str, str]:
    return {
        "two_cards": _("{side} wins on a two-card {total}", side=side.label, total=total),
        "three_cards": _("{side} wins on a three-card {total}", side=side.label, total=total),
    }


def _wins_with(label: str, side: Side, total: int, cards: int) -> Kind:
    def happened(outcome: Outcome) -> bool:
        return _wins_on(*outcome.seen_from(side), total, cards)

    said = _lucky_lines(side, total)["two_cards" if cards == 2 else "three_cards"]
    return _wins_if(label, said, happened)


def _lucky_kind(label: str, side: Side, total: int) -> Kind:
    return Kind(label, lambda o: _lucky(*o.seen_from(side), total), _lucky_lines(side, total))


def _dragon_kind(label: str, side: Side) -> Kind:
    lines = {"natural": _("{side} wins with a natural", side=side.label)}
    for margin in range(9, 3, -1):
        lines[f"by_{margin}"] = _("{side} wins by {margin}", side=side.label, margin=margin)
    return Kind(label, lambda o: _dragon_bonus(*o.seen_from(side)), lines)


KINDS: Mapping[str, Kind] = {
    "player": Kind(_("Player"), _player, {WIN: _("Player wins")}, Side.PLAYER),
    "banker": Kind(_("Banker"), _banker, {WIN: _("Banker wins")}, Side.BANKER, commissioned=True),
    "banker_no_commission": Kind(
        _("Banker no commission"),
        _banker_no_commission,
        {WIN: _("Banker wins"), "six": _("Banker wins on 6")},
        Side.BANKER,
    ),
    "tie": _wins_if(_("Tie"), _("The hands tie"), lambda o: o.winner is Winner.TIE),
    "player_pair": _wins_if(_("Player pair"), _("Player has a pair"), lambda o: o.player.pair),
    "banker_pair": _wins_if(_("Banker pair"), _("Banker has a pair"), lambda o: o.banker.pair),
    "lucky_six": _lucky_kind(_("Lucky Six"), Side.BANKER, total=6),
    "banker_ez": Kind(_("Banker EZ"), _banker_ez, {WIN: _("Banker wins")}, Side.BANKER),
    "dragon_seven": _wins_with(_("Dragon 7"), Side.BANKER, total=7, cards=3),
    "panda_eight": _wins_with(_("Panda 8"), Side.PLAYER, total=8, cards=3),
    "small_six": _wins_with(_("Small Six"), Side.BANKER, total=6, cards=2),
    "big_six": _wins_with(_("Big Six"), Side.BANKER, total=6, cards=3),
    "lucky_seven": _lucky_kind(_("Lucky Seven"), Side.PLAYER, total=7),
    "either_pair": _wins_if(
        _("Either pair"), _("A hand has a pair"), lambda o: o.player.pair or o.banker.pair
    ),
    "perfect_pair": _wins_if(
        _("Perfect pair"),
        _("A hand has a pair of one suit"),
        lambda o: o.player.perfect_pair or o.banker.perfect_pair,
    ),
    "big": _wins_if(
        _("Big"), _("Five or six cards are dealt"), lambda o: o.player.cards + o.banker.cards > 4
    ),
    "small": _wins_if(
        _("Small"), _("Four cards are dealt"), lambda o: o.player.cards + o.banker.cards == 4
    ),
    "dragon_bonus_player": _dragon_kind(_("Dragon Bonus Player"), Side.PLAYER),
    "dragon_bonus_banker": _dragon_kind(_("Dragon Bonus Banker"), Side.BANKER),
}
