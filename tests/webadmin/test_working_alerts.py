import csv
import io
import re
from dataclasses import replace

import pytest

from domain.application import patrons, tables
from domain.application.alerts.raising import raise_alert
from domain.application.installation import create_installation, open_installation
from domain.application.installation.settings_file import read_thresholds
from domain.application.patrons import members
from domain.application.rounds import dealing
from domain.model.alert import AlertKind
from domain.model.book import Chair
from domain.model.patron import MemberStatus
from domain.model.table import Settings
from shoe_driver.ports import port_identity
from tests.pit import ADMIN, AUDITOR, DEALER, MANAGER, SUPERVISOR
from tests.webadmin.filling import Form
from tests.webadmin.visitor import text_of

API = "/api/v1/alerts"


def flood(pit, count, table="T1", kind=AlertKind.LARGE_PAYOUT):
    with pit.casino.unchecked() as context:
        for number in range(count):
            raise_alert(context, kind, f"={table} paid {number}", table)


def two_pits(pit):
    north = replace(pit.view.settings, pit="North")
    tables.change_table(pit.casino, ADMIN, "T1", north, port_identity)
    south = Settings(pit.reader, "standard", pit="South")
    tables.add_table(pit.casino, ADMIN, "T2", south, port_identity)


def ticks(page):
    return dict.fromkeys(re.findall('form="ticked" name="([^"]+)"', page.text), "on")


def rows_of(reply):
    return list(csv.DictReader(io.StringIO(reply.data.decode("utf-8-sig"))))


def ask(visitor, address):
    return visitor.get(address, headers={"X-CSRFToken": visitor.csrf_token})


def hold_a_round(pit):
    pit.next_round()
    pit.bet(1, "banker", 100)
    pit.draw("KS")
    pit.reconnect()


def test_only_an_urgent_alert_turns_the_tile_and_the_menu_amber(pit, site):
    flood(pit, 3)
    supervisor = site(SUPERVISOR)
    floor = supervisor.get("/")
    assert ("tile attention" in floor.text, "Alerts 0 " in text_of(floor)) == (False, True)
    flood(pit, 1, kind=AlertKind.IMPOSSIBLE_CARD)
    floor = supervisor.get("/")
    assert ("tile attention" in floor.text, "Alerts 1 " in text_of(floor)) == (True, True)
    listed = ask(supervisor, API).json["alerts"]
    assert [alert["severity"] for alert in listed] == ["urgent", "review", "review", "review"]


def test_one_note_closes_200_and_not_one_that_came_since(pit, site):
    flood(pit, 200)
    supervisor = site(SUPERVISOR)
    page = supervisor.get("/alerts")
    assert "200 alerts The latest: =T1 paid 199" in text_of(page)
    dealing.call_supervisor(pit.casino, DEALER, "T1")
    form, ticked = Form(page, "/alerts/close"), ticks(page)
    refused = form.send(supervisor, note=" ", **ticked)
    assert (refused.status_code, refused.text.count(" checked")) == (400, 199)  # and the call
    assert "200 alerts are closed." in text_of(form.send(supervisor, note="Checked", **ticked))
    assert [alert.kind for alert in pit.alerts] == ["call"]
    assert "200 were closed already." in text_of(form.send(supervisor, note="Again", **ticked))
    closed = rows_of(supervisor.get("/alerts/closed?format=csv&sort=raised_at"))
    assert [row["text"] for row in closed] == [f"'=T1 paid {number}" for number in range(200)]
    assert {(row["closed_by"], row["closing_note"]) for row in closed} == {
        ("supervisor", "Checked")
    }


def test_a_held_rounds_alert_is_first_and_is_not_closed_with_others(pit, site):
    hold_a_round(pit)
    flood(pit, 2)
    supervisor, ids = site(SUPERVISOR), {alert.id: alert.kind for alert in pit.alerts}
    (held,) = (each for each, kind in ids.items() if kind == "held")
    page = supervisor.get("/alerts")
    assert page.text.index(held) < page.text.index("paid 1")
    assert f"alert-{held}" not in ticks(page)
    stranger = "00000000-0000-0000-0000-000000000000"
    assert supervisor.call(f"{API}/close", alerts=[*ids, stranger], note="No").status_code == 404
    assert len(pit.alerts) == len(ids)
    reply = supervisor.call(f"{API}/close", alerts=[*ids, *ids], note="Seen").json
    assert (reply["awaiting_ruling"], len(reply["closed"])) == ([held], len(ids) - 1)
    assert [alert.id for alert in pit.alerts] == [held]


