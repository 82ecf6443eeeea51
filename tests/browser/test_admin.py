from contextlib import closing

from playwright.sync_api import expect

from tests.browser.served import Served
from tests.pit import ADMIN


def test_reloading_the_page_that_shows_a_secret_makes_no_other(tmp_path, new_page):
    with closing(Served(tmp_path / "casino", users=(ADMIN,))) as served:
        page = new_page()
        served.sign_in(page, ADMIN)
        for path in ("/admin/staff/admin", "/admin/tables/T1"):
            page.goto(served.url + path)
            page.get_by_role("button", name="New ").click()
            expect(page.locator("#secret")).to_be_visible()
            page.wait_for_url(served.url + path)
            page.reload()
            expect(page.locator("#secret")).to_have_count(0)
            expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
        page.get_by_role("link", name="The log").click()
        expect(page.get_by_text("Made the display link")).to_have_count(1)
