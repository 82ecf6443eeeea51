"""A table's whole shift in Chinese, typed with an input method on."""

import pytest
from playwright.sync_api import expect

from domain.game.drawing import Place
from domain.game.outcome import Winner
from domain.model import readings
from tests.browser.dealer import misfits
from tests.pit import DEALER, PASSWORD, SUPERVISOR, faces
from tests.webadmin.language.pseudo import english_in

# Names, codes, cards, the keys that hints name, and ids.
NOT_ENGLISH = (DEALER.name, SUPERVISOR.name, "T1|standard|USD|UTC|PIN|Enter|Esc|Tab|[A-Z]")
NOT_ENGLISH += ("[0-9a-f]{8}[0-9a-f-]*",)
CODES = {" ": "Space", "/": "Slash"}


class Screen:
    """Looks at the whole page after each step."""

    def __init__(self, page):
        self.page, self.english = page, set()
        self._browser = page.context.new_cdp_session(page)

    def shows(self, selector, saying=""):
        expect(self.page.locator(selector).first).to_be_visible()
        expect(self.page.locator(selector).first).to_contain_text(saying)
        self.english |= english_in(self.page.content(), NOT_ENGLISH)
        assert not self.page.locator("#console").count() or misfits(self.page) == []

    def press(self, keys):
        """As Windows reports keys that an input method has seen: by their place alone."""
        for key in keys:
            code = CODES.get(key) or (f"Digit{key}" if key.isdigit() else f"Key{key.upper()}")
            event = {"key": "Process", "code": code, "windowsVirtualKeyCode": 229}
            shift = {"modifiers": 8 * key.isupper()}
            self._browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **event, **shift})

    def compose(self, selector, text):
        """The Enter that ends a composition is the input method's own."""
        self.page.focus(selector)
        end = {"selectionStart": len(text), "selectionEnd": len(text)}
        self._browser.send("Input.imeSetComposition", {"text": text, **end})
        enter = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 229}
        self._browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **enter})
        expect(self.page.locator(selector)).to_be_focused()
        self._browser.send("Input.insertText", {"text": text})

    def enter(self):
        self.page.keyboard.press("Enter")
        expect(self.page.locator("dialog[open]")).to_have_count(0)

    def supervisor_signs(self):
        self.compose("dialog[open] [name=name]", SUPERVISOR.name)
        self.page.fill("dialog[open] [name=password]", PASSWORD)
        self.enter()

    def count(self, hundreds, total):
        self.shows("#ask-count")
        self.compose("#ask-count [name=chips-10000]", hundreds)
        self.shows("#ask-count output", total)
        self.supervisor_signs()


@pytest.mark.parametrize(
    ("locale", "tag", "banker", "call"),
    [("zh-HK", "zh-Hant", "莊", "請下注"), ("zh-CN", "zh-Hans", "庄", "请下注")],
)
def test_a_table_is_dealt_ruled_on_and_closed_with_no_english(
    served, new_page, locale, tag, banker, call
):
    page = new_page(locale=locale)
    screen = Screen(page)
    page.goto(f"{served.url}/tables/T1/console")
    screen.shows(f"html[lang={tag}] form.panel")
    page.fill("[name=name]", DEALER.name)
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    screen.shows("#do-sign-in")
    page.wait_for_load_state()
    screen.press(" ")
    screen.shows("#do-new-shoe")
    screen.press("T")
    screen.count("１００", "10,000.00")

    screen.press(" ")
    screen.shows("#ask-batch")
    screen.compose("#ask-batch input", "甲一")
    screen.enter()
    ace, other = faces("AH 5C")
    served.say(readings.Burned(ace, opens_shoe=True), readings.Burned(other))
    screen.shows("#do-next-round:enabled")
    screen.press(" ")
    screen.shows("#prompt", call)
    screen.press("a")
    screen.compose("dialog[open] [name=amount]", "９，９９９，９９９")
    screen.enter()
    screen.press("1b")
    screen.shows("#message button")  # the server's refusal, which a supervisor could overrule
    screen.press("a")
    screen.compose("dialog[open] [name=amount]", "２０００。００")
    screen.enter()
    screen.press("1b")
    screen.shows('.seat[data-seat="1"] [data-kind=banker] .stakes', "2,000")

    served.say(*map(readings.Drawn, Place, faces("KS ? 7D KC")), readings.ShoeResult(Winner.BANKER))
    screen.shows("#held-round", banker)
    screen.press("j")
    page.locator("#ruling [name=action]").first.check()
    screen.shows("#ruling .card-pad")
    screen.press("9h")
    screen.shows("#ruling .preview td", "1,900")
    screen.compose("#ruling [name=reason]", "人工看牌")
    screen.supervisor_signs()
    screen.shows(".pay-row.pay", "1,900")
    round_id = page.locator("#state").get_attribute("data-round")

    screen.press("T")
    screen.shows("#tray")
    page.locator("[data-purpose=close]").press("Enter")
    screen.count("８１", "8,100.00")
    screen.shows("#message", "8,100.00")
    screen.press("q")
    screen.shows("#menu")
    page.locator("#menu [lang=en]").press("Enter")
    expect(page.locator("#prompt")).to_contain_text("The table is closed")

    served.sign_in(page, SUPERVISOR, f"/rounds/{round_id}")
    page.click(".languages summary")
    page.click(f".languages [lang={tag}]")
    screen.shows(f"html[lang={tag}] main", "人工看牌")
    assert screen.english == set()
