"""A supervisor changes a table's limits, and every screen follows."""

import pytest

from domain.application import staff, tables
from tests.desk import BANKER_WINS, Desk
from tests.pit import ADMIN, DEALER, MANAGER, SUPERVISOR
from tests.webadmin.filling import Form, has_tick
from tests.webadmin.visitor import text_of

RULES = """
name = "salon"
bets.tie = { cap = 3000 }
presets.Busy = { min = 100, max = 20000 }
presets.High = { min = 500, cap = 90000 }
"""
LIMITS = "/api/v1/tables/T1/limits"


@pytest.fixture
def pit(make_pit):
    return make_pit(rules=RULES)


def test_every_screen_says_what_applies_now_and_next_and_who_keeps_a_minimum(pit, site):
    Desk(pit).seat(1, "88001", "Ada Wong")
    pit.next_round()
    supervisor, dealer = site(SUPERVISOR), site(DEALER)
    display = f"/display/{staff.add_display_link(pit.casino, ADMIN, 'T1')}"
    page = Form(supervisor.get("/tables/T1"), "/limits").send(supervisor, preset="Busy")
    assert has_tick(page)
    for said in ("This round 5–10,000", "next round 100–20,000", "Seat 1 (Ada Wong"):
        assert said in text_of(page)
    assert "5–10,000 next 100–20,000 1 of 7 seats" in supervisor.read("/")
    assert "Limits 5–10,000 Next 100–20,000" in dealer.read("/tables/T1/console")
    assert "Limits from the next round: 100–20,000" in dealer.read(display)
    assert "Ada Wong" not in site(ADMIN).read(display)

    pit.deal(BANKER_WINS)
    pit.next_round()
    console, shown = dealer.read("/tables/T1/console"), dealer.read(display)
    assert ("Limits 100–20,000" in console, console.count("Min 5")) == (True, 1)
    assert "Player 1:1 100–20,000" in shown
    assert "Tie cap 3,000 8:1 1–1,000" in shown
    assert "next round" not in shown


def test_a_double_tap_changes_nothing_and_a_stale_screen_is_refused(pit, site):
    Desk(pit).seat(1)
    supervisor, manager = site(SUPERVISOR), site(MANAGER)
    form, stale = (Form(each.get("/tables/T1"), "/limits") for each in (supervisor, manager))
    pages = [form.send(supervisor, preset="Busy", keep_minimums=None) for _ in range(2)]
    assert [(page.status_code, has_tick(page)) for page in pages] == [(200, True), (200, False)]
    assert pit.view.limits.kept == {}
    refused = stale.send(manager, preset="High")
    assert (refused.status_code, pit.view.limits.preset) == (409, "Busy")
    assert has_tick(Form(refused, "/limits").send(manager, preset=""))
    assert pit.view.rules.bets["player"].minimum == 5


def test_a_preset_that_an_admin_changed_meanwhile_is_not_set_unseen(pit, site):
    supervisor = site(SUPERVISOR)
    stale = Form(supervisor.get("/tables/T1"), "/limits")
    tables.save_profile(pit.casino, ADMIN, "salon", RULES.replace("min = 100", "min = 300"))
    assert stale.send(supervisor, preset="Busy").status_code == 409


def test_a_profile_without_presets_says_who_adds_them(pit, site):
    tables.save_profile(pit.casino, ADMIN, "salon", "decks = 6")
    page = site(SUPERVISOR).read("/tables/T1")
    assert ("An admin adds them" in page, "Set limits" in page) == (True, False)


def test_the_api_sets_limits_too(pit, site):
    Desk(pit).seat(2)
    pit.next_round()
    supervisor = site(SUPERVISOR)

    def put(**body):
        return supervisor.put(LIMITS, json=body, headers={"X-CSRFToken": supervisor.csrf_token})

    before = supervisor.get(LIMITS).json
    assert [preset["name"] for preset in before["presets"]] == ["Busy", "High"]
    after = put(preset="High", seen=before["seen"]).json
    assert [after[when]["banker"]["cap"] for when in ("now", "next_round")] == [None, "90000.00"]
    (kept,) = after["kept"]
    assert (kept["seat"], kept["minimums"]["banker"]) == ("2", "5.00")
    assert put(preset="Busy", seen=before["seen"]).status_code == 409
    assert put(preset="Quiet").json["error"]["field"] == "preset"
    assert put(keep_minimums=False).status_code == 422
    assert put(preset=None).json["kept"] == []
