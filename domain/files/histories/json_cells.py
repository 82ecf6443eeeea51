"""One JSON object as named cells, such as `playerHand.cards`, and how much it looks like a round.

An object is a tuple of its members, so that a key given twice is not lost. A number is its text.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import TypeAlias

from domain.errors import BadValue
from domain.files.histories.columns import HANDS, OTHER_SUBJECT, PER_PLACE, PER_SLOT, TOTALS
from domain.files.histories.header import field_named, key_of
from domain.files.histories.spellings import (
    LONGEST_CELL,
    plain,
    read_cards,
    read_winner,
    unplayed_status,
)
from domain.language import _

Members: TypeAlias = "tuple[tuple[str, Value], ...]"
Value: TypeAlias = "Members | list[Value] | str | bool | None"
Cells = dict[str, str]

DEEPEST = 20
MOST_KEYS = 20_000

_FACES = ("rank", "face", "card", "code", "name", "value", "points", "point")
_ONE_CARD = frozenset((*PER_PLACE, *PER_SLOT))
_key = lru_cache(maxsize=1024)(key_of)


class Likeness(IntEnum):
    """To a round. A shoe's summary has a little, and so has a bet, but the round has more."""

    NONE = 0
    SLIGHT = 1  # a result alone, or hands that cannot be read
    UNNAMED_CARDS = 2
    TOTALS = 3
    CARDS = 4


def too_deep() -> BadValue:
    return BadValue(_("The JSON is nested deeper than the limit of {n}.", n=DEEPEST), "file")


class Flattener:
    """`known` are keys that the user has named as columns."""

    def __init__(self, known: Sequence[str], characters: int) -> None:
        # An object is weighed again for each one around it, so the work needs a bound of its own.
        self._weighings_left = 100_000 + characters // 16
        self._known = set(map(key_of, known))
        self._fields: dict[str, str | None] = {}

    def record(self, members: Members, depth: int) -> tuple[Cells, Likeness] | None:
        """None if the object is no record, but holds the rounds."""
        cells, own, inner = self._weighed(members, depth)
        return None if inner and inner >= own else (cells, own)

    def field(self, name: str) -> str | None:
        """The field that a key suggests. It is `chosen` if the user named the key."""
        if name not in self._fields:
            if len(self._fields) >= MOST_KEYS:
                problem = _("The file has more than the limit of {n} keys.", n=f"{MOST_KEYS:,}")
                raise BadValue(problem, "file")
            is_known = key_of(name) in self._known
            self._fields[name] = field_named(name) or ("chosen" if is_known else None)
        return self._fields[name]

    def _weighed(self, members: Members, depth: int) -> tuple[Cells, Likeness, Likeness]:
        self._weighings_left -= 1
        if self._weighings_left < 0:
            problem = _(
                "The JSON has too many small or nested objects. Save it as JSON Lines of rounds."
            )
            raise BadValue(problem, "file")
        cells: Cells = {}
        inner = Likeness.NONE
        for listed, level in _flatten(members, "", cells, depth):
            inner = max(inner, *self._weighed(listed, level)[1:])
        return cells, self._likeness(cells), inner

    def _likeness(self, cells: Cells) -> Likeness:
        named = [(field, cell) for name, cell in cells.items() if (field := self.field(name))]
        fields = {field for field, _cell in named}
        if fields.isdisjoint(HANDS) and "burn" in map(str.lower, cells.values()):
            return Likeness.NONE
        hands = [(field, cell) for field, cell in named if field in (*HANDS, "cards")]
        cards = sum(_several_cards(cell) for _field, cell in hands)
        if cards >= 4 or len(fields & _ONE_CARD) >= 4 or "chosen" in fields:
            return Likeness.CARDS
        # `player` over a number is a total, a stake or a count of wins, but is no hand.
        numbers = {f"{field}_total" for field, cell in hands if cell.isdigit()}
        if set(TOTALS) <= fields | numbers:
            return Likeness.TOTALS
        others = (cell for name, cell in cells.items() if not OTHER_SUBJECT.search(name.lower()))
        if sum(map(_several_cards, others)) >= 4:
            return Likeness.UNNAMED_CARDS
        written = {field for field, cell in hands if not cell.isdigit()}
        has_result = any(
            read_winner(cell) or unplayed_status(cell)
            for field, cell in named
            if field in ("winner", "status")
        )
        is_slight = cards or has_result or "cards" in written or set(HANDS) <= written
        return Likeness.SLIGHT if is_slight or fields & _ONE_CARD else Likeness.NONE


