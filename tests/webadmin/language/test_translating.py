"""What a translation can and cannot do to a page, and the one translation that there is."""

import pytest
from babel.messages import Catalog
from flask import render_template_string

from domain.application import staff
from domain.language import _
from tests.desk import BANKER_WINS, PLAYER_WINS, TIE
from tests.pit import ADMIN, DEALER
from tests.webadmin.visitor import text_of
from webadmin.site import catalogues, language

TRANSLATIONS = {
    "See <a>{name}</a>": '<a>{name}</a> <b>zobacz</b> "<script>"',
    "Tie": "Remis",
    ("{count} card", "{count} cards"): ("{count} karta", "{count} karty", "{count} kart"),
}


@pytest.fixture
def in_polish(site, monkeypatch):
    messages = Catalog("pl")
    for english, polish in TRANSLATIONS.items():
        messages.add(english, polish)
    monkeypatch.setattr(language, "DEFAULT", catalogues.language_of(messages))
    with site.app.test_request_context():
        yield render_template_string


def test_neither_a_value_nor_a_translation_can_bring_markup_of_its_own(in_polish):
    page = in_polish('{{ _("See <a>{name}</a>", name=name, href=href) }}', name="<b>{x}", href='"')
    assert page == '<a href="&#34;">&lt;b&gt;{x}</a> <b>zobacz</b> &#34;&lt;script&gt;&#34;'


def test_plurals_follow_the_language(in_polish):
    counts = '{% for n in ns %}{{ ngettext("{count} card", "{count} cards", n) }}.{% endfor %}'
    assert in_polish(counts, ns=(1, 2, 5)) == "1 karta.2 karty.5 kart."


def test_pythons_text_is_translated_when_it_is_shown_and_not_before(in_polish):
    tie = _("Tie")
    shown = in_polish('{{ tie }} {{ _("({x})", x=tie) }} {{ [tie] | join }}', tie=tie)
    assert shown == "Remis (Remis) Remis"
    assert (f"{tie}", language.translated(tie)) == ("Tie", "Remis")


def test_a_display_is_in_chinese_only_if_its_address_asks(make_pit, site_of):
    pit = make_pit(rules="all")
    site = site_of(pit)
    display = f"/display/{staff.add_display_link(pit.casino, ADMIN, pit.table)}"
    with site().watch(f"{display}/stream?lang=zh") as stream:
        for cards, call in ((BANKER_WINS, "莊贏"), (PLAYER_WINS, "閒贏"), (TIE, "和局")):
            pit.play(cards)
            stream.until("html", call)
    page = site().get(f"{display}?lang=zh")
    assert '<html lang="zh-Hant"' in page.text
    for words in ("靴 1 · 局 3", "莊 1:1 抽水 5%", "免佣莊 1:1; 六點 0.5:1", "莊龍寶 最高 30:1"):
        assert words in text_of(page)
    assert {word for word in text_of(page).split() if word.isascii() and word.isalpha()} <= {
        *"AJQK",
        *("Sabot", "USD", "EZ"),
    }
    assert "Banker 1:1 less 5%" in site().read(display)
    assert "莊" not in site(DEALER).read("/tables/T1/console?lang=zh")
