"""The manual's own client bets at a table with a countdown, through a correction and a restart."""

import re
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import expect

from domain.application import staff, tables
from domain.application.access import Actor
from domain.application.rounds import rulings
from domain.application.tables.queries import settings_of, table_state
from domain.model.ruling import Action, Ruling
from domain.model.staff import Role
from shoe_driver.ports import port_identity
from tests.browser.dealer import Dealer, open_display
from tests.browser.served import Served
from tests.desk import BANKER_WINS, PLAYER_WINS
from tests.pit import DEALER, SUPERVISOR, hand

MANUAL = Path(__file__).parents[2] / "docs" / "devices.md"
HOST = Actor.system()


def test_the_documented_client_follows_bets_and_settles(tmp_path, new_page):
    (source,) = re.findall("```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    with closing(Served(tmp_path / "casino", users=(DEALER, SUPERVISOR))) as served:
        casino = served.casino
        settings = replace(settings_of(casino, HOST, "T1")[1], terminals=8, countdown=4)
        tables.change_table(casino, HOST, "T1", settings, port_identity)
        staff.add_user(casino, HOST, "stadium", Role.DEVICE, None, ["T1"])
        token = staff.add_token(casino, HOST, "stadium")
        dealer, display = Dealer(served, new_page()), open_display(served, new_page(1920, 1080))
        command = [sys.executable, "-c", source, served.url, token, "T1"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as client:
            try:
                play(served, dealer, display, lambda: client.stdout.readline().strip())
            finally:
                client.kill()


def play(served, dealer, display, said):
    assert said() == "following"
    dealer.open_betting()
    # The console's own clock is at 1970.
    for screen in (dealer.page, display):
        expect(screen.locator("#countdown")).to_have_text(re.compile("^[1-4]$"))
    expect(dealer.page.locator("#terminals")).to_have_text("Terminals 10")
    dealer.assert_fits()
    expect(display.locator("#call")).to_have_text("No more bets")
    served.deal(BANKER_WINS)
    assert said() == "balance: 1009.50"
    expect(dealer.page.locator("#terminals")).to_have_text("Terminals 10 net +9.50")
    expect(dealer.page.locator(".pay-figure")).to_have_count(0)

    served.stop()
    paid = table_state(served.casino, DEALER, "T1").round
    ruling = Ruling(Action.CORRECT_CARDS, "Seen on video", hand(PLAYER_WINS))
    rulings.submit(served.casino, DEALER, paid.id, ruling, paid.revision, SUPERVISOR)
    served.start()
    assert [said(), said()] == ["following", "balance: 990.00"]
