"""The kinds of bet, and when each wins. What a win pays is data, in the rules profile."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from domain.game.drawing import Side
from domain.game.outcome import Outcome, Score, Winner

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


def _lucky_lines(side: str, total: int) -> dict[str, str]:
    return {f"{n}_cards": f"{side} wins on a {n}-card {total}" for n in ("two", "three")}


def _dragon_lines(side: str) -> dict[str, str]:
    margins = {f"by_{margin}": f"{side} wins by {margin}" for margin in range(9, 3, -1)}
    return {"natural": f"{side} wins with a natural", **margins}


KINDS: Mapping[str, Kind] = {
    "player": Kind("Player", _player, {WIN: "Player wins"}, Side.PLAYER),
    "banker": Kind("Banker", _banker, {WIN: "Banker wins"}, Side.BANKER, commissioned=True),
    "banker_no_commission": Kind(
        "Banker no commission",
        _banker_no_commission,
        {WIN: "Banker wins", "six": "Banker wins on 6"},
        Side.BANKER,
    ),
    "tie": _wins_if("Tie", "The hands tie", lambda o: o.winner is Winner.TIE),
    "player_pair": _wins_if("Player pair", "Player has a pair", lambda o: o.player.pair),
    "banker_pair": _wins_if("Banker pair", "Banker has a pair", lambda o: o.banker.pair),
    "lucky_six": Kind(
        "Lucky Six", lambda o: _lucky(o.banker, o.player, 6), _lucky_lines("Banker", 6)
    ),
    "banker_ez": Kind("Banker EZ", _banker_ez, {WIN: "Banker wins"}, Side.BANKER),
    "dragon_seven": _wins_if(
        "Dragon 7", "Banker wins on a three-card 7", lambda o: _wins_on(o.banker, o.player, 7, 3)
    ),
    "panda_eight": _wins_if(
        "Panda 8", "Player wins on a three-card 8", lambda o: _wins_on(o.player, o.banker, 8, 3)
    ),
    "small_six": _wins_if(
        "Small Six", "Banker wins on a two-card 6", lambda o: _wins_on(o.banker, o.player, 6, 2)
    ),
    "big_six": _wins_if(
        "Big Six", "Banker wins on a three-card 6", lambda o: _wins_on(o.banker, o.player, 6, 3)
    ),
    "lucky_seven": Kind(
        "Lucky Seven", lambda o: _lucky(o.player, o.banker, 7), _lucky_lines("Player", 7)
    ),
    "either_pair": _wins_if(
        "Either pair", "A hand has a pair", lambda o: o.player.pair or o.banker.pair
    ),
    "perfect_pair": _wins_if(
        "Perfect pair",
        "A hand has a pair of one suit",
        lambda o: o.player.perfect_pair or o.banker.perfect_pair,
    ),
    "big": _wins_if(
        "Big", "Five or six cards are dealt", lambda o: o.player.cards + o.banker.cards > 4
    ),
    "small": _wins_if(
        "Small", "Four cards are dealt", lambda o: o.player.cards + o.banker.cards == 4
    ),
    "dragon_bonus_player": Kind(
        "Dragon Bonus Player", lambda o: _dragon_bonus(o.player, o.banker), _dragon_lines("Player")
    ),
    "dragon_bonus_banker": Kind(
        "Dragon Bonus Banker", lambda o: _dragon_bonus(o.banker, o.player), _dragon_lines("Banker")
    ),
}
