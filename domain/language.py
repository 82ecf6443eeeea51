"""Text for people, marked for gettext and translated only when it is shown.

`_("There is no seat {seat}.", seat="9")` is a `Text`: a `str` that holds the English. So a program
that compares or stores it, or writes it to JSON or CSV, sees no difference. `str()`, `format()` and
a template give it in the reader's language. `+`, `join` and other methods of `str` lose that: build
on a text by passing it as a value to another, or with `joined`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from enum import StrEnum
from functools import lru_cache
from gettext import NullTranslations
from typing import Self

ENGLISH = NullTranslations()
_catalogue = ContextVar("catalogue", default=ENGLISH)
current_catalogue = _catalogue.get


@contextmanager
def showing_in(catalogue: NullTranslations) -> Iterator[None]:
    token = _catalogue.set(catalogue)
    try:
        yield
    finally:
        _catalogue.reset(token)


class Text(str):
    __slots__ = ("_say",)
    _say: Callable[[NullTranslations], str]

    def __new__(cls, say: Callable[[NullTranslations], str]) -> Self:
        if _catalogue.get() is not ENGLISH:
            with showing_in(ENGLISH):
                return cls(say)
        text = str.__new__(cls, say(ENGLISH))
        text._say = say
        return text

    def __str__(self) -> str:
        catalogue = _catalogue.get()
        return super().__str__() if catalogue is ENGLISH else self._say(catalogue)

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (super().__str__(),)

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _(message: str, /, **values: object) -> Text:
    """`message` is a literal, so that Babel finds it, and names its values in braces."""
    if not values:
        return _without_values(message)
    if values.get("day"):
        values["day"] = day_text(values["day"])
    return Text(lambda catalogue: catalogue.gettext(message).format(**values))


@lru_cache(4096)
def _without_values(message: str) -> Text:
    return Text(lambda catalogue: catalogue.gettext(message).format())


def ngettext(one: str, many: str, count: int, /, **values: object) -> Text:
    """The number is the value `{count}`."""
    return Text(
        lambda catalogue: catalogue.ngettext(one, many, count).format(count=count, **values)
    )


def pgettext(meaning: str, message: str, /, **values: object) -> Text:
    """For a word that English uses for two things."""
    return Text(lambda catalogue: catalogue.pgettext(meaning, message).format(**values))


# Chinese has full-width marks, with no space after them.
_SEPARATORS: dict[str, str] = {
    ", ": pgettext("between items", ", "),
    "; ": pgettext("between clauses", "; "),
    ". ": pgettext("between sentences", ". "),
}


def joined(parts: Iterable[object], separator: str = " ") -> Text:
    """Whole sentences, or the items of a list. Empty ones are left out."""
    separator = _SEPARATORS.get(separator, separator)
    kept = [part for part in parts if part]
    return Text(lambda _catalogue: str(separator).join(map(str, kept)))


def day_text(day: object) -> Text:
    """A date, or its ISO text, which is also how English writes it. `_` does this to `{day}`."""
    return Text(lambda catalogue: _day_in(catalogue, str(day)))


def locale_of(catalogue: NullTranslations) -> str:
    return catalogue.info().get("language", "en")


@lru_cache(2000)
def _day_in(catalogue: NullTranslations, text: str) -> str:
    locale = locale_of(catalogue)
    if locale.partition("_")[0] == "en":
        return text
    from babel.dates import format_date  # which no command needs, and is slow to load

    try:
        return format_date(date.fromisoformat(text), locale=locale)
    except ValueError:  # a refusal may quote what was given for a day
        return text


def translate(catalogue: NullTranslations, forms: Sequence[str], count: int) -> str:
    """A template that was marked with `N_`, or the two that were marked with `Nn_`."""
    one, *many = forms
    return catalogue.ngettext(one, many[0], count) if many else catalogue.gettext(one)


def N_(message: str, /) -> str:  # noqa: N802 - gettext's own name
    """Marks a template that is translated and filled in later."""
    return message


def Nn_(one: str, many: str, /) -> tuple[str, str]:  # noqa: N802
    """The same, for a template that goes by the number `{count}`."""
    return one, many


class Labelled(StrEnum):
    """Each member is written as its stored value, and then its name for people."""

    label: str

    def __new__(cls, value: str, label: str = "") -> Self:
        member = str.__new__(cls, value)
        member._value_, member.label = value, label
        return member

    @property
    def word(self) -> Text:
        """The label as it stands inside a sentence."""
        return Text(lambda _catalogue: str(self.label).lower())
