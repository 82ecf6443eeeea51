"""The languages that there are: English, and one for each `.po` file in `translations/`."""

import io
from collections.abc import Iterable
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import NamedTuple

from babel import Locale
from babel.core import get_global, parse_locale
from babel.messages import Catalog, mofile, pofile

from domain.language import ENGLISH

TRANSLATIONS = Path(__file__).parents[1] / "translations"
_FILES = {path.stem.replace("_", "-"): path for path in TRANSLATIONS.glob("*.po")}
TAGS = ("en", *sorted(_FILES, reverse=True))


class Language(NamedTuple):
    tag: str  # as HTML names it
    catalogue: NullTranslations
    for_scripts: dict[str, str]  # the translations that static/language.js needs


class Pair(NullTranslations):
    """Speaks its first language, but lets a template say something in `both`."""

    def __init__(self, first: Language, second: Language) -> None:
        super().__init__()
        self.first, self.second = first, second
        self.add_fallback(first.catalogue)

    def info(self) -> dict[str, str]:
        return self.first.catalogue.info()


@cache
def load(tag: str, second: str | None = None) -> Language:
    """One of `TAGS`, or two that are shown together."""
    if second:
        return load(tag)._replace(catalogue=Pair(load(tag), load(second)))
    if tag == "en":
        return Language(tag, ENGLISH, {})
    with _FILES[tag].open("rb") as file:
        return language_of(pofile.read_po(file, abort_invalid=True))


def language_of(messages: Catalog) -> Language:
    compiled = io.BytesIO()
    mofile.write_mo(compiled, messages)
    catalogue = GNUTranslations(io.BytesIO(compiled.getvalue()))
    in_scripts = [str(m.id) for m in messages if any(f.endswith(".js") for f, _ in m.locations)]
    tag = str(messages.locale).replace("_", "-")
    return Language(tag, catalogue, {english: catalogue.gettext(english) for english in in_scripts})


@cache
def names() -> dict[str, str]:
    """What each language calls itself, by its tag."""
    locales = {tag: Locale.parse(tag, sep="-") for tag in TAGS}
    return {tag: own.languages.get(str(own), tag) for tag, own in locales.items()}


def tags_for(wanted: Iterable[str]) -> list[str]:
    """The languages that serve these, in their order. `zh-HK` is served by `zh-Hant`."""
    return list(dict.fromkeys(filter(None, (_tag_for(each[:35]) for each in wanted))))


@lru_cache(500)
def _tag_for(wanted: str) -> str | None:
    try:
        language, territory, script, *_rest = parse_locale(wanted.replace("-", "_"))
    except ValueError:
        return None
    likely = get_global("likely_subtags")
    usual = likely.get(f"{language}_{territory}") or likely.get(language) or language
    script = script or parse_locale(usual)[2]
    closest_first = f"{language}-{territory}", f"{language}-{script}", language
    return next((tag for tag in closest_first if tag in TAGS), None)
