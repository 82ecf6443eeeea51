"""Pits on the floor, people at two tables, and batches of cards."""

from dataclasses import replace

import pytest

from domain.application import patrons, tables
from domain.application.rounds import dealing
from domain.model.book import Chair
from shoe_driver.ports import port_identity
from tests.desk import BANKER_WINS
from tests.pit import ADMIN, DEALER, RELIEF, SUPERVISOR


@pytest.fixture
def pit(make_pit):
    pit = make_pit()
    settings = pit.view.settings
    tables.change_table(pit.casino, ADMIN, "T1", replace(settings, pit="East"), port_identity)
    tables.add_table(pit.casino, ADMIN, "T2", replace(settings, pit="貴賓; A"), port_identity)
    return pit


def tiles(page):
    return [name for name in ("T1", "T2") if f'id="table-{name}"' in page]


def alerts(pit):
    return [(alert.kind, alert.table, alert.text) for alert in pit.alerts]


def test_a_screen_shows_one_pit_and_remembers_it(pit, site):
    pit.play(BANKER_WINS, (1, "player", 700))
    screen = site(SUPERVISOR)
    assert "Turnover 700" in screen.read("/?pit=east")
    assert "Turnover 0" in screen.read("/?pit=貴賓; a")
    with screen.watch("/stream?pit=East") as another_tab:
        assert tiles(another_tab.until("html")) == ["T1"]
    screen.submit("/logout")
    screen.enter_as(SUPERVISOR)
    assert tiles(screen.get("/").text) == ["T2"]
    assert tiles(site(SUPERVISOR).get("/").text) == ["T1", "T2"]
    assert screen.get("/?pit=West").status_code == 404
    screen.get("/?pit=")
    assert tiles(screen.get("/").text) == ["T1", "T2"]


def test_a_pit_that_has_gone_is_forgotten(pit, site):
    screen = site(SUPERVISOR)
    screen.get("/?pit=East")
    tables.change_table(pit.casino, ADMIN, "T1", replace(pit.view.settings, pit=""), port_identity)
    assert tiles(screen.get("/").text) == ["T1", "T2"]


def test_the_api_lists_pits_and_their_tables(site):
    get = site(DEALER).get
    assert get("/api/v1/pits").json["pits"][0] == {"name": "East", "tables": ["T1"]}
    assert [table["name"] for table in get("/api/v1/tables?pit=east").json["tables"]] == ["T1"]
    assert get("/api/v1/tables?pit=West").status_code == 404


def test_a_dealer_at_two_tables_is_reported_once(pit):
    dealing.sign_in(pit.casino, RELIEF, "T2")
    assert alerts(pit) == []
    for dealer in (DEALER, RELIEF, DEALER):
        dealing.sign_in(pit.casino, dealer, "T2")
    said = "dealer signed in here while still the dealer at T1."
    assert alerts(pit) == [("two_tables", "T2", said)]


@pytest.mark.parametrize("named_later", [False, True])
def test_a_member_at_two_tables_is_reported_once(pit, named_later):
    def seat(table, seat, *details):
        return patrons.seat(pit.casino, SUPERVISOR, table, Chair(seat), *details)

    seat("T2", "8", "88001", "Ada Wong")
    patrons.leave(pit.casino, SUPERVISOR, "T2", Chair("8"))
    seat("T1", "1", "88001")
    seat("T1", "2", "88001")
    assert alerts(pit) == []
    for place in ("5", "6"):
        if named_later:
            patrons.identify(pit.casino, SUPERVISOR, seat("T2", place), "88001", "")
        else:
            seat("T2", place, "88001")
    assert alerts(pit) == [("two_tables", "T2", "The member in seat 5 is also in seat 1 at T1.")]


def test_a_batch_that_is_used_again_is_reported_once(pit):
    dealing.sign_in(pit.casino, RELIEF, "T2")
    for _tap in range(2):
        dealing.new_shoe(pit.casino, DEALER, "T1", "AB-7")
    dealing.new_shoe(pit.casino, RELIEF, "T2", "AB-8")
    assert alerts(pit) == []
    for batch in ("ab-7", "AB-7"):
        dealing.new_shoe(pit.casino, RELIEF, "T2", batch)
    said = "Shoe 1 has cards of batch ab-7, as had shoe 1 at T1."
    assert alerts(pit) == [("batch_reused", "T2", said)]


def test_rounds_are_found_by_their_batch(make_pit, site_of, sabot, database_url):
    pit = make_pit(rules="burn = 0", database_url=database_url)
    pit.play(BANKER_WINS)
    dealing.name_batch(pit.casino, DEALER, "T1", "AB-7")
    for batch in ("AB-8", "ab-7"):
        dealing.new_shoe(pit.casino, DEALER, "T1", batch)
        pit.play(BANKER_WINS)
    supervisor = site_of(pit)(SUPERVISOR)

    def shoes(query):
        return [each["shoe"] for each in supervisor.get(f"/api/v1/rounds?{query}").json["rounds"]]

    assert (shoes("batch=Ab-7"), shoes("batch=AB-7&shoe=1"), shoes("batch=AB")) == ([3, 1], [1], [])
    assert "No round matches" in supervisor.read("/rounds?batch=AB-9")
    assert sabot("export", "--data", pit.folder, "--batch", "AB-8").stdout.count("\n") == 1
    sabot("verify", "--deep", "--data", pit.folder)
