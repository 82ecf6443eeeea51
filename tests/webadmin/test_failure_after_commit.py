"""The database fails just after it has stored a change."""

import sqlite3
from functools import partial

import pytest

from domain.application.staff import add_token
from tests.desk import Desk
from tests.pit import ADMIN, DEALER, PASSWORD, SUPERVISOR
from tests.webadmin.api.clients import bet
from tests.webadmin.visitor import text_of
from webadmin.cli import main


class Outage:
    """Once `commits_left` have been made, SQLite refuses every statement."""

    commits_left = None


@pytest.fixture
def outage(monkeypatch):
    outage = Outage()

    class Failing(sqlite3.Connection):
        committed = 0

        def execute(self, sql, parameters=()):
            if outage.commits_left == 0:
                self.set_progress_handler(lambda: True, 1)
            was_writing = self.total_changes > self.committed
            rows = super().execute(sql, parameters)
            if sql == "COMMIT":
                self.committed = self.total_changes
                if was_writing and outage.commits_left:
                    outage.commits_left -= 1
            return rows

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Failing))
    return outage


def test_a_stored_bet_is_not_denied_and_one_that_is_not_stored_is(outage, pit, site):
    url, program = f"/api/v1/rounds/{pit.next_round()}/bets", site()
    token = {"Authorization": f"Bearer {add_token(pit.casino, ADMIN, DEALER.name)}"}
    outage.commits_left = 1
    stored, lost = (program.post(url, json=bet(key=key), headers=token) for key in "ab")
    outage.commits_left = None
    assert (stored.status_code, stored.json["error"]["code"]) == (503, "outcome_unknown")
    assert "was recorded" in stored.text
    assert "Nothing was stored" not in stored.text
    assert (lost.status_code, lost.json["error"]["code"]) == (503, "store_unavailable")
    assert "Nothing was stored" in lost.text
    assert [each["stake"] for each in pit.records[-1]["bets"]] == ["100.00"]


def test_noting_a_tokens_use_is_not_taken_for_the_change(outage, pit, site):
    url = f"/api/v1/rounds/{pit.next_round()}/bets"
    token = {"Authorization": f"Bearer {add_token(pit.casino, ADMIN, DEALER.name)}"}
    pit.wait(60)
    outage.commits_left = 1
    assert "Nothing was stored" in site().post(url, json=bet(), headers=token).text


def test_the_page_after_a_stored_form_does_not_deny_it(outage, pit, site):
    number, supervisor = Desk(pit).open().request("fill", 500), site(SUPERVISOR)
    outage.commits_left = 1
    page = supervisor.get(supervisor.submit(f"/slips/{number}/confirm").location)
    assert page.status_code == 503
    assert "The slip is confirmed" in text_of(page)
    assert "Nothing was stored" not in text_of(page)


def test_a_page_that_commits_again_does_not_deny_the_first_change(outage, pit, site):
    pit.give_password(DEALER)
    dealer, new = site(DEALER), "quite another password"
    outage.commits_left = 1
    page = dealer.submit("/password", old=PASSWORD, password=new, again=new)
    assert "was recorded" in text_of(page)
    assert "Nothing was stored" not in text_of(page)


def test_a_command_does_not_deny_what_it_stored(outage, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["sabot", "simulate", "--rounds=3", f"--data={tmp_path}"])
    monkeypatch.setattr("signal.signal", lambda *_: None)  # pytest keeps its own handlers
    outage.commits_left = 2  # the installation, and then its first events
    with pytest.raises(SystemExit, match="2"):
        main()
    assert "was recorded" in capsys.readouterr().err
