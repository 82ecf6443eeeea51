"""A dealer at the console, in a real browser."""

from playwright.sync_api import expect

from domain.application import staff
from domain.application.access import Actor
from domain.model import readings
from tests.pit import DEALER, PASSWORD, SUPERVISOR, faces

expect.set_options(timeout=15_000)


class Dealer:
    """With `still=True` the page's time passes only in `pause`, however slow the host is."""

    def __init__(self, served, page, still=False):
        page.clock.install(time=0)
        if still:
            page.clock.pause_at(3600)
        self.served, self.page = served, page
        self.prompt = page.locator("#prompt")
        self.message = page.locator("#message")
        self.dialog = page.locator("dialog[open]")
        served.sign_in(page, DEALER, f"/tables/{served.table}/console")
        self.tap(f"Sign in at {served.table}")
        expect(page.get_by_text("Shoe connected")).to_be_visible()
        expect(self.prompt).to_contain_text("Start a new shoe")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def pause(self, milliseconds=1000):
        """By default, long enough that the next tap is no part of a double tap."""
        self.page.clock.fast_forward(milliseconds)

    def touch(self, target):
        """A deliberate tap."""
        target.wait_for()
        self.pause()
        target.click()

    def tap(self, *names):
        for name in names:
            self.touch(self.button(name))

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def press_when_answered(self, keys):
        """The stream can show a command's effect before its reply has closed the dialog."""
        expect(self.dialog).to_have_count(0)
        self.press(keys)

    def spot(self, seat, kind):
        return self.page.locator(f'.seat[data-seat="{seat}"] [data-kind={kind}]')

    def stake(self, seat, kind):
        return self.spot(seat, kind).locator(".stakes")

    def bet(self, seat, kind, chip):
        self.tap(f"Chip {chip}")
        self.spot(seat, kind).click()
        expect(self.stake(seat, kind)).to_contain_text(str(chip))

    def money(self, row, seat):
        """What the pay sheet says to take, pay, return, collect or owe at a seat."""
        return self.page.locator(f'.pay-row.{row} [data-seat="{seat}"] .pay-figure')

    def start_shoe(self, batch="B-1"):
        self.page.get_by_label("Batch number").fill(batch)
        self.press("Enter")
        expect(self.prompt).to_contain_text("Draw one card and turn it")

    def burn(self):
        """An ace is turned, so one more card is burned."""
        ace, other = faces("AH 5C")
        places = self.served.protocol.gives_places
        self.served.say(readings.Burned(ace, opens_shoe=True) if places else readings.Passed(ace))
        expect(self.prompt).to_contain_text("Burn 1 card")
        self.served.say(readings.Burned(other) if places else readings.Passed(other))
        expect(self.prompt).to_contain_text("Start the first round")

    def open_betting(self):
        """From a table without a shoe to its first round, by keys."""
        self.press_when_answered("Space")
        self.start_shoe()
        self.burn()
        self.next_round()
        return self

    def next_round(self):
        expect(self.page.locator("#do-next-round")).to_be_enabled()
        self.press_when_answered("Space")
        expect(self.prompt).to_contain_text("Place your bets")

    def approve(self, button="Approve", who=SUPERVISOR, password=PASSWORD):
        self.dialog.locator("[name=name]").fill(who.name)
        self.dialog.get_by_label("Password").fill(password)
        self.touch(self.dialog.get_by_role("button", name=button, exact=True))

    def assert_fits(self):
        """Nothing scrolls, and every target is on the screen and large enough for a finger."""
        found = misfits(self.page)
        assert not found, found


def misfits(page):
    return page.evaluate(_MISFITS)


def open_display(served, page, query=""):
    secret = staff.add_display_link(served.casino, Actor.system(), served.table)
    page.goto(f"{served.url}/display/{secret}{query}")
    return page


_MISFITS = """() => {
  const scope = document.querySelector("dialog[open]") ?? document.querySelector("#console");
  const targets = scope.querySelectorAll("button, select, input:not([type=radio],[type=checkbox])");
  const small = [...targets].filter((target) => {
    const { width, height, right, bottom } = target.getBoundingClientRect();
    const offScreen = right > innerWidth || bottom > innerHeight;
    return target.checkVisibility() && (Math.min(width, height) < 47.9 || offScreen);
  });
  const parts = [document.body, scope, ...scope.querySelectorAll(".prompt, .table-top > *")];
  const scrolling = parts.filter((part) =>
    part.scrollHeight > part.clientHeight + 1 || part.scrollWidth > part.clientWidth + 1);
  return [...small, ...scrolling].map((part) => part.outerHTML.slice(0, 80));
}"""
