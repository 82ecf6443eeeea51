"""A JSON history as a table, with a row for each record and a column for each key."""

import sys
from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from domain.errors import BadValue
from domain.files.histories.columns import HANDS, NoCards
from domain.files.histories.delimited import CUT_OFF, MOST_COLUMNS, Row
from domain.files.histories.header import SAMPLE_ROWS, key_of
from domain.files.histories.json_cells import Flattener, Likeness
from domain.files.histories.json_records import Record, read_records
from domain.language import _
from domain.saved_text import with_plain_spaces

_NOT_A_ROUND = _("The record is not a round.")
_ROOM_FOR_FIELDS = 100  # of the columns, so that no number of other keys crowds out a hand


class _Kept(NamedTuple):
    line: int
    column: int
    within: tuple[str, ...] | None
    likeness: Likeness
    columns: tuple[int | None, ...]
    cells: tuple[str, ...]
    fault: str | None
    aside: str | None


class JsonTable:
    """Reads the whole text at once, so that it is refused before any verdict is given."""

    def __init__(self, text: str, known: Sequence[str]) -> None:
        self.names: list[str] = []
        self._flattener = Flattener(known, len(text))
        self._by_key: dict[str, int] = {}
        self._by_name: dict[str, int | None] = {}
        self._last_columns: tuple[int | None, ...] = ()
        self._with_new_keys: list[_Kept] = []
        records, stranger = [], None
        for record in read_records(with_plain_spaces(text), self._flattener):
            records.append(self._keep(record, record.cells if record.likeness else {}))
            stranger = stranger or (record if record.cells else None)
        # A list with no round in it is about something else, such as the patrons.
        lists = {kept.within for kept in records if kept.likeness}
        self._records = [kept for kept in records if kept.within in lists or kept.within is None]
        if not lists:
            raise _no_rounds(records, stranger)

    def rows(self) -> Iterator[Row]:
        return map(self._row, self._records)

    def sample(self) -> list[Row]:
        """The fullest rounds, and an example of every key, however late it first appears."""
        fullest = nlargest(SAMPLE_ROWS, self._records, key=lambda kept: kept.likeness)
        return [self._row(kept) for kept in {*fullest, *self._with_new_keys} if kept.likeness]

    def _keep(self, record: Record, cells: dict[str, str]) -> _Kept:
        width = len(self.names)
        columns = tuple(map(self._column, cells))
        if columns != self._last_columns:  # most records can share the one before's
            self._last_columns = columns
        texts = tuple(map(sys.intern, cells.values()))
        where = (record.line, record.column, record.within)
        kept = _Kept(*where, record.likeness, self._last_columns, texts, record.fault, record.aside)
        if len(self.names) > width:
            self._with_new_keys.append(kept)
        return kept

    def _column(self, name: str) -> int | None:
        """`playerHand` and `player_hand` are one column."""
        if name not in self._by_name:
            key, is_field = key_of(name), self._flattener.field(name)
            room = MOST_COLUMNS if is_field else MOST_COLUMNS - _ROOM_FOR_FIELDS
            if key not in self._by_key and len(self.names) < room:
                self._by_key[key] = len(self.names)
                self.names.append(name)
            self._by_name[name] = self._by_key.get(key)
        return self._by_name[name]

    def _row(self, kept: _Kept) -> Row:
        cells = [""] * len(self.names)
        for column, cell in zip(kept.columns, kept.cells, strict=True):
            if column is not None and cell:
                # Two spellings of one key must not hide each other.
                cells[column] = cell if cells[column] in ("", cell) else f"{cells[column]} & {cell}"
        aside = kept.aside or (None if kept.likeness or kept.fault else _NOT_A_ROUND)
        return Row(kept.line, cells, character=kept.column, fault=kept.fault, aside=aside)


def _no_rounds(records: Sequence[_Kept], stranger: Record | None) -> BadValue:
    if fault := next((kept.fault for kept in records if kept.fault), None):
        return BadValue(fault, "file")
    if records and records[-1].aside == CUT_OFF:
        return BadValue(_("The JSON is cut off before its first whole round."), "file")
    if stranger is None:
        return BadValue(_("The JSON holds no rounds. Each must be an object, in braces."), "file")
    keys = ", ".join(repr(name[:40]) for name in list(stranger.cells)[:20])
    problem = _("No record in the JSON looks like a round. The first has {keys}.", keys=keys)
    return NoCards(problem, *HANDS)
