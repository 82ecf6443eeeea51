import io
from dataclasses import replace

from PIL import Image
from playwright.sync_api import expect

from domain.application import staff, tables
from domain.application.access import Actor
from domain.application.tables.branding import set_brand
from domain.application.tables.queries import settings_of
from shoe_driver.ports import port_identity
from tests.browser.dealer import open_display


def test_a_display_keeps_its_secret_address_out_of_the_referer_that_proxies_log(served, new_page):
    page, requests = new_page(1920, 1080), []
    page.on("request", lambda request: requests.append(request))
    open_display(served, page)
    expect(page.locator("body")).to_contain_text(served.table)
    static = [request for request in requests if "/static/" in request.url]
    assert {request.header_value("referer") for request in static} == {f"{served.url}/"}


# Chromium without a window takes every tab to be in view.
HIDEABLE = """
  let hidden = false;
  Object.defineProperty(document, "hidden", { get: () => hidden });
  window.hide = (wanted) => {
    hidden = wanted;
    document.dispatchEvent(new Event("visibilitychange"));
  };"""


def test_hidden_tabs_leave_the_browsers_six_connections_to_the_one_in_view(served, new_page):
    secret = staff.add_display_link(served.casino, Actor.system(), served.table)
    browser, tabs = new_page().context, []
    browser.add_init_script(HIDEABLE)
    for _ in range(7):
        if tabs:
            tabs[-1].evaluate("hide(true)")
        tabs.append(browser.new_page())
        with tabs[-1].expect_response("**/stream*"):
            tabs[-1].goto(f"{served.url}/display/{secret}")
    served.deal("KS 9H 7D KC")
    expect(tabs[-1].locator("#call")).to_have_text("Banker wins 9 to 7")
    expect(tabs[0].locator("main.stale #call")).to_have_text("New shoe")
    tabs[0].evaluate("hide(false)")
    expect(tabs[0].locator("main:not(.stale) #call")).to_have_text("Banker wins 9 to 7")


# What is cut off, off the screen or on top of something else.
MISFITS = """() => {
  const parts = [...document.querySelectorAll(
    ".nameplate, .display-head > *, .side, .road, .counts > div, .ask-road > *, .limits > *")];
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  return parts.filter((part, n) => boxes[n].right > innerWidth || boxes[n].bottom > innerHeight
    || part.scrollWidth > part.clientWidth + 2 || part.scrollHeight > part.clientHeight + 4
    || boxes.slice(n + 1).some((other) => meet(boxes[n], other))
  ).map((part) => part.outerHTML.slice(0, 80));
}"""
# WCAG's ratio, for the least readable text.
WORST_CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, n) => sum + c * [0.2126, 0.7152, 0.0722][n], 0.05);
  const behind = (part) => {
    const colour = getComputedStyle(part).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(part.parentElement) : colour;
  };
  const texts = ".nameplate span, .display-head *, .limits *, .counts dt, .big-road g";
  return Math.min(...[...document.querySelectorAll(texts)].map((part) => {
    const ratio = light(getComputedStyle(part).color) / light(behind(part));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


def test_a_display_with_a_long_name_and_a_logo_fits_either_way_up(served, new_page):
    Image.new("RGB", (300, 100), "gold").save(logo := io.BytesIO(), "PNG")
    logo.seek(0)
    name = "The Grand Harbour Hotel, Casino and Spa"
    set_brand(served.casino, Actor.system(), name, "#003322", "#ffd700", logo)
    page = open_display(served, new_page(1920, 1080))
    for profile, last_bet in ("ez", "Panda"), ("all", "Perfect"):
        settings = replace(settings_of(served.casino, Actor.system(), "T1")[1], profile=profile)
        tables.change_table(served.casino, Actor.system(), "T1", settings, port_identity)
        served.deal("2S 3H 2D 2C 4S 4H")
        expect(page.locator(".limits")).to_contain_text(last_bet)
        expect(page.locator("#call")).to_have_text("Banker wins 9 to 8")
        for width, height in (1920, 1080), (1080, 1920):
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate(MISFITS) == [], (profile, width)
    assert page.locator(".nameplate img").evaluate("logo => logo.naturalWidth") == 300


def test_a_display_stays_readable_whatever_colours_are_chosen(served, new_page):
    served.deal("KS 9H 7D KC")
    page = open_display(served, new_page(1920, 1080))
    for colour in "#ffffff", "#ffff00", "#00ffff", "#ff0000", "#0000ff", "#767676":
        set_brand(served.casino, Actor.system(), "Casino", colour, colour)
        page.reload()
        assert page.evaluate(WORST_CONTRAST) >= 4.5, colour
        expect(page.locator(".limits .banker").first).to_have_css("color", "rgb(255, 112, 120)")
