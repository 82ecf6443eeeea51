"""How a script writes cards: `KS`, `10h`, `K♠`, `??` for an unknown face, `B3:5S` with a place."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from domain.errors import BadValue
from domain.game.cards import SUIT_SIGNS, Card
from domain.game.drawing import PLACES, Layout, Place, next_place
from domain.saved_text import keyword

UNKNOWN = "??"
_LONGEST = 400
_PLAIN = str.maketrans({"\ufe0f": None} | {sign: suit for suit, sign in SUIT_SIGNS.items()})


class Written(NamedTuple):
    face: Card | None
    place: Place | None = None  # None leaves it to the drawing rules


def cards_in(text: str) -> list[Written]:
    if len(text) > _LONGEST:
        raise BadValue(f"it is longer than {_LONGEST} characters.")
    return [_written(word) for word in re.split(r"[\s,;]+", keyword(text)) if word]


def faces_in(text: str) -> list[Card | None]:
    cards = cards_in(text)
    if any(card.place for card in cards):
        raise BadValue("these cards take no places.")
    return [card.face for card in cards]


def one_card(text: str) -> Card:
    match faces_in(text):
        case [Card() as card]:
            return card
    raise BadValue(f"give one card, such as KS, not {text[:20]!r}.")


def laid_out(
    cards: Iterable[Written], start: Layout | None = None
) -> tuple[dict[Place, Card | None], list[Card | None]]:
    """Each card where it is due, or where it is said to lie. Returns those left over too."""
    layout, rest = dict(start or {}), list[Card | None]()
    for face, named in cards:
        if named in layout:
            raise BadValue(f"{named} is given two cards.")
        if place := named or (None if rest else _due(layout)):
            layout[place] = face
        else:
            rest.append(face)
    return layout, rest


def layout_text(layout: Layout) -> str:
    """A place is named only where the card would not come to it by itself."""
    words, so_far = [], dict[Place, Card | None]()
    for place in filter(layout.__contains__, PLACES):
        code = faces_text([layout[place]])
        words.append(code if place is _due(so_far) else f"{place}:{code}")
        so_far[place] = layout[place]
    return " ".join(words)


def faces_text(faces: Iterable[Card | None]) -> str:
    return " ".join(face.code if face else UNKNOWN for face in faces)


def _due(layout: Layout) -> Place | None:
    """Where unknown faces hide what the rules say, cards go on in dealing order."""
    place = next_place(layout)
    if place is None and None in layout.values() and Place.B3 not in layout:
        return Place.B3 if Place.P3 in layout else Place.P3
    return place


@lru_cache(maxsize=1024)
def _written(word: str) -> Written:
    place, _colon, code = word.upper().translate(_PLAIN).rpartition(":")
    if place and place not in PLACES:
        raise BadValue(f"{place[:20]!r} is not a place. Choose from {', '.join(PLACES)}.")
    face = None if code == UNKNOWN else Card.parse(re.sub("^10(?=.$)", "T", code))
    return Written(face, Place(place) if place else None)
