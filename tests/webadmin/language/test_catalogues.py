"""Every catalogue is whole, fits the source, and is installed with it."""

import re
import shutil
import subprocess
import sys
import zipfile
from decimal import Decimal
from functools import cache
from string import Formatter

import pytest
from babel.messages import Message, pofile
from babel.numbers import format_decimal

from domain.game.money import Currency
from tests.webadmin.language.pseudo import ROOT, extracted
from webadmin.site.catalogues import TRANSLATIONS

LOCALES = sorted(path.stem for path in TRANSLATIONS.glob("*.po"))
EACH_LOCALE = pytest.mark.parametrize("locale", LOCALES)
# A display may name only the winner, as Chinese ones do.
MAY_DROP_VALUES = {"Banker has won", "Player has won", "the hands have tied"}
SAY_BANKER = """
import sys
sys.path.insert(0, sys.argv[1])
from webadmin.site import catalogues
assert catalogues.__file__.startswith(sys.argv[1])
print(ascii([catalogues.load(tag).catalogue.gettext("Banker") for tag in catalogues.TAGS]))
"""


@cache
def messages_of(locale):
    with (TRANSLATIONS / f"{locale}.po").open("rb") as file:
        return {(m.id, m.context): m for m in pofile.read_po(file, abort_invalid=True) if m.id}


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(text):
    return {parts[1:] for parts in Formatter().parse(text) if parts[1] is not None}


def tags(text):
    return sorted(re.findall(r"</?\w+>", text))


def fault_of(message):
    english = forms(message.id)[-1]
    if message.fuzzy:
        return "fuzzy"
    for said in forms(message.string):
        if not said.strip():
            return "missing"
        dropped = message.context in MAY_DROP_VALUES and not placeholders(said)
        if placeholders(said) != placeholders(english) and not dropped:
            return "placeholders"
        if tags(said) != tags(english):
            return "tags"
    return None


@EACH_LOCALE
def test_a_catalogue_lists_just_the_messages_of_the_source(locale):
    listed = messages_of(locale)
    marked = {(english, meaning) for _path, english, meaning in extracted()}
    assert marked == set(listed), "Run `make messages`, and translate what is new."
    # A script is sent only the messages that the catalogue places in a script.
    in_scripts = {english for path, english, _meaning in extracted() if path.endswith(".js")}
    sent = {m.id for m in listed.values() if any(path.endswith(".js") for path, _ in m.locations)}
    assert in_scripts <= sent, "Run `make messages`."


@EACH_LOCALE
def test_every_message_is_translated_with_its_placeholders_and_tags(locale):
    assert {m.id: fault for m in messages_of(locale).values() if (fault := fault_of(m))} == {}


@pytest.mark.parametrize(
    ("said", "flags", "fault"),
    [
        ("<b>{count:,}</b> 局", (), None),
        ("", (), "missing"),
        ("<b>{count:,}</b> 局", ("fuzzy",), "fuzzy"),
        ("<b>{number:,}</b> 局", (), "placeholders"),
        ("<b>{count}</b> 局", (), "placeholders"),
        ("<b>一</b>局", (), "placeholders"),
        ("<b>{count:,} 局", (), "tags"),
    ],
)
def test_a_faulty_translation_is_found(said, flags, fault):
    assert fault_of(Message("<b>{count:,}</b> rounds", said, flags=flags)) == fault


@EACH_LOCALE
def test_a_locale_writes_amounts_as_sabot_writes_and_reads_them(locale):
    """Where 1.250 is over a thousand, an amount that is shown or typed could be misread."""
    own = format_decimal(Decimal("12345678.25"), locale=locale)
    assert Currency.named("HKD").shown(1234567825) == own


def test_a_wheel_that_is_built_from_what_git_holds_speaks_each_language(tmp_path):
    """That is what pip does with a git URL. No step compiles the catalogues."""
    source, site = tmp_path / "source", tmp_path / "site"
    wanted = "pyproject.toml", "README.md", ":(glob)domain/*.py", "webadmin/__init__.py"
    listing = ["git", "ls-files", *wanted, "webadmin/site", "webadmin/translations"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as packed:
        packed.extractall(site)
    said = subprocess.check_output([sys.executable, "-c", SAY_BANKER, site], cwd=site, text=True)
    assert said.strip() == ascii(["Banker", "莊", "庄"])
