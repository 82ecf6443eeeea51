"""Which column holds what: by the user's word, then by header, then by content."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from domain.errors import BadValue
from domain.files.histories.delimited import Row
from domain.files.histories.header import (
    FIELDS,
    field_named,
    key_of,
    side_mentioned,
    total_mentioned,
)
from domain.files.histories.questions import NeedsAnswer
from domain.files.histories.spellings import (
    is_blank,
    plain,
    read_cards,
    read_slots,
    read_total,
    read_winner,
    unplayed_status,
)
from domain.language import _, joined

HANDS = ("player", "banker")
DEAL = ("cards",)
PER_PLACE = tuple(f"{side}{n}" for n in (1, 2, 3) for side in HANDS)
PER_SLOT = tuple(f"card{n}" for n in range(1, 7))
TOTALS = ("player_total", "banker_total", "winner")  # of a file that has no cards
_LAYOUTS = (HANDS, PER_PLACE, DEAL, PER_SLOT)
_CLAIMS = ("player_total", "banker_total", "winner", "status")
# Whatever they hold: table `T2` reads as two cards, and a bet on Banker as a result.
OTHER_SUBJECT = re.compile(
    "table|seat|date|time|burn|bet|wager|stake|pick|predict|prev|next|last|pair|kind|[注桌台]"
)


class NoCards(NeedsAnswer):
    """Nothing in this sheet looks like cards."""


@dataclass(frozen=True, slots=True)
class Columns:
    names: Sequence[str]
    at: Mapping[str, int]
    layout: tuple[str, ...]
    keeps_empty_slots: bool  # so a fifth slot is Player's even if Player had to stand
    zero_is_empty: bool  # in a third card's column, where tens are written some other way

    def __str__(self) -> str:
        return ", ".join(f"{field} = {_label(self.names, n)}" for field, n in self.at.items())


def parse_choices(choices: Iterable[str]) -> dict[str, str]:
    """From `FIELD=HEADER` texts. An empty HEADER leaves the field out."""
    chosen: dict[str, str] = {}
    for choice in choices:
        field, equals, name = choice.partition("=")
        field = field.strip().lower()
        if not equals or field not in FIELDS:
            problem = _(
                "{choice} is not FIELD=HEADER. The fields are cards, player, banker,"
                " player_total, banker_total, winner, status, player1 to banker3, card1 to card6.",
                choice=repr(choice[:60]),
            )
            raise BadValue(problem, "column")
        if field in chosen:
            raise BadValue(_("The column for {field} is given twice.", field=field), "column")
        chosen[field] = name.strip()
    return chosen


def find_columns(names: Sequence[str], sample: Sequence[Row], chosen: Mapping[str, str]) -> Columns:
    search = _Search(names, sample, chosen)
    layout = search.layout()
    for field in _CLAIMS:
        search.claim(field)
    at = {field: search.at[field] for field in (*layout, *_CLAIMS) if field in search.at}
    if layout == DEAL:
        deals = [read_slots(cell) or () for cell in search.values[at["cards"]]]
        gaps = any(len(slots) == 6 and slots[4] is None for slots in deals)
    else:
        gaps = {"card5", "card6"} <= at.keys() and any(
            is_blank(row.cell(at["card5"])) and read_cards(row.cell(at["card6"])) for row in sample
        )
    opening = [cell for field in layout[:4] for cell in search.values[at[field]]]
    tens = {plain(cell) for cell in opening if read_cards(cell) == (0,)}
    return Columns(names, at, layout, gaps, zero_is_empty=bool(tens) and "0" not in tens)


class _Search:
    def __init__(self, names: Sequence[str], rows: Sequence[Row], chosen: Mapping[str, str]):
        width = max([len(names), *(len(row.cells) for row in rows)])
        self.names = [*names, *[""] * (width - len(names))]
        self.values = [[r.cell(n) for r in rows if not is_blank(r.cell(n))] for n in range(width)]
        self.chosen = chosen
        self.at = {field: self._called(name, field) for field, name in chosen.items() if name}
        if len(set(self.at.values())) < len(self.at):
            raise BadValue(_("One column is given for two fields."), "column")
        self.named = self._suggested_fields()

    def layout(self) -> tuple[str, ...]:
        layouts = [one for one in _LAYOUTS if self.at.keys() & one] or _LAYOUTS
        # Names whose content agrees come first. Names alone come last: their rows will be faulted.
        for look in (self._by_name_and_content, self._by_content, self._by_name):
            for layout in layouts:
                found = {field: look(field) for field in layout if field not in self.chosen}
                if all(field in self.at or found.get(field) for field in layout[:4]):
                    for field, columns in found.items():
                        # A third card's column must not be lost because its content is odd.
                        self._take(field, columns or self._by_name(field))
                    return layout
        # If only some of the cards were found, the totals must not pass for a full check.
        has_cards = layouts is not _LAYOUTS or any(
            self._by_name_and_content(field) for field in HANDS if field not in self.chosen
        )
        if not has_cards and all(field in self.at or self._found(field) for field in TOTALS):
            return TOTALS
        problem = _("Cannot tell which columns hold the cards.")
        advice = _("If one of them holds the whole deal, name it as cards.")
        raise NoCards(joined([problem, self._listing(), advice]), *HANDS)

    def claim(self, field: str) -> None:
        if field not in self.chosen:
            self._take(field, self._found(field))

    def _found(self, field: str) -> list[int]:
        if field in self.chosen:
            return []
        return self._by_name_and_content(field) or self._by_content(field) or self._by_name(field)

    def _take(self, field: str, columns: Sequence[int]) -> None:
        # `B` and `Banker` are one answer, whichever column gives it.
        read = read_winner if field == "winner" else str
        if len({tuple(read(cell) or cell for cell in self.values[n]) for n in columns}) > 1:
            choices = joined((_label(self.names, n) for n in columns[:20]), _(" or "))
            problem = _("Cannot tell whether {field} is in {either}.", field=field, either=choices)
            raise NeedsAnswer(problem, *(HANDS if field == "player" else [field]))
        if columns:
            self.at[field] = columns[0]

    def _by_name(self, field: str) -> list[int]:
        return [n for n in self._free() if self.named[n] == field]

    def _by_name_and_content(self, field: str) -> list[int]:
        named = self._by_name(field)
        return [n for n in named if self._holds(n, field, 0.5)]

    def _by_content(self, field: str) -> list[int]:
        if field not in (*HANDS, *DEAL, "winner"):
            return []
        if named := self._by_name_and_content(field):
            return named
        # A name that the content belies is passed over, but one side's hand is never the other's.
        spare = [n for n in self._free() if field not in HANDS or self.named[n] not in HANDS]
        spare = [n for n in spare if not OTHER_SUBJECT.search(plain(self.names[n]))]
        found = [n for n in spare if self._holds(n, field, 0.7)]
        if field == "winner":
            return [n for n in found if set(map(plain, self.values[n])) != {"t"}]  # not tens
        # With one column of hands, it would be both Player's and Banker's.
        other_is_known = any(side in self.at or self._by_name_and_content(side) for side in HANDS)
        return found if field in DEAL or other_is_known or len(found) > 1 else []

    def _suggested_fields(self) -> list[str | None]:
        named = [field_named(name) for name in self.names]
        by_side = {side: [n for n, field in enumerate(named) if field == side] for side in HANDS}
        if all(len(columns) == 3 for columns in by_side.values()):  # P B P B P B
            for side, columns in by_side.items():
                for number, n in enumerate(columns, 1):
                    named[n] = f"{side}{number}"
        # `Player` over numbers is a total if `Banker` is too. By itself it may be a seat.
        totals = {
            side: [n for n in columns if named[n] == side and self._holds(n, f"{side}_total", 0.7)]
            for side, columns in by_side.items()
        }
        # Beside a `Tie` over numbers, they are stakes or counts.
        has_tie = any(
            plain(name).rpartition(".")[2] == "tie" and self._holds(n, "player_total", 0.7)
            for n, name in enumerate(self.names)
        )
        for side, columns in totals.items():
            for n in columns if all(totals.values()) and not has_tie else ():
                named[n] = f"{side}_total"
        for n, name in enumerate(self.names):
            if named[n] == "cards" and self.values[n] and all(map(str.isdigit, self.values[n])):
                named[n] = None  # `Hand` over the hands' numbers
            elif named[n] is None and self._holds(n, "player", 0.7):
                named[n] = side_mentioned(name)
            elif named[n] is None and (total := total_mentioned(name)) and total not in named:
                is_digits = all(read_total(cell) in range(10) for cell in self.values[n])
                named[n] = total if is_digits else None  # and not a sum of money
        return named

    def _holds(self, column: int, field: str, share: float) -> bool:
        values = self.values[column]
        return bool(values) and sum(map(_test_for(field), values)) >= share * len(values)

    def _free(self) -> list[int]:
        return [n for n in range(len(self.names)) if n not in self.at.values()]

    def _called(self, name: str, field: str) -> int:
        found = [n for n, header in enumerate(self.names) if key_of(header) == key_of(name)]
        if re.fullmatch(r"#[0-9]{1,3}", name) or (not found and re.fullmatch(r"[0-9]{1,3}", name)):
            found = [n for n in range(len(self.names)) if n + 1 == int(name.lstrip("#"))]
        if len(found) == 1:
            return found[0]
        name = repr(name[:60])
        if not found:
            problem = _("No column is called {name}.", name=name)
            raise NoCards(joined([problem, self._listing()]), field)
        problem = _("Several columns are called {name}.", name=name)
        raise BadValue(joined([problem, _("Give a number, as #{n}.", n=found[0] + 1)]), "column")

    def _listing(self) -> str:
        labels = [_label(self.names, n) for n in range(min(len(self.names), 20))]
        return _("The columns are {columns}.", columns=", ".join(labels))


def _test_for(field: str) -> Callable[[str], bool]:
    if field == "winner":
        return lambda cell: bool(read_winner(cell) or unplayed_status(cell))
    if field == "status":
        return lambda cell: bool(unplayed_status(cell))
    if field.endswith("_total"):
        return lambda cell: read_total(cell) is not None
    counts = (2, 3) if field in HANDS else (4, 5, 6) if field in DEAL else (1,)
    return lambda cell: len(read_cards(cell) or ()) in counts


def _label(names: Sequence[str], column: int) -> str:
    name = " ".join(names[column].split()) if column < len(names) else ""
    return repr(name[:40]) if name else f"#{column + 1}"
