"""Learning a deck's codes from its 52 cards, drawn in an order that the installer is told."""

import csv
import io
import re
from collections import Counter

from domain.game.cards import Card
from domain.model.readings import Gap, Passed
from shoe_driver.code_table import is_code
from shoe_driver.protocols import Decoded, Protocol

ORDER = [Card.parse(rank + suit) for suit in "SHDC" for rank in "A23456789TJQK"]
# What scanners commonly send when they see no code.
_NO_READ = re.compile(r"no[ _-]?read|NR|NG|error|\?+", re.IGNORECASE)


class Lesson:
    def __init__(self, protocol: Protocol) -> None:
        self._protocol = protocol
        self._cards: dict[str, Card] = {}

    @property
    def learnt(self) -> int:
        return len(self._cards)

    @property
    def wanted(self) -> Card | None:
        return ORDER[self.learnt] if self.learnt < len(ORDER) else None

    def hear(self, decoded: Decoded) -> str | None:
        """What to tell the installer, if the reading was a card or may have been one."""
        if isinstance(decoded.reading, Gap):
            return "The line lost or damaged a record."
        if not isinstance(decoded.reading, Passed) or self.wanted is None:
            return None
        code = self._protocol.code_in(decoded.frame).decode("latin-1")
        if not is_code(code) or _NO_READ.fullmatch(code):
            return "That card was not read."
        if code in self._cards:
            return f"That was {self._cards[code]} again."
        self._cards[code] = self.wanted
        return f"{self._cards[code]} is {code}."

    def odd_ones(self) -> list[Card]:
        """A code whose length hardly any other has may be a misreading."""
        lengths = Counter(map(len, self._cards))
        return [card for code, card in self._cards.items() if lengths[len(code)] < 4]

    def table(self) -> str:
        text = io.StringIO()
        rows = [(code, card.code) for code, card in self._cards.items()]
        csv.writer(text, lineterminator="\n").writerows([("code", "card"), *rows])
        return text.getvalue()
