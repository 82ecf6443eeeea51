"""Finding the header among a file's first rows, and what its names suggest."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, zip_longest

from domain.files.histories.delimited import Row
from domain.files.histories.spellings import LONGEST_CELL, plain, read_cards, read_winner

SAMPLE_ROWS = 500

_SIDES = {
    "player": "players?|punto|jugador|joueur|spieler|[闲閒閑]家?|p",
    "banker": "bankers?|bank|ban[ck]o|banca|banque|[庄莊]家?|b",
}
_CARDS = "cards?|hands?|手?牌"
_TOTAL = "(?:hand){0,2}(?:final)?(?:total|score|points?|pts|sum|value|[点點][数數]?|t)"
_ORDINALS = ("1|1st|first|one", "2|2nd|second|two", "3|3rd|third|three|draw")


def _patterns() -> dict[str, str]:
    patterns = {
        "cards": f"(?:all|dealt)?(?:{_CARDS})(?:dealt)?|deal|sequence",
        "winner": "(?:game|round|hand)?(?:winners?|results?|outcome)|win|won|whowon|winning"
        "(?:side|hand)|[结結]果|[赢贏]家|[胜勝]方",
        "status": "(?:round)?status|状态|狀態",
        **{f"card{n}": f"(?:card|slot|c|牌){n}" for n in range(1, 7)},
    }
    for side, name in _SIDES.items():
        patterns[side] = f"(?:{name})(?:hand)?(?:{_CARDS})?|(?:{_CARDS})(?:{name})"
        patterns[f"{side}_total"] = f"(?:{name}){_TOTAL}|{_TOTAL}(?:{name})"
        for n, nth in enumerate(_ORDINALS, 1):
            patterns[f"{side}{n}"] = (
                f"(?:{name})(?:{_CARDS}|c)?(?:{nth})(?:card|rank|value)?|card(?:{nth})(?:{name})"
            )
    return patterns


FIELDS = tuple(_patterns())
_NAME = re.compile("|".join(f"(?P<{field}>{words})" for field, words in _patterns().items()))
_OTHER_PARENT = re.compile("bet|wager|stake|pay|odds|burn|pick|predict|prev|next|last|pair|stats")
_ASIDE = re.compile(r"\([^()]*\)")


@dataclass(frozen=True, slots=True)
class Header:
    names: Sequence[str]  # none if the file begins with its data
    rows: int  # how many it takes up, with any title above it
    recognised: int = 0


def key_of(name: str) -> str:
    """`Player\\nCards` and `player_cards` are one name."""
    return re.sub(r"[\W_]", "", plain(name)) or plain(name)


def field_named(name: str) -> str | None:
    """A nested name is known by its end: `data.result.winner`, but not `bets.player`."""
    if field := _field_called(name):
        return field
    parts = name[-LONGEST_CELL:].split(".")[-4:]
    for at in range(1, len(parts)):
        parent = key_of(parts[at - 1])
        if field := _field_called(".".join(parts[at:])):
            is_a_sides = _field_called(parent) in _SIDES  # `player.result` is `win` or `lose`
            return None if is_a_sides or _OTHER_PARENT.search(parent) else field
    return None


def _field_called(name: str) -> str | None:
    found = _NAME.fullmatch(key_of(name)) or _NAME.fullmatch(key_of(_ASIDE.sub("", plain(name))))
    return found.lastgroup if found else None


def side_mentioned(name: str) -> str | None:
    """The one side that a longer name speaks of, as in `Cards dealt to Player`."""
    words = re.findall("[a-z]+|[闲閒閑庄莊]", plain(name))
    sides = [side for side, names in _SIDES.items() if any(re.fullmatch(names, w) for w in words)]
    return sides[0] if len(sides) == 1 else None


def total_mentioned(name: str) -> str | None:
    """The field that a longer name speaks of, as in `Final score of Player`."""
    side = side_mentioned(name)
    return f"{side}_total" if side and re.search("total|score|points", plain(name)) else None


def find_header(rows: Sequence[Row], known: Sequence[str]) -> Header:
    """The row with the most names of fields, or else the last one above the hands."""
    keys = {key_of(name) for name in known}
    best = Header((), 0)
    widest = max((_filled(row) for row in rows), default=0)
    hands_seen = 0
    for at, row in enumerate(rows):
        names = _with_groups(rows[at - 1], row) if at else row.cells
        count = len({key_of(n) if key_of(n) in keys else field_named(n) for n in names} - {None})
        # Of two rows with as many names, the lower is the header, unless it is a repeat.
        is_tied = 0 < count == best.recognised and not hands_seen and names != best.names
        is_title = _filled(row) == 1 and not (widest == 1 and _heads_deals(row, rows[at + 1 :]))
        if (count > best.recognised or is_tied) and not is_title and not _is_data(row, count, best):
            best = Header(names, at + 1, count)
        hands_seen += _gives_cards(row)
        if hands_seen > 3:  # a title may happen to look like cards, but not this often
            break
    return best if best.recognised else _above_the_hands(rows)


def _above_the_hands(rows: Sequence[Row]) -> Header:
    hands = [row for row in rows if _gives_cards(row)]
    above = rows.index(hands[0]) if hands else min(len(rows), 1)
    results = {n for row in hands for n, cell in enumerate(row.cells) if read_winner(cell)}
    while above and any(read_winner(rows[above - 1].cell(n)) for n in results):
        above -= 1  # a row that gives only a result
    return Header(rows[above - 1].cells if above else (), above)


def _heads_deals(row: Row, below: Sequence[Row]) -> bool:
    """Whether a lone cell is the header of a file of one column."""
    some = below[:10]
    return field_named(row.cells[0]) != "winner" and sum(map(_gives_cards, some)) * 2 >= len(some)


def _is_data(row: Row, names: int, best: Header) -> bool:
    """`Player` and `Banker` may be a bet and a result, and not the names of columns."""
    if names > 2 or not _gives_result(row):
        return names == 1 and _gives_cards(row)
    only_results = all(read_winner(cell) for cell in row.cells if field_named(cell))
    return only_results and (names == 1 or best.recognised > 0 or _gives_cards(row))


def _with_groups(upper: Row, lower: Row) -> Sequence[str]:
    """`Player` and `Banker`, each set over its own `Card 1`, `Card 2`, `Total`."""
    if not {"player", "banker"} <= {field_named(cell) for cell in upper.cells}:
        return lower.cells
    pairs = list(zip_longest(upper.cells, lower.cells, fillvalue=""))
    titles = [above for above, _ in pairs]
    groups: Iterable[str] = accumulate(titles, lambda last, this: this or last)
    joined = {
        at: f"{group} {name}"
        for at, (group, name) in enumerate(zip(groups, lower.cells, strict=False))
        if group and read_cards(name) is None and field_named(f"{group} {name}")
    }
    if len(joined) < 2:
        return lower.cells
    return [joined.get(at, name or above) for at, (above, name) in enumerate(pairs)]


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _gives_cards(row: Row) -> bool:
    return sum(len(read_cards(cell) or ()) for cell in row.cells) >= 4


def _gives_result(row: Row) -> bool:
    return any(map(read_winner, row.cells))
