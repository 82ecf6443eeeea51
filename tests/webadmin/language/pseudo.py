"""A language in which every marked message is in brackets, so that whatever is not stands out."""

import re
import subprocess
import sys
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from tempfile import TemporaryDirectory

from babel.messages import Catalog, pofile

from webadmin.site import catalogues, language

ROOT = Path(__file__).parents[3]
READ_ATTRIBUTES = {"title", "aria-label", "placeholder", "alt"} | {
    f"data-{name}" for name in ("confirm", "label", "what", "who")
}
# Commands, keys, and text that is only ever what somebody typed.
VERBATIM = {"code", "pre", "kbd", "textarea", "style", "script"}
SAME_IN_ANY_LANGUAGE = r"Sabot|CSV|XLSX|JSON Lines|Ed25519|莊閒和|English|繁體中文|简体中文"


@cache
def extracted():
    """Each message as `make messages` finds it: its file, its English, and its meaning."""
    command = [sys.executable, "-m", "babel.messages.frontend", "-q", "extract", "-F", "babel.cfg"]
    with TemporaryDirectory() as folder:
        listed = Path(folder, "messages.pot")
        subprocess.run([*command, "-k", "Nn_:1,2", "-o", listed, "."], cwd=ROOT, check=True)
        with listed.open("rb") as file:
            messages = pofile.read_po(file)
    return [(path, m.id, m.context) for m in messages for path, _line in m.locations]


def bracketed(english):
    """Values and tags stay outside the brackets, so an unmarked value shows too."""
    parts = re.split(r"(\{[^}]*\}|</?\w+>)", english)
    return "".join(f"⟦{part}⟧" if part and n % 2 == 0 else part for n, part in enumerate(parts))


@cache
def pseudo_language():
    messages = Catalog("en_GB")
    for path, english, meaning in extracted():
        said = bracketed(english) if isinstance(english, str) else tuple(map(bracketed, english))
        messages.add(english, said, [(path, 1)], context=meaning)
    return catalogues.language_of(messages)


def speak_pseudo(monkeypatch):
    monkeypatch.setattr(language, "DEFAULT", pseudo_language())


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.texts, self._verbatim = [], None

    def handle_starttag(self, tag, attributes):
        self.texts += [text for name, text in attributes if name in READ_ATTRIBUTES and text]
        if tag in VERBATIM:
            self._verbatim = self._verbatim or tag

    def handle_endtag(self, tag):
        if tag == self._verbatim:
            self._verbatim = None

    def handle_data(self, data):
        if not self._verbatim:
            self.texts.append(data)


def unmarked(html, data=()):
    """The texts in `html` that have letters outside brackets. `data` are patterns that may."""
    reader = _Reader()
    reader.feed(html)
    reader.close()
    allowed = "|".join((*data, SAME_IN_ANY_LANGUAGE))
    excused = re.compile(rf"⟦[^⟧]*⟧|(?<![^\W\d])(?:{allowed})(?![^\W\d])")
    left = (text for text in reader.texts if re.search(r"[^\W\d_]", excused.sub(" ", text)))
    return {" ".join(text.split()) for text in left}
