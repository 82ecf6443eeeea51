"""Parts of live screens that are drawn once and kept, since a card changes little of a screen.

    {{ kept(draw.scoreboard, roads, 30) }}     in place of     {{ draw.scoreboard(roads, 30) }}

The language and the arguments are the whole key, so those must be hashable, and the macro must
depend on nothing else: import it from another template, and let it ask neither who nor when.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache

from flask import Flask
from markupsafe import Markup

from domain.language import current_catalogue

Macro = Callable[..., Markup]
_MOST_KEPT = 2000  # 200 screens show about 1,000 different ones


def register(app: Flask) -> None:
    @lru_cache(_MOST_KEPT, typed=True)
    def drawn(language: object, macro: Macro, /, *given: Hashable, **named: Hashable) -> Markup:
        return macro(*given, **named)

    @app.template_global()
    def kept(macro: Macro, /, *given: Hashable, **named: Hashable) -> Markup:
        return drawn(current_catalogue(), macro, *given, **named)
