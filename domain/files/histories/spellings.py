"""How people write cards, totals and results. Only a card's points bear on a verdict."""

import re
import unicodedata
from functools import lru_cache

from domain.game.outcome import Winner

# The points of the card in each slot of a cell; None where a slot is empty.
Slots = tuple[int | None, ...]
UNKNOWN = -1  # a card that was drawn, but whose face the file does not give

LONGEST_CELL = 200
_NOTHING = {"", "-", "--", "–", "—", "_", "-1", "n/a", "#n/a", "na", "nan", "null", "none", "\\n"}
_NAMES = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_POINTS = {
    **{name: number % 10 for number, name in enumerate(_NAMES, 1)},
    **dict.fromkeys(("jack", "queen", "king", "10", "11", "12", "13"), 0),
    **{f"{zero}{digit}": digit for zero in ("0", "") for digit in range(10)},
    **dict.fromkeys("tjqk", 0),
    "a": 1,
}
_RANK = "|".join(rank + r"(?!\d)" if rank.isdigit() else rank for rank in _POINTS)
_SUIT = "spades?|hearts?|diamonds?|clubs?|[shdc♠♥♦♣♤♡♢♧]|黑桃|[红紅][桃心]|方[块塊片]|[梅草]花"
_CARD = re.compile(
    rf"(?:(?:{_SUIT})[ ._:-]?(?P<after>{_RANK})"
    # `K seven` is no king of spades, and `ace` no ace of clubs.
    rf"|(?P<before>{_RANK})(?:(?:[ _]of[ _]|[ ._:-])?(?:{_SUIT})(?![a-z])|(?:{_SUIT})(?!e))"
    rf"|(?P<alone>{_RANK})(?![a-z0-9])|(?P<unknown>\?\??))(?:[ +-]+(?=.))?"
)
_RUN_OF_RANKS = re.compile(r"(?=.*[atjqk])(?:10|[2-9atjqk]){2,6}")
_BETWEEN_SLOTS = re.compile("[,;|/、]")
_WHOLE_NUMBER = re.compile(r"(\d+)\.0+")
_DECORATION = dict.fromkeys(map(ord, "\ufe0e\ufe0f\u200b\ufeff'\""))

_RESULTS = {
    Winner.PLAYER: "p player punto jugador 闲 閒 閑",
    Winner.BANKER: "b banker bank banco banko banca 庄 莊",
    Winner.TIE: "t tie tied draw egalite égalité empate 和",
}
_WINNERS = {word: winner for winner, words in _RESULTS.items() for word in words.split()}
_RESULT = re.compile(r"(\w+?)(?:[ _-]?(?:wins?|won|game)|[家局]?[赢贏胜勝]?)[.!]?")
_UNPLAYED = {"open", "held", "void", "voided", "cancelled", "canceled", "misdeal"}


def plain(text: str) -> str:
    """Without what a reader would not notice: case, width, spacing, quotes, `5.0` for 5."""
    folded = unicodedata.normalize("NFKC", text[: LONGEST_CELL + 1]).casefold()
    words = " ".join(folded.removeprefix('="').translate(_DECORATION).split())
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(words)) else words


def is_blank(text: str) -> bool:
    return plain(text) in _NOTHING


def read_slots(text: str) -> Slots | None:
    """None if the cell is not cards."""
    return _slots(text) if len(text) <= LONGEST_CELL else None


def read_cards(text: str) -> tuple[int, ...] | None:
    slots = read_slots(text)
    return None if slots is None else tuple(card for card in slots if card is not None)


@lru_cache(maxsize=4096)
def _slots(text: str) -> Slots | None:
    written = plain(text).strip("[](){} ")
    if written in _NOTHING:
        return ()
    parts = [part.strip() for part in _BETWEEN_SLOTS.split(written)]
    if len(parts) == 1:
        parts = written.split()
        if _NOTHING.isdisjoint(parts[2:]) or parts[1] in _NOTHING:  # `K - 9` has no empty slot
            return _cards_in_a_row(written)
    slots: list[int | None] = []
    for part in parts:
        cards = (None,) if part in _NOTHING else _cards_in_a_row(plain(part))
        if cards is None or len(cards) != 1:  # `K 9 / 7 K` may be two hands, or four slots
            return None
        slots += cards
    return tuple(slots)


def _cards_in_a_row(written: str) -> tuple[int, ...] | None:
    if _RUN_OF_RANKS.fullmatch(written):
        return tuple(_POINTS[rank] for rank in written.replace("10", "t"))
    cards, at = [], 0
    while at < len(written):
        found = _CARD.match(written, at)
        if found is None:
            return None
        rank = found["after"] or found["before"] or found["alone"]
        cards.append(_POINTS[rank] if rank else UNKNOWN)
        at = found.end()
    return tuple(cards)


def read_total(text: str) -> int | None:
    digits = re.fullmatch(r"([0-9]{1,2})(?:[.,]0+| ?[点點])?", plain(text))
    return int(digits[1]) if digits else None


def read_winner(text: str) -> Winner | None:
    found = _RESULT.fullmatch(plain(text))
    return _WINNERS.get(found[1]) if found else None


def unplayed_status(text: str) -> str | None:
    """The word, if it says that a round has no result to referee."""
    return word if (word := plain(text)) in _UNPLAYED else None


def is_cut_short(text: str) -> bool:
    """Whether this is no result and no cards, but is how one of them begins."""
    if read_winner(text) or read_slots(text) is not None:
        return False
    results = (f"{word} wins" for word in _WINNERS)
    return any(result.startswith(plain(text)) for result in results) or bool(read_slots(f"{text}1"))
