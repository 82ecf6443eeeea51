"""Signs of a false shuffle in the order of the cards. Results play no part: streaks are normal.

An order is text with one letter a card, so that searching hundreds of shoes is a substring search.
"""

from collections.abc import Iterable
from itertools import pairwise
from string import ascii_letters

from domain.game.cards import DECK, Card

# The shortest runs that honest shoes show less than once in 1,000 shoes, with room to spare.
FACTORY_RUN = 6
REPEATED_RUN = 7
SHOES_COMPARED = 500
UNKNOWN = "?"
_LETTERS: dict[Card | None, str] = {None: UNKNOWN, **dict(zip(DECK, ascii_letters, strict=True))}
_CARDS = {letter: card for card, letter in _LETTERS.items()}


def order_of(cards: Iterable[Card | None]) -> str:
    return "".join(_LETTERS[card] for card in cards)


def cards_of(order: str) -> list[Card | None]:
    return [_CARDS[letter] for letter in order]


def runs(order: str, length: int) -> list[str]:
    windows = (order[start : start + length] for start in range(len(order) - length + 1))
    return [window for window in windows if UNKNOWN not in window]


def factory_run(order: str) -> str | None:
    """A run as a new deck has it: each suit in rank order, up or down, one suit after another."""
    return next((run for run in runs(order, FACTORY_RUN) if _is_factory_order(run)), None)


def _is_factory_order(run: str) -> bool:
    direction, suit_changes = None, 0
    for one, other in pairwise(_CARDS[letter] for letter in run):
        if one is None or other is None:
            return False
        step = (other.rank_number - one.rank_number) % 13
        if one.suit == other.suit and step in (1, 12) and direction in (None, step):
            direction = step
        elif one.rank in "AK2" and other.rank in "AK2" and not suit_changes:
            direction, suit_changes = None, 1
        else:
            return False
    return True
