"""Which language somebody gets, and what stays the same in all of them."""

import re

import pytest

from domain.application import staff
from domain.application.patrons.identities import clean_details
from tests.desk import BANKER_WINS, Desk
from tests.pit import ADMIN, AUDITOR, DEALER, PASSWORD, SUPERVISOR
from tests.webadmin.visitor import text_of

CONSOLE = "/tables/T1/console"


def language_of(page):
    return re.search('<html lang="([^"]+)"', page.text)[1]


def speaking(visitor, accepted):
    visitor.environ_base["HTTP_ACCEPT_LANGUAGE"] = accepted
    return visitor


def test_the_language_follows_the_browser(site):
    served = {
        "zh-Hant": ("zh-TW", "zh-HK,en;q=0.9", "zh-MO", "zh-Hant", "zh-hant-cn", "pt,zh-tw;q=0.5"),
        "zh-Hans": ("zh-CN", "zh-SG", "zh-Hans", "zh", "zh-Hans-HK", "en;q=0.4,zh;q=0.5"),
        "en": ("en-GB,zh;q=0.9", "fr", "", "*", "zh;q=0", "../zh_Hant", "-,;;" + "x" * 500),
    }
    for tag, headers in served.items():
        for accepted in headers:
            assert language_of(speaking(site(), accepted).get("/login")) == tag, accepted


def test_a_choice_outranks_the_browser_and_follows_its_user_to_another_screen(pit, site):
    pit.give_password(AUDITOR)
    first = speaking(site(AUDITOR), "zh-CN")
    with pit.casino.store.read() as cache:
        position = cache.position
    assert first.submit("/language", language="zh-Hant", next="/log?q=1").location == "/log?q=1"
    assert language_of(first.get("/log")) == "zh-Hant"
    with pit.casino.store.read() as cache:
        assert cache.position == position
    first.submit("/logout")
    assert language_of(first.get("/login")) == "zh-Hant"

    second = site()
    assert language_of(second.get("/login")) == "en"
    second.submit("/login", name=AUDITOR.name, password=PASSWORD)
    assert language_of(second.get("/log")) == "zh-Hant"
    second.submit("/logout")
    assert language_of(second.get("/login")) == "en"


def test_a_choice_at_the_sign_in_page_is_the_next_users_and_a_relief_brings_their_own(pit, site):
    pit.give_password(DEALER, SUPERVISOR)
    site(SUPERVISOR).submit("/language", language="en")
    screen = site()
    screen.submit("/language", language="zh-Hans")
    screen.submit("/login", name=DEALER.name, password=PASSWORD)
    assert language_of(screen.get(CONSOLE)) == "zh-Hans"
    for relief, tag in ((SUPERVISOR, "en"), (DEALER, "zh-Hans")):
        taken = screen.submit(f"{CONSOLE}/hand-over", name=relief.name, password=PASSWORD)
        assert (taken.status_code, language_of(screen.get(CONSOLE))) == (200, tag)


def test_a_choice_is_of_a_language_that_there_is_and_leads_to_no_other_site(site):
    visitor = site()
    assert visitor.submit("/language", language="../x").status_code == 400
    assert visitor.post("/language", data={"language": "zh-Hant"}).status_code == 400
    assert language_of(visitor.get("/login")) == "en"
    assert visitor.submit("/language", language="en", next="//elsewhere").location == "/"


def test_screens_at_one_table_are_each_drawn_in_their_own_language(pit, site):
    pit.next_round()
    calls = {"en": "Place your bets", "zh-TW": "請下注", "zh-CN": "请下注"}
    first, second, third = (speaking(site(DEALER), tag).watch(f"{CONSOLE}/stream") for tag in calls)
    with first, second, third:
        for stream, call in zip((first, second, third), calls.values(), strict=True):
            html = stream.until("html")
            assert [each for each in calls.values() if each in html] == [call]


def test_a_refusal_is_translated_for_a_screen_and_not_for_a_token(pit, site):
    address, bet = f"/api/v1/rounds/{pit.next_round()}/bets", {"kind": "tie", "stake": "10"}
    bet |= {"seat": "99", "key": "a"}
    token = {"Authorization": f"Bearer {staff.add_token(pit.casino, ADMIN, DEALER.name)}"}
    program = speaking(site(), "zh-TW").post(address, json=bet, headers=token).json["error"]
    screen = speaking(site(DEALER), "zh-TW").call(address, **bet).json["error"]
    assert "seat" in program["message"]
    assert "座位" in screen["message"]
    assert program["code"] == screen["code"]


@pytest.mark.parametrize(
    "address", ["/api/v1/docs", "/api/v1/rounds", "/api/v1/export", "/tables/T1/shoes/1/evidence"]
)
def test_files_and_the_api_have_no_chinese_in_them(pit, site, address):
    pit.play(BANKER_WINS, (1, "banker", 100))
    with speaking(site(AUDITOR), "zh-TW").get(address) as reply:
        assert reply.status_code == 200
        assert re.findall("[\u3400-\u9fff]+", reply.text) == []


def test_dates_and_chips_are_written_as_the_locale_writes_them(make_pit, site_of):
    pit = make_pit(rules='name = "big"\nchips = [1000, 25000]\n')
    site = site_of(pit)
    Desk(pit).open()
    pit.play(BANKER_WINS, (1, "banker", 100))
    english, chinese = site(SUPERVISOR), speaking(site(SUPERVISOR), "zh-HK")
    for address in ("/", "/rounds", "/log", "/reports?day=2026-03-01", "/tables/T1/tray"):
        assert "2026-03-01" in english.read(address)
        assert "2026年3月1日" in chinese.read(address)
        assert "2026-03-01" not in chinese.read(address), address
    pit.next_round()
    assert "1K 25K" in site(DEALER).read(CONSOLE)
    assert "1000 2.5萬" in speaking(site(DEALER), "zh-HK").read(CONSOLE)


def test_a_displays_link_names_one_language_or_two(pit, site):
    display = f"/display/{staff.add_display_link(pit.casino, ADMIN, pit.table)}"
    pit.next_round()
    for query, call in {
        "": "请下注",
        "?lang=xx": "请下注",
        "?lang=en": "Place your bets",
        "?lang=zh": "請下注",
        "?lang=zh-Hant,zh-TW": "請下注",
        "?lang=zh,en": "請下注 Place your bets",
        "?lang=en+zh-Hans+zh-Hant": "Place your bets 请下注",
    }.items():
        visitor = speaking(site(), "zh-CN")
        with visitor.watch(f"{display}/stream{query}") as stream:
            for html in (visitor.get(display + query).text, stream.until("html")):
                assert text_of(re.search('id="call".*?>(.*?)</p>', html, re.S)[1]) == call


def test_what_an_input_method_types_is_read_as_it_was_meant(pit):
    assert pit.casino.currency.parse("１，２５０。５") == 125050
    assert clean_details("；８８００１？", "Ａnn") == ("88001", "Ａnn")
    assert clean_details("ｖｉｐ－７", "")[0] == "VIP-7"
