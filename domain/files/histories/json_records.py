"""The records of a JSON or JSON Lines file, wherever in it they are kept.

What holds the records is walked as text, and only one record at a time is decoded. So each has its
line, memory stays bounded, and a file that is cut off still gives the rounds before the cut.
"""

import json
import re
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

from domain.errors import BadValue
from domain.files.histories.delimited import CUT_OFF
from domain.files.histories.json_cells import DEEPEST, Cells, Flattener, Likeness, Members, too_deep
from domain.files.histories.limits import MOST_LINES
from domain.language import _, joined

LONGEST_RECORD = 200_000
MOST_DAMAGED_LINES = 1000

_DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str
)
_SPACE = re.compile(r"[\s\ufeff]*")
_LINE = re.compile(r"[^\s\ufeff].*")
_COMMENT_LINE = re.compile(r"^[ \t]*+(?:#|//|```).*", re.MULTILINE)
_CHARACTERS = r'(?:[^"\\\n]++|\\.)*+'
_KEY = re.compile(rf'"({_CHARACTERS})"\s*+:\s*+')
_SCALAR = re.compile(rf'"{_CHARACTERS}"|-?[0-9][0-9.eE+-]*|true|false|null|NaN|-?Infinity')
_UNFINISHED = re.compile(rf'(?:"{_CHARACTERS}["\\]?|[\w-]{{0,8}})\s*+')
# A title may be in brackets, and so may a hand in a CSV file.
_FIRST_KEY = re.compile(r"""\{\s*(?:["'“][^"\n]*["'”]|\w+)\s*:""")
_ONLY_JSON_BEGINS = re.compile(r'\{\s*["}]|\[\s*[\[\]{]|[\[{] *\n')


@dataclass(frozen=True, slots=True)
class Record:
    line: int
    column: int
    within: tuple[str, ...] | None  # the keys of the arrays that lead to it, if it could be read
    cells: Cells = field(default_factory=dict)
    likeness: Likeness = Likeness.NONE
    fault: str | None = None
    aside: str | None = None


class _BrokenError(Exception):
    def __init__(self, at: int) -> None:
        self.at = at


def is_json(text: str) -> bool:
    top = _COMMENT_LINE.sub("", text[:10_000]).lstrip()
    return top.startswith(("[", "{")) and bool(
        _ONLY_JSON_BEGINS.match(top) or _FIRST_KEY.search(top)
    )


def read_records(text: str, flattener: Flattener) -> Iterator[Record]:
    """A damaged line of JSON Lines spoils no other. Damage to a single document refuses it."""
    text = _COMMENT_LINE.sub("", text)
    top = [line[0].rstrip() for line in islice(_LINE.finditer(text), 20)]
    is_by_line = _is_a_value_a_line(top)
    walk = _Walk(text, flattener, is_by_line)
    if not is_by_line:
        yield from walk.stretch(0, len(text))
        return
    for line in _LINE.finditer(text):
        yield from walk.stretch(*line.span())


def _is_a_value_a_line(lines: Sequence[str]) -> bool:
    """Within one document, a comma would stand between two values."""
    return any(
        above[0] == below[0] == lines[0][0] and above[-1] in "]}"
        for above, below in pairwise(lines)
    ) or (len(lines) > 1 and lines[0][0] + lines[0][-1] == "{}" and lines[1][0] not in ",]}")