def _several_cards(cell: str) -> int:
    count = 0 if cell.isdigit() else len(read_cards(cell) or ())
    return count if count > 1 else 0


def _flatten(value: Value, name: str, cells: Cells, depth: int) -> Iterator[tuple[Members, int]]:
    """Fills in `cells`, and gives the objects that are listed within, each with its depth."""
    if depth > DEEPEST:
        raise too_deep()
    if isinstance(value, list) and (sides := _two_hands(value)):
        value = sides
    if (text := _text(value)) is not None:
        # Given twice, a key is two columns, and the user is asked which is meant.
        cells[name if cells.get(name, text) == text else f"{name} (2)"] = text
    elif isinstance(value, tuple) and not _is_keyed_list(value):
        for key, member in value:
            path = f"{name}.{key}"[-LONGEST_CELL:] if name else key[:LONGEST_CELL]
            if isinstance(member, str) and path not in cells:  # most are, so this saves time
                cells[path] = member[: LONGEST_CELL + 1]
            else:
                yield from _flatten(member, path, cells, depth + 1)
    elif isinstance(value, tuple | list):
        for item in value if isinstance(value, list) else [member for _name, member in value]:
            if isinstance(item, tuple):
                yield item, depth + 1
            elif isinstance(item, list):
                yield from _flatten(item, name, {}, depth + 1)


def _text(value: Value) -> str | None:
    """None if the value is more than one cell."""
    if isinstance(value, tuple):
        return _face(value) if any(_key(key) == "suit" for key, _member in value) else None
    if not isinstance(value, list):
        return "" if value is None else str(value)[: LONGEST_CELL + 1]
    cards = []
    for item in value:
        card = (
            None if isinstance(item, list) else _face(item) if type(item) is tuple else _text(item)
        )
        if card is None:
            return None
        cards.append(card)
    if len(cards) <= 3 and any(cards):  # an opening card is never an empty slot
        cards[:2] = [card or "?" for card in cards[:2]]
    return ",".join(cards)[: LONGEST_CELL + 1] if any(cards) else ""


def _face(card: Members) -> str | None:
    """Of `{"rank": "K", "suit": 2}` and the like."""
    given = {_key(key): value for key, value in card if not isinstance(value, tuple | list)}
    faces = [_text(given[key]) or "" for key in _FACES if key in given]
    if len(given) < len(card) or not faces or any(map(_is_of_a_round, given)):
        return None
    readable = (face for face in faces if len(read_cards(face) or ()) == 1)
    return next(readable, faces[0] if given.keys() & {"rank", "suit", "card"} else None)


@lru_cache(maxsize=1024)
def _is_of_a_round(key: str) -> bool:
    """A round may have a `name` or a `value` too."""
    return key != "card" and field_named(key) is not None


def _two_hands(items: list[Value]) -> "Members | None":
    """Hands that are listed: `[{"side": "banker", "cards": …}, …]`, or two arrays of cards."""
    if len(items) != 2:
        return None
    if all(isinstance(item, list) and _several_cards(_text(item) or "") for item in items):
        return ("first list", items[0]), ("other list", items[1])
    hands: dict[str, Value] = {}
    for item in items:
        if not isinstance(item, tuple):
            return None
        keys = {_key(key) for key, _value in item}
        if keys.isdisjoint(("cards", "hand")) or any(map(_is_of_a_round, keys - {"cards", "hand"})):
            return None
        for key, value in item:
            if isinstance(value, str) and plain(value) in HANDS:
                hands[plain(value)] = tuple(member for member in item if member[0] != key)
    return tuple(hands.items()) if len(hands) == 2 else None


def _is_keyed_list(members: Members) -> bool:
    """Records under their numbers or ids, as in `{"1": {…}, "2": {…}}`."""
    if len(members) < 2 or not all(isinstance(value, tuple) for _name, value in members):
        return False
    keys = [key for key, _value in members]
    is_numbered = all(any(map(str.isdigit, key)) or len(key) >= 16 for key in keys)
    return is_numbered and not any(_text(value) is not None for _name, value in members)
