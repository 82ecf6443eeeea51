"""The console in a language of brackets: what its scripts say is marked too."""

from threading import Thread

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from tests.desk import Desk
from tests.pit import DEALER, PASSWORD, SUPERVISOR
from tests.webadmin.language.pseudo import speak_pseudo, unmarked
from tests.webadmin.language.shift import DATA
from webadmin.app import create_app
from webadmin.live import streams


@pytest.fixture
def console(pit, new_page, monkeypatch):
    """Served from this process, where the language can be replaced."""
    speak_pseudo(monkeypatch)
    pit.give_password(DEALER, SUPERVISOR)
    app = create_app(pit.casino)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    Thread(target=server.serve_forever).start()
    page = new_page()
    try:
        page.goto(f"http://127.0.0.1:{server.port}/tables/T1/console")
        page.fill("[name=name]", DEALER.name)
        page.fill("[name=password]", PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_selector("#console")
        yield page, app
    finally:
        page.close()
        streams.close(app)
        server.shutdown()
        server.server_close()


def test_nothing_on_the_console_or_in_its_dialogs_is_unmarked(pit, console):
    page, app = console
    found = set()

    def press(keys, until, saying=""):
        for key in keys.split():
            page.keyboard.press(key)
        expect(page.locator(until).first).to_be_visible(timeout=15_000)
        expect(page.locator(until).first).to_contain_text(saying, timeout=15_000)
        found.update(unmarked(page.content(), DATA))

    Desk(pit).open()
    pit.next_round()
    press("", ".spot:enabled")
    press("p", "#message", "Choose a seat")
    press("/ a 9 9 9 9 9 9 9 Enter", "#do-amount", "9,999,999")
    press("1 p", "#message button", "Supervisor approves")
    press("o", "#ask-approval")
    press("Escape Shift+I", "#patrons")
    press("1 Enter", "#message", "bought in for")
    press("Shift+T", "#tray")
    page.locator("[data-purpose=shift]").press("Enter")
    page.fill("#ask-count [name=name]", SUPERVISOR.name)
    page.fill("#ask-count [name=password]", PASSWORD)
    page.fill("#ask-count [name=chips-10000]", "1")
    press("Enter", "#message", "short")
    pit.draw("KS")
    press("", ".card[aria-label*=King]")
    press("Shift+S", "#ask-stop")
    page.keyboard.type("Typed")
    press("Enter", "#held-round")
    press("j", "#ruling-dialog form")
    page.locator("[name=action][value=void]").press("Space")
    press("", "[data-ready]")
    page.fill("#ruling [name=reason]", "Typed")
    press("Enter", "#ruling .error", "A supervisor has to")
    streams.close(app)
    press("", ".offline-banner")
    assert found == set()