class _Walk:
    def __init__(self, text: str, flattener: Flattener, is_by_line: bool) -> None:
        self._text, self._flattener = text, flattener
        self._end = len(text)
        self._is_by_line = is_by_line
        self._lists_of_rounds: set[tuple[str, ...]] = set()
        self._values = self._rounds = self._damaged_lines = 0
        self._counted_to, self._line, self._line_start = 0, 1, 0

    def stretch(self, at: int, end: int) -> Iterator[Record]:
        self._end = end
        try:
            while (at := self._past_space(at)) < end:
                if self._text[at] not in "[{":
                    raise _BrokenError(at)
                at = yield from self._value(at, (), 0)
        except _BrokenError as broken:
            line, column = self._place(broken.at)
            is_last = _SPACE.fullmatch(self._text, end)
            if self._text[at] in "[{" and is_last and self._stops_short(broken.at):
                yield Record(line, 1, None, aside=CUT_OFF)
                return
            found = self._text[broken.at : min(broken.at + 20, end)].partition("\n")[0]
            problem = _(
                "The JSON is not valid at line {line}, column {column}: {found} is not expected.",
                line=line,
                column=column,
                found=repr(found) if found else _("the end of the line"),
            )
            if not self._is_by_line:
                raise BadValue(problem, "file") from None
            self._damaged_lines += 1
            if self._damaged_lines > MOST_DAMAGED_LINES:
                many = _("More than {n:,} lines are not JSON.", n=MOST_DAMAGED_LINES)
                raise BadValue(joined([many, problem]), "file") from None
            yield Record(line, 1, None, fault=problem)

    def _value(self, at: int, within: tuple[str, ...], depth: int) -> Generator[Record, None, int]:
        """Returns where the value ends."""
        self._count()
        if depth > DEEPEST:
            raise too_deep()
        if self._text.startswith("[", at, self._end):
            return (yield from self._contents(at, within, depth))
        if not self._text.startswith("{", at, self._end):
            if scalar := _SCALAR.match(self._text, at, self._end):
                return scalar.end()
            raise _BrokenError(at)
        line, column = self._place(at)
        members, end = self._object(at)
        if members is not None and (record := self._flattener.record(members, depth)):
            if record[1]:
                self._rounds += 1
                self._lists_of_rounds.add(within)
            yield Record(line, column, within, *record)
            return end
        is_damaged = members is None and self._end - at <= LONGEST_RECORD
        if is_damaged and (self._is_by_line or within in self._lists_of_rounds):
            # This stops at the damage. The parts of a damaged round must not pass for rounds.
            deque(self._contents(at, within, depth), maxlen=0)
            raise _BrokenError(at)
        rounds_before = self._rounds
        end = yield from self._contents(at, within, depth)
        if members is None and self._rounds == rounds_before:
            fault = _("The record is not valid JSON.")
            if end - at > LONGEST_RECORD:
                most = f"{LONGEST_RECORD:,}"
                fault = _("The record is longer than the limit of {n} characters.", n=most)
            yield Record(line, column, within, fault=fault)
        return end

    def _object(self, at: int) -> "tuple[Members | None, int]":
        """None if it is too long or is damaged. Walking through it shows which."""
        for most in (4000, LONGEST_RECORD):  # most records are short, and copying takes time
            try:
                members, length = _DECODER.raw_decode(self._text[at : min(at + most, self._end)])
            except ValueError:
                continue
            except RecursionError:
                raise too_deep() from None
            return members, at + length
        return None, at

    def _contents(
        self, at: int, within: tuple[str, ...], depth: int
    ) -> Generator[Record, None, int]:
        closer = "]" if self._text[at] == "[" else "}"
        at = self._past_space(at + 1)
        while not self._text.startswith(closer, at, self._end):
            inner = within
            if closer == "}":
                if not (key := _KEY.match(self._text, at, self._end)):
                    raise _BrokenError(at)
                at = key.end()
                inner = (*within, key[1][:100]) if self._text.startswith("[", at) else within
            at = self._past_space((yield from self._value(at, inner, depth + 1)))
            if self._text.startswith(",", at, self._end):
                at = self._past_space(at + 1)
                if closer == "}" and self._text.startswith(closer, at):
                    raise _BrokenError(at)
            elif not self._text.startswith(closer, at, self._end):
                raise _BrokenError(at)
        return at + 1

    def _stops_short(self, at: int) -> bool:
        return bool(_UNFINISHED.fullmatch(self._text, at, self._end))

    def _past_space(self, at: int) -> int:
        space = _SPACE.match(self._text, at, self._end)
        return space.end() if space else at

    def _count(self) -> None:
        self._values += 1
        if self._values > MOST_LINES:
            most = f"{MOST_LINES:,}"
            problem = _("The file has more than the limit of {n} records. Split it.", n=most)
            raise BadValue(problem, "file")

    def _place(self, at: int) -> tuple[int, int]:
        """Lines are counted on from the last place, since places are asked for in order."""
        at = max(at, self._counted_to)
        if breaks := self._text.count("\n", self._counted_to, at):
            self._line += breaks
            self._line_start = self._text.rindex("\n", self._counted_to, at) + 1
        self._counted_to = at
        return self._line, at - self._line_start + 1
