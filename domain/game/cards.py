"""Cards, and what they count."""

from collections.abc import Iterable
from typing import NamedTuple

from domain.errors import BadValue
from domain.language import _

RANKS = "A23456789TJQK"
SUITS = "SHDC"
SUIT_SIGNS = dict(zip(SUITS, "♠♥♦♣", strict=True))
_POINTS = dict(zip(RANKS, (1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0), strict=True))


class Card(NamedTuple):
    rank: str
    suit: str

    @staticmethod
    def parse(code: str) -> "Card":
        """The card of a two-letter code such as `TH`."""
        if code not in _BY_CODE:
            raise BadValue(
                _(
                    "{code} is not a card: give a rank ({ranks}) and a suit ({suits}).",
                    code=repr(code[:20]),
                    ranks=RANKS,
                    suits=SUITS,
                )
            )
        return _BY_CODE[code]

    @staticmethod
    def numbered(rank_number: int, suit: str) -> "Card | None":
        """The card of rank 1 (ace) to 13 (king). Any other number is no card."""
        return _BY_CODE[RANKS[rank_number - 1] + suit] if 1 <= rank_number <= 13 else None

    @property
    def code(self) -> str:
        return self.rank + self.suit

    @property
    def rank_number(self) -> int:
        return RANKS.index(self.rank) + 1

    @property
    def points(self) -> int:
        return _POINTS[self.rank]

    @property
    def printed_rank(self) -> str:
        return "10" if self.rank == "T" else self.rank

    def __str__(self) -> str:
        return self.printed_rank + SUIT_SIGNS[self.suit]


DECK = tuple(Card(rank, suit) for suit in SUITS for rank in RANKS)
_BY_CODE = {card.code: card for card in DECK}


def total(cards: Iterable[Card]) -> int:
    return sum([_POINTS[card.rank] for card in cards]) % 10


def code_of(face: Card | None) -> str | None:
    return None if face is None else face.code


def face_of(code: str | None) -> Card | None:
    return None if code is None else Card.parse(code)
