from playwright.sync_api import expect

from tests.browser.dealer import open_display


def test_a_display_keeps_its_secret_address_out_of_the_referer_that_proxies_log(served, new_page):
    page, requests = new_page(1920, 1080), []
    page.on("request", lambda request: requests.append(request))
    open_display(served, page)
    expect(page.locator("body")).to_contain_text(served.table)
    static = [request for request in requests if "/static/" in request.url]
    assert {request.header_value("referer") for request in static} == {f"{served.url}/"}
