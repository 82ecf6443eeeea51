"""The reader's language, and marked text in templates.

A template marks text as Python does: `_("Round {round} is held", round=3)`. The message and its
values are escaped, but a message may hold `<b>`, `<strong>`, `<code>` and one `<a>`, whose address
is the value `href`. A value named `day` is written as the reader's locale writes a date. Jinja's
own extension is not used, because it writes values as `%(round)s`.

The language holds only while something is being shown, so no command can store a translation.
"""

import re
from collections.abc import Callable
from datetime import timedelta
from functools import cache
from typing import Any

from flask import Flask, Response, has_request_context, request, session
from jinja2 import Template
from markupsafe import Markup, escape

from domain.language import Text, current_catalogue, day_text, showing_in
from webadmin.site import catalogues, preferences
from webadmin.site.catalogues import Language, Pair

DEFAULT = catalogues.load("en")
SESSION_KEY = "language"
_ESCAPED_TAG = re.compile("&lt;(/?(?:a|b|strong|code))&gt;")
_IN_TWO = Markup('<span class="both"><span>{}</span> <span lang="{}">{}</span></span>')
# To a browser `zh` is Simplified, but links of the first release mean Traditional by it.
_OLD_LINKS = {"zh": "zh-Hant"}
_SCREEN_REMEMBERS = timedelta(days=400)  # the longest that browsers allow


def reader_language() -> Language:
    if not has_request_context():
        return DEFAULT
    if "sabot.language" not in request.environ:
        tags = _wanted()
        is_default = tags in ([], ["en"])
        request.environ["sabot.language"] = DEFAULT if is_default else catalogues.load(*tags)
    language: Language = request.environ["sabot.language"]
    return language


def default_language() -> Language:
    return DEFAULT


def register(app: Flask, language: Callable[[], Language] = reader_language) -> None:
    class InLanguage(Template):
        def render(self, *given: Any, **named: Any) -> str:
            with showing_in(language().catalogue):
                return super().render(*given, **named)

    app.jinja_env.template_class = InLanguage
    app.jinja_env.globals.update(_=_gettext, ngettext=_ngettext, pgettext=_pgettext, both=_both)
    app.jinja_env.globals.update(reader_language=language, language_names=catalogues.names)


def remember(tag: str, response: Response) -> None:
    """For this session, and for whoever uses this screen later without a choice of their own."""
    session[SESSION_KEY] = tag
    preferences.remember(response, "language", tag, _SCREEN_REMEMBERS)


def translated(text: str) -> str:
    """For text that no template renders, such as a flashed message."""
    with showing_in(reader_language().catalogue):
        return str(text)


def _wanted() -> list[str]:
    """No tag, one, or the two that a display's link names."""
    has_token = request.authorization and request.authorization.type == "bearer"
    if request.path.startswith("/api/") and (has_token or request.path.endswith("/docs")):
        return []
    if request.blueprint == "display":
        named = re.split("[ ,]+", request.args.get("lang", "")[:80])
        if tags := catalogues.tags_for(_OLD_LINKS.get(each, each) for each in named):
            return tags[:2]
    chosen = session.get(SESSION_KEY, ""), preferences.recall("language")
    accepted = [tag for tag, quality in request.accept_languages[:20] if quality > 0]
    return catalogues.tags_for([*chosen, *accepted])[:1]


def _both(caller: Callable[[], Markup]) -> Markup:
    """`{% call both() %}` draws its body again in a display's second language, if it has one."""
    pair = current_catalogue()
    if not isinstance(pair, Pair):
        return caller()
    with showing_in(pair.first.catalogue):
        first = caller()
    with showing_in(pair.second.catalogue):
        second = caller()
    return first if first == second else _IN_TWO.format(first, pair.second.tag, second)


def _gettext(message: str, /, **values: object) -> Markup:
    return _filled_in(current_catalogue().gettext(message), values)


def _ngettext(one: str, many: str, count: int, /, **values: object) -> Markup:
    return _filled_in(current_catalogue().ngettext(one, many, count), {"count": count, **values})


def _pgettext(meaning: str, message: str, /, **values: object) -> Markup:
    return _filled_in(current_catalogue().pgettext(meaning, message), values)


def _filled_in(message: str, values: dict[str, object]) -> Markup:
    """`Markup.format` took a sixth of a console's time. Plain values need only `str.format`."""
    html = _as_html(message)
    if not values and "{" not in html:
        return html
    if values.get("day"):
        values["day"] = str(day_text(values["day"]))
    if all(type(value) in (int, str, Text, Markup) for value in values.values()):
        safe = {name: v if type(v) is int else str(escape(v)) for name, v in values.items()}
        return Markup(str.format(html, **safe))
    return html.format(**values)


@cache
def _as_html(message: str) -> Markup:
    html = _ESCAPED_TAG.sub(r"<\1>", str(escape(message)))
    return Markup(html.replace("<a>", '<a href="{href}">'))
