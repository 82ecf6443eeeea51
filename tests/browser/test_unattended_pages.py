"""A page that is left open shows nothing once its session has ended, and keeps its typing."""

from contextlib import closing
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from domain.application import patrons
from domain.model.book import Chair
from domain.store import credentials
from domain.store.credentials import GrantKind
from tests.browser.served import Served
from tests.pit import AUDITOR, PASSWORD, SUPERVISOR

NAME = "Ada Wong"


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unattended") / "casino"
    with closing(Served(folder, users=(SUPERVISOR, AUDITOR))) as served:
        patron = patrons.seat(served.casino, SUPERVISOR, "T1", Chair("1"), "88001", NAME)
        served.patron_page = f"/patrons/{patron}"
        yield served


@pytest.fixture
def page(house, new_page):
    page = new_page()
    page.clock.install()
    house.sign_in(page, SUPERVISOR, house.patron_page)
    expect(page.get_by_role("heading", name=NAME)).to_be_visible()
    return page


def age_sessions(house, minutes):
    """The server's clock is real, so its sessions are made older instead."""
    with house.casino.unchecked() as context:
        for grant in credentials.grants_of(context.tx.sql, GrantKind.SESSION, SUPERVISOR.name):
            earlier = grant.used_at - timedelta(minutes=minutes)
            credentials.mark_used(context.tx.sql, [grant], earlier)


def test_a_patrons_page_is_emptied_at_the_idle_sign_out_which_it_does_not_put_off(house, page):
    tray = page.context.new_page()
    tray.goto(f"{house.url}/tables/T1/tray")
    age_sessions(house, 29)
    with page.expect_response("**/session") as asked:
        page.clock.fast_forward("29:00")
    assert asked.value.status == 200
    expect(page.get_by_role("heading", name=NAME)).to_be_visible()
    age_sessions(house, 2)
    page.clock.fast_forward("02:00")
    for each in page, tray:
        expect(each.locator("main")).to_have_text("You have been signed out.Sign in")
    assert NAME not in page.content()
    page.get_by_role("link", name="Sign in").click()
    page.get_by_label("Name").fill(SUPERVISOR.name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", name=NAME)).to_be_visible()


def test_a_page_that_cannot_ask_is_emptied_when_its_session_could_have_lapsed(page):
    page.context.set_offline(True)
    with page.expect_event("requestfailed"):
        page.clock.fast_forward("29:00")
    expect(page.get_by_role("heading", name=NAME)).to_be_visible()
    page.clock.fast_forward("02:00")
    expect(page.locator("main")).to_contain_text("cannot be reached")
    assert NAME not in page.content()


def test_a_refused_forms_typing_outlasts_the_live_update(house, page):
    page.goto(f"{house.url}/tables/T1")
    reason = page.get_by_label("Reason for manual entry")
    reason.fill("The reader\u200b is broken")
    page.get_by_role("button", name="Allow manual entry").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be printed")
    expect(reason).not_to_have_attribute("data-typed", "")  # the stream has drawn the form again
    expect(reason).to_have_value("The reader\u200b is broken")


def test_a_page_is_emptied_when_somebody_else_signs_in_on_its_browser(house, page):
    other = page.context.new_page()
    other.goto(f"{house.url}/login")
    other.get_by_label("Name").fill(AUDITOR.name)
    other.get_by_label("Password").fill(PASSWORD)
    other.get_by_role("button", name="Sign in").click()
    other.wait_for_url(f"{house.url}/")
    page.clock.fast_forward("00:10")
    expect(page.locator("main")).to_contain_text("You have been signed out.")
