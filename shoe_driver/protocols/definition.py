"""A reader's definition, as a table stores it, and what it says of one record.

Stored definitions spell out every setting, and are read here with no default and no limit. Those
belong to `reader_file.py`, and apply only to new ones. A setting that is added later must be
given here the value under which older definitions worked.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from operator import xor
from typing import Any

from shoe_driver.protocols.notation import bytes_of

_DIGITS = {"decimal": re.compile(rb" *[0-9]{1,9}"), "hex": re.compile(rb" *[0-9A-Fa-f]{1,7}")}


@dataclass(frozen=True, slots=True)
class Span:
    """A part of a record. Fields and bytes are counted from 1."""

    field: int
    at: int
    length: int  # 0: up to the field's end

    @property
    def _bytes(self) -> slice:
        return slice(self.at - 1, self.at - 1 + self.length if self.length else None)

    def cut(self, fields: list[bytes]) -> bytes:
        part = fields[self.field - 1][self._bytes] if self.field <= len(fields) else b""
        return part if len(part) >= self.length else b""

    def put(self, fields: list[bytes], part: bytes) -> None:
        field = bytearray(fields[self.field - 1].ljust(self.at - 1))
        field[self._bytes] = part.ljust(self.length)
        fields[self.field - 1] = bytes(field)


@dataclass(frozen=True, slots=True)
class Sequence(Span):
    format: str  # decimal, hex or byte
    first: int
    last: int

    def number_in(self, fields: list[bytes]) -> int | None:
        part = self.cut(fields)
        if self.format == "byte":
            number = int.from_bytes(part) if part else -1
        elif _DIGITS[self.format].fullmatch(part):
            number = int(part, 16 if self.format == "hex" else 10)
        else:
            return None
        # Some readers start from 0 and never return to it.
        return number if 0 <= number <= self.last else None

    def after(self, number: int) -> int:
        return number + 1 if number < self.last else self.first

    def spelt(self, number: int) -> bytes:
        if self.format == "byte":
            return number.to_bytes(self.length)
        return (b"%0*X" if self.format == "hex" else b"%0*d") % (self.length, number)


@dataclass(frozen=True, slots=True)
class Check:
    kind: str  # xor or sum
    format: str  # byte or hex
    place: str  # before_end or after_end
    covers: list[str]  # of start, record and end

    @property
    def length(self) -> int:
        return 2 if self.format == "hex" else 1

    def of(self, start: bytes, record: bytes, end: bytes) -> bytes:
        data = start * ("start" in self.covers) + record + end * ("end" in self.covers)
        value = reduce(xor, data, 0) if self.kind == "xor" else sum(data) % 256
        return b"%02X" % value if self.format == "hex" else bytes([value])

    def agrees(self, sent: bytes, start: bytes, record: bytes, end: bytes) -> bool:
        return self.of(start, record, end) == (sent.upper() if self.format == "hex" else sent)


@dataclass(frozen=True, slots=True)
class Pattern:
    """Bytes to look for. There is nothing to try twice, so no pattern can be slow."""

    text: bytes
    any_start: bool
    any_end: bool

    @staticmethod
    def parse(text: str) -> "Pattern":
        return Pattern(bytes_of(text.strip("*")), text.startswith("*"), text.endswith("*"))

    def fits(self, data: bytes) -> bool:
        if self.any_start:
            return self.text in data if self.any_end else data.endswith(self.text)
        return data.startswith(self.text) if self.any_end else data == self.text


class Definition:
    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.start = bytes_of(stored["start"])
        self.ends = tuple(map(bytes_of, stored["end"]))
        self.prefix = bytes_of(stored["prefix"])
        self.separator = bytes_of(stored["separator"])
        self.fields: int = stored["fields"]
        self.length: int = stored["length"]  # 0: it varies
        code = stored["code"]
        self.code = Span(code["field"], code["at"], code["length"])
        self.form: str = code["form"]
        self.sequence = Sequence(**stored["sequence"]) if "sequence" in stored else None
        self.check = Check(**stored["check"]) if "check" in stored else None
        self.unread = [Pattern.parse(text) for text in stored["unread"]]
        self.ignore = [Pattern.parse(text) for text in stored["ignore"]]
        # How many bytes of the check stand on each side of the end.
        length = self.check.length if self.check else 0
        self.after_end = length if self.check and self.check.place == "after_end" else 0
        self.before_end = length - self.after_end

    def split(self, record: bytes) -> list[bytes]:
        return record.split(self.separator) if self.separator else [record]

    def code_in(self, record: bytes) -> bytes:
        """Empty if the record has another shape, as when two have run together."""
        fields = self.split(record)
        if len(fields) != self.fields or self.length not in (0, len(record)):
            return b""
        return self.code.cut(fields).strip(b" ")

    def is_among(self, patterns: list[Pattern], record: bytes) -> bool:
        code = self.code.cut(self.split(record)).strip(b" ")
        return any(pattern.fits(record) or pattern.fits(code) for pattern in patterns)

    def record_of(self, code: bytes, number: int) -> bytes:
        fields = [b""] * self.fields
        self.code.put(fields, code)
        if self.sequence:
            self.sequence.put(fields, self.sequence.spelt(number))
        return self.separator.join(fields).ljust(self.length)

    def frame_of(self, record: bytes) -> bytes:
        body, end = self.prefix + record, self.ends[0]
        check = self.check.of(self.start, body, end) if self.check else b""
        return self.start + body + (end + check if self.after_end else check + end)

    def end_of(self, data: bytes) -> bytes:
        """The longest of the ends with which these bytes finish, if any."""
        return max((end for end in self.ends if data.endswith(end)), key=len, default=b"")

    def opened(self, frame: bytes) -> tuple[bytes, bool]:
        """A whole frame's prefix and record, and whether its check holds."""
        inner = frame[len(self.start) : len(frame) - self.after_end]
        end = self.end_of(inner)
        body = inner[: max(0, len(inner) - len(end) - self.before_end)]
        sent = frame[-self.after_end :] if self.after_end else inner[len(body) : -len(end)]
        return body, not self.check or self.check.agrees(sent, self.start, body, end)