def test_filters_narrow_the_api_and_the_file_and_a_screen_keeps_its_pit(pit, site):
    two_pits(pit)
    flood(pit, 1, "T2", AlertKind.CALL)
    pit.wait(9 * 3600)  # 06:00, when the next gaming day begins
    flood(pit, 2)
    flood(pit, 1, None, AlertKind.SUPERVISOR_ACCESS)
    for filters, found in {
        "pit=south": [None, "T2"],
        "table=t1": ["T1", "T1"],
        "severity=urgent": ["T2"],
        "kind=supervisor_access": [None],
        "to_day=2026-03-01": ["T2"],
        "from_day=2026-03-02&to_day=9999-12-31&pit=North": [None, "T1", "T1"],
    }.items():
        auditor = site(AUDITOR)
        assert [a["table"] for a in ask(auditor, f"{API}?{filters}").json["alerts"]] == found
        assert len(rows_of(auditor.get(f"/alerts?format=csv&{filters}"))) == len(found)
    page = auditor.read("/alerts")
    assert ("T2 paid" in page, "1 urgent is not in this list" in page) == (False, True)
    assert "T2 paid" in auditor.read("/alerts?table=T2")
    assert ask(auditor, f"{API}?pit=West").status_code == 422


def test_a_finding_on_staff_is_in_no_count_file_or_bulk_close_of_a_supervisor(pit, site, watch):
    watch.seat(3, "88003")
    for _ in range(4):
        watch.correct(500, 10_000)
    (finding,) = watch.findings("rulings")
    secret = next(each.id for each in watch.alerts() if each.finding == finding.id)
    manager, auditor = site(MANAGER), site(AUDITOR)
    for address in ("/alerts?kind=finding", "/alerts?format=csv", "/alerts?sort=kind"):
        assert secret in auditor.get(address).text
        assert secret not in manager.get(address).text
    assert "1 open" in auditor.read("/alerts?kind=finding")
    assert re.search("Alerts 0 .* 0 open No open", manager.read("/alerts?kind=finding"))
    assert manager.call(f"{API}/close", alerts=[secret], note="Hush").status_code == 404


@pytest.mark.parametrize(("code", "payout"), [("EUR", 25_000_00), ("HKD", 250_000_00)])
def test_a_new_installations_thresholds_suit_its_currency(tmp_path, code, payout):
    made = create_installation(tmp_path, code)
    thresholds = read_thresholds(tmp_path, made.currency)
    assert (made.large_payout, thresholds.offset_stake) == (payout, payout // 25)
    (tmp_path / "sabot.toml").write_text(f'currency = "{code}"\ntimezone = "UTC"')
    assert open_installation(tmp_path).large_payout == 25_000_00


def test_an_alert_about_a_member_gives_their_name_until_it_is_erased(pit, site):
    member = members.add_member(pit.casino, SUPERVISOR, "88002", "<b>Jane</b>")
    members.set_status(pit.casino, SUPERVISOR, member, MemberStatus.WATCH, "Disputes")
    patrons.seat(pit.casino, DEALER, "T1", Chair("1"), "88002")
    flood(pit, 1)
    supervisor = site(SUPERVISOR)
    assert [each["patron_id"] for each in ask(supervisor, API).json["alerts"]] == [None, member]
    for address in ("/alerts", "/tables/T1"):
        assert "&lt;b&gt;Jane&lt;/b&gt;</strong> (88002)" in supervisor.get(address).text
    assert "Jane" not in site(DEALER).get("/").text
    patrons.erase(pit.casino, ADMIN, member)
    assert "Jane" not in supervisor.get("/alerts").text
