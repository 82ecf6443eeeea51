"""The reader's language, and marked text in templates.

A template marks text as Python does: `_("Round {round} is held", round=3)`. The message and its
values are escaped, but a message may hold `<b>`, `<strong>`, `<code>` and one `<a>`, whose address
is the value `href`. Jinja's own extension is not used, because it writes values as `%(round)s`.

The language holds only while something is being shown, so no command can store a translation.
"""

import io
import re
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import Any, NamedTuple

from babel.messages import Catalog, mofile, pofile
from flask import Flask, has_request_context, request
from jinja2 import Template
from markupsafe import Markup, escape

from domain.language import ENGLISH, current_catalogue, showing_in

TRANSLATIONS = Path(__file__).parents[1] / "translations"
_ESCAPED_TAG = re.compile("&lt;(/?(?:a|b|strong|code))&gt;")


class Language(NamedTuple):
    tag: str  # as HTML names it
    catalogue: NullTranslations
    for_scripts: dict[str, str]  # the translations that static/language.js needs


DEFAULT = Language("en", ENGLISH, {})


def register(app: Flask) -> None:
    app.jinja_env.template_class = _Template
    app.jinja_env.globals.update(_=_gettext, ngettext=_ngettext, pgettext=_pgettext)
    app.add_template_global(reader_language)


def reader_language() -> Language:
    """Only the table display has a translation so far, and its address asks for it."""
    is_display = has_request_context() and request.blueprint == "display"
    if is_display and request.args.get("lang") == "zh":
        return _stored("zh_Hant")
    return DEFAULT


def translated(text: str) -> str:
    """For text that leaves by another way than a template."""
    with showing_in(reader_language().catalogue):
        return str(text)


def language_of(messages: Catalog) -> Language:
    compiled = io.BytesIO()
    mofile.write_mo(compiled, messages)
    catalogue = GNUTranslations(io.BytesIO(compiled.getvalue()))
    in_scripts = [str(m.id) for m in messages if any(f.endswith(".js") for f, _ in m.locations)]
    tag = str(messages.locale).replace("_", "-")
    return Language(tag, catalogue, {english: catalogue.gettext(english) for english in in_scripts})


@cache
def _stored(locale: str) -> Language:
    with (TRANSLATIONS / f"{locale}.po").open("rb") as file:
        return language_of(pofile.read_po(file, abort_invalid=True))


class _Template(Template):
    def render(self, *given: Any, **named: Any) -> str:
        with showing_in(reader_language().catalogue):
            return super().render(*given, **named)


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
    if all(type(value) in (int, str, Markup) for value in values.values()):
        safe = {name: v if type(v) is int else str(escape(v)) for name, v in values.items()}
        return Markup(str.format(html, **safe))
    return html.format(**values)


@cache
def _as_html(message: str) -> Markup:
    html = _ESCAPED_TAG.sub(r"<\1>", str(escape(message)))
    return Markup(html.replace("<a>", '<a href="{href}">'))
