"""Small things that are drawn once and kept, since every table's screens have the same ones.

    {{ kept(cards.name_of, rank, suit) }}      in place of     {{ cards.name_of(rank, suit) }}
    {{ each_kept(bead, marks) }}               in place of a loop that calls `bead(mark)`

The language and the arguments are the whole key, so those must be hashable, and the macro must
depend on nothing else: import it from another template, and let it ask neither who nor when.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache

from flask import Flask
from markupsafe import Markup

from domain.language import current_catalogue

Macro = Callable[..., Markup]
_MOST_KEPT = 2000
_MOST_ITEMS_KEPT = 12_000  # most of them the marks of roads


def register(app: Flask) -> None:
    def draw(_language: object, macro: Macro, /, *given: Hashable, **named: Hashable) -> Markup:
        return macro(*given, **named)

    # Jinja gives each template a `ChainMap` of the globals, which every import and include walks.
    shared = app.jinja_env.globals
    app.jinja_env.make_globals = lambda d: {**shared, **d} if d else shared  # type: ignore[method-assign]
    drawn = lru_cache(_MOST_KEPT, typed=True)(draw)
    drawn_item = lru_cache(_MOST_ITEMS_KEPT)(draw)

    @app.template_global()
    def kept(macro: Macro, /, *given: Hashable, **named: Hashable) -> Markup:
        return drawn(current_catalogue(), macro, *given, **named)

    @app.template_global()
    def each_kept(macro: Macro, items: Iterable[Hashable], /, *given: Hashable) -> Markup:
        """For small things, of which there are many."""
        language = current_catalogue()
        return Markup("".join([drawn_item(language, macro, item, *given) for item in items]))
