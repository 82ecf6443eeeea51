from playwright.sync_api import expect

from domain.application import staff
from domain.application.access import Actor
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
