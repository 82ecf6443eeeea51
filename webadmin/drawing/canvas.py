"""A table's screen as a list of parts, since a card or a bet changes few of them.

A part is a macro and its values, and is drawn as one line of HTML. The stream then sends only the
lines that are new. A macro must depend on nothing but its values and the language, so it asks
neither who nor when.
"""

import re
import sys
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from flask import current_app
from jinja2.runtime import Macro
from markupsafe import Markup

from domain.language import current_catalogue, showing_in
from webadmin.live.patches import Sections
from webadmin.site.language import reader_language

P = ParamSpec("P")
T = TypeVar("T")
Lines = list[str]

_MOST_SHARED = 5000  # most of them spots, each with a stake
_HOLE = re.compile(r"<hole (\w+)>")  # no value can pass for one, since values are escaped


class _Part(NamedTuple):
    values: tuple[object, ...]
    drawn: Any
    inside: "_Parts | None" = None  # of a group


_Parts = dict[Hashable, _Part]  # by their places


class Canvas:
    """For one screen, in its reader's language. Its parts are the macros of `templates`."""

    def __init__(self, *templates: str) -> None:
        modules = (vars(current_app.jinja_env.get_template(name).module) for name in templates)
        self._macros = {name: m for each in modules for name, m in each.items() if type(m) is Macro}
        self._catalogue = reader_language().catalogue
        self._before: _Parts = {}
        self._now = self._before

    def draw(
        self, lay_out: Callable[Concatenate["Canvas", P], T], *given: P.args, **named: P.kwargs
    ) -> T:
        self._before, self._now = self._now, {}
        with showing_in(self._catalogue):
            drawn = lay_out(self, *given, **named)
        self._before = self._now  # which frees what is no longer shown
        return drawn

    def own(self, macro: str, *values: object, key: Hashable = None) -> str:
        """A part that is this table's alone. It is drawn again when its values differ.

        `key` tells apart the parts that have the same macro.
        """
        return self._remembered(macro if key is None else (macro, key), macro, values, _as_line)

    def roads(self, macro: str, *values: object) -> Lines:
        """As `own`, but each mark is a line, which all tables that have that mark share."""
        return self._remembered(macro, macro, values, _as_shared_lines)

    def _remembered(
        self, place: Hashable, macro: str, values: tuple[object, ...], cut: Callable[[str], T]
    ) -> T:
        part = self._before.get(place)
        if part is None or part.values != values:
            part = _Part(values, cut(self._macros[macro](*values)))
        self._now[place] = part
        drawn: T = part.drawn
        return drawn

    def group(self, lay_out: Callable[..., Lines], *values: Any, key: Hashable = None) -> Lines:
        """`lay_out(canvas, *values)`, whose parts are not looked at until its values differ."""
        place = lay_out if key is None else (lay_out, key)
        part = self._before.get(place)
        if part is None or part.values != values:
            outer = self._before, self._now
            self._before, self._now = (part and part.inside) or {}, {}
            try:
                part = _Part(values, lay_out(self, *values), self._now)
            finally:
                self._before, self._now = outer
        self._now[place] = part
        lines: Lines = part.drawn
        return lines

    def shared(self, macro: str, *values: Hashable) -> str:
        """A part that is the same at many tables, such as a card. It is drawn once for all."""
        return _pieces(current_catalogue(), self._macros[macro], (), *values)[0]

    def around(self, macro: str, *values: Hashable, **inside: Lines) -> Lines:
        """A shared part that holds others. Each keyword is one more of the macro's arguments."""
        pieces = _pieces(current_catalogue(), self._macros[macro], tuple(inside), *values)
        lines = [pieces[0]]
        for at in range(1, len(pieces), 2):
            lines += inside[pieces[at]]
            lines.append(pieces[at + 1])
        return lines

    def whole(self, macro: str, *values: Hashable, **inside: Lines) -> Sections:
        """As `around`, for the outermost part. A stream passes over unchanged sections."""
        pieces = _pieces(current_catalogue(), self._macros[macro], tuple(inside), *values)
        return [inside[piece] if at % 2 else [piece] for at, piece in enumerate(pieces)]


@lru_cache(_MOST_SHARED, typed=True)
def _pieces(_language: object, macro: Macro, holes: tuple[str, ...], *values: Hashable) -> Lines:
    """Its HTML, and between each two pieces of that the name of a hole."""
    marked = {name: Markup("<hole {}>").format(name) for name in holes}
    return _HOLE.split(_as_line(macro(*values, **marked)))


def _as_line(html: str) -> str:
    """Not through `Markup`'s own methods, which would make a `Markup` of every line."""
    return " ".join(map(str.strip, str.splitlines(html)))


def _as_shared_lines(html: str) -> Lines:
    return [sys.intern(line) for line in map(str.strip, str.splitlines(html)) if line]
