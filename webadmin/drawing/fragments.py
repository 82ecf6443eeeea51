"""Parts of live screens that are drawn once and kept, since a card changes little of a screen.

    {{ kept(draw.scoreboard, roads, 30) }}     in place of     {{ draw.scoreboard(roads, 30) }}

The arguments are the whole key, so they must be hashable values, and the macro must depend on
nothing else: import it from another template, and let it ask neither who is looking nor the time.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache

from flask import Flask
from markupsafe import Markup

_MOST_KEPT = 2000  # 200 screens show about 1,000 different ones


def register(app: Flask) -> None:
    @lru_cache(_MOST_KEPT, typed=True)
    def kept(macro: Callable[..., Markup], /, *given: Hashable, **named: Hashable) -> Markup:
        return macro(*given, **named)

    app.add_template_global(kept)
