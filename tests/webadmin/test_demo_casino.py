"""The casino that a visitor to the demo walks into, and what its start page offers them."""

import re
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from domain.application.access import Actor
from domain.application.books import audits
from domain.model.alert import AlertKind
from domain.model.table import Table
from domain.views.alerts import open_alerts
from domain.views.directory import everyone
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import every_round
from domain.views.tables.pits import tables_by_pit
from tests.waiting import eventually
from tests.webadmin.visitor import text_of
from webadmin.demo.casino import DemoCasino
from webadmin.demo.house import zone_of_evening


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    (house := folder / "lotus.toml").write_text('seats = ["A", "B"]')
    with closing(DemoCasino(folder / "casino", seed=1, rules=str(house))) as made:
        yield made


@pytest.fixture
def enter(demo, site_of):
    """Gives a visitor, and the page that they arrive at."""
    site = site_of(demo, demo)

    def enter_as(role):
        visitor = site()
        arrival = visitor.submit("/demo/enter", role=role).location
        return visitor, visitor.get(arrival, follow_redirects=True).text

    return enter_as


def test_it_opens_on_the_visitors_rules_without_alarms_about_its_cables_or_clock(demo):
    with demo.casino.store.read() as cache:
        assert cache.get(Table, Table.id_of(demo.table)).settings.profile == "lotus"
        kinds = {alert.kind for alert in open_alerts(cache.sql)}
        assert not kinds & {AlertKind.LINK_DOWN, AlertKind.SUPERVISOR_ACCESS}
        assert not kinds & {AlertKind.TWO_TABLES, AlertKind.BATCH_REUSED, AlertKind.REPEATED_RUN}
        assert AlertKind.EXCLUDED_MEMBER in kinds
        assert list(tables_by_pit(cache)) == ["Main floor", "Salon"]
        # A floor that starts on a link left up raises the alert again.
        assert {table.link_up for table in everyone(cache, Table)} == {False}
        steps = "SELECT rowid FROM stored_events WHERE topic = 'Note.ClockStepped'"
        assert cache.sql.execute(steps) == []


def test_stakes_are_whole_chips_and_the_pace_is_a_real_tables(demo):
    with demo.casino.store.query() as sql:
        rounds = list(every_round(sql, RoundFilter()))
    assert {Decimal(bet["stake"]) % 5 for each in rounds for bet in each["bets"]} == {0}
    assert {each.get("keyed", True) for each in rounds} == {True, False}
    opened = sorted(datetime.fromisoformat(r["opened_at"]) for r in rounds if r["table"] == "T4")
    assert 50 < (len(opened) - 1) / ((opened[-1] - opened[0]) / timedelta(hours=1)) < 80
    assert {each["dealer"].split()[0] for each in rounds} == {"Swing", "Night"}


def test_it_is_evening_at_any_hour():
    for hour in range(24):
        now = datetime(2026, 3, 1, hour, 59, tzinfo=UTC)
        assert now.astimezone(ZoneInfo(zone_of_evening(now))).hour == 20


def test_the_cashier_counts_and_the_auditor_closes_with_only_what_the_pages_say(demo, enter):
    cashier, page = enter("cashier")
    signer, password = re.search(r"<code>(.*?)</code> with <code>(.*?)</code>", page).groups()
    sheet = {"signer": signer, "password": password}
    table, notes = re.search(r"In the box of (T\d): (.*)", page).groups()
    row = re.search(rf'name="(box-[\w-]+)" value="{table}"', page)[1]
    sheet |= {f"{row}-{note}00": n for n, note in re.findall(r"<b>(\d+)</b> × (\d+)", notes)}
    assert cashier.submit("/count-room", **sheet, **{row: table}).status_code == 303

    auditor, page = enter("auditor")
    assert "3 things are missing" in text_of(page)
    short = re.search(r'href="([^"]+)">T3: Box \d+ is 700.00 short', page)[1]
    auditor.submit(short, explanation="A buy-in was keyed twice", counts=1)
    closing_page = auditor.submit("/demo/count-boxes").location
    page = auditor.get(closing_page).text
    assert "Nothing is missing" in page
    auditor.submit(closing_page, fingerprint=re.search(r'"fingerprint" value="(\w+)', page)[1])
    signers = audits.latest_days(demo.casino, Actor.system(), 3).values()
    assert list(signers) == ["Visiting auditor", "Revenue auditor", "Revenue auditor"]


def test_surveillance_finds_each_cheat_and_nobody_else(demo, enter):
    (stopped := threading.Event()).set()
    demo.keep_watch(stopped)
    accused = set(re.findall(r"Member (\d+)", enter("surveillance")[1]))
    assert accused == {"2367", "3188", "3621", "3745"}


def test_the_dealer_agrees_to_the_supervisors_ruling_on_the_held_round(demo, enter):
    supervisor, _page = enter("supervisor")
    address = f"/api/v1/rounds/{demo.tasks.held_round}"
    assert supervisor.get(address).json["status"] == "held"
    page = supervisor.get(f"/rounds/{demo.tasks.held_round}/ruling").text
    revision = int(re.search(r'data-revision="(\d+)"', page)[1])
    voiding = {"action": "void", "reason": "Nobody saw the card", "revision": revision}
    assert supervisor.call(f"{address}/ruling", **voiding).status_code < 300
    demo.start_dealing(stop := threading.Event())
    eventually(lambda: supervisor.get(address).json["status"] == "void")
    stop.set()
