"""What Sabot itself has to say in the log: a code and its values, and never a sentence.

`Hold.GAP(cause=...)` is a `Message`. As a `str` it is the English, as the first release stored it,
so an event's field may hold either. The log keeps `{"code": "hold.gap", "values": {...}}`.
"""

import json
import re
from collections.abc import Callable, Mapping
from enum import Enum
from gettext import NullTranslations
from typing import Any

from domain.language import Text, translate

WORDINGS: dict[str, "Wording"] = {}
# How a value is shown, by its name. Any other is shown as it is.
SHOWN: dict[str, Callable[[Any], object]] = {}
_FIELD = re.compile(r"\\{(\w+)\\}")  # in an escaped template


class Message(Text):
    __slots__ = ("code", "values")
    code: str
    values: Mapping[str, Any]


class Wording(Enum):
    """Its members are templates. Their names, and their values' names, are stored and stay."""

    def __init__(self, *template: str) -> None:
        self.code = f"{type(self).__name__}.{self.name}".lower()
        self.template = template  # one, or a singular and a plural
        WORDINGS[self.code] = self

    def __call__(self, **values: Any) -> Message:
        def say(catalogue: NullTranslations) -> str:
            text = translate(catalogue, self.template, values.get("count", 1))
            return text.format_map({n: SHOWN[n](v) if n in SHOWN else v for n, v in values.items()})

        message = Message(say)
        message.code, message.values = self.code, values
        return message

    @classmethod
    def read(cls, english: str) -> Message:
        """For a cause that a journal or a heartbeat keeps in English, for people to read."""
        for wording in cls:
            pattern = _FIELD.sub(r"(?P<\1>.*)", re.escape(wording.template[0]))
            if found := re.fullmatch(pattern, english, re.DOTALL):
                return wording(**found.groupdict())
        raise LookupError(f"No wording fits {english!r}.")


def facts_of(value: Any) -> Any:
    """With each message in it as its code and values, fit for JSON."""
    if isinstance(value, Message):
        return {"code": value.code, "values": {n: facts_of(v) for n, v in value.values.items()}}
    return [facts_of(each) for each in value] if isinstance(value, list) else value


def from_facts(facts: Any) -> Any:
    """The inverse of `facts_of`."""
    if isinstance(facts, dict) and isinstance(values := facts.get("values"), dict):
        return WORDINGS[facts["code"]](**{n: from_facts(v) for n, v in values.items()})
    return [from_facts(each) for each in facts] if isinstance(facts, list) else facts


def to_column(text: str) -> str:
    """For a read row. A message is JSON after a line break, with which no plain text begins."""
    return "\n" + json.dumps(facts_of(text)) if isinstance(text, Message) else text


def from_column(column: str) -> str:
    text: str = from_facts(json.loads(column)) if str.startswith(column, "\n") else column
    return text
