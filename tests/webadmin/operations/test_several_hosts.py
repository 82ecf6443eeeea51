"""Two floors and two sites, each a process with a folder of its own, on one PostgreSQL."""

import json
from contextlib import closing

from domain.application import staff
from domain.application.access import Actor
from domain.application.installation import create_installation
from domain.application.installation.opening import join_installation
from domain.application.rounds import betting, dealing
from domain.clock import system_clock
from domain.model.book import Spot
from shoe_driver.feed import open_casino
from tests.pit import AUDITOR, DEALER
from tests.postgres import PASSWORD
from tests.waiting import eventually
from tests.webadmin.operations.service import ShoeOnLoopback


def test_a_database_crash_mid_round_loses_and_doubles_nothing(postgres, start, sabot, tmp_path):
    first = create_installation(tmp_path / "first", database_url=postgres.new_database())
    sabot("init", "--data", tmp_path / "second", "--join", first.folder)
    with (
        open_casino(first) as casino,
        closing(ShoeOnLoopback(casino, "E1", "east")) as east,
        closing(ShoeOnLoopback(casino, "W1", "west")) as west,
    ):
        for user in (DEALER, AUDITOR):
            staff.add_user(casino, Actor.system(), user.name, user.role, None)
        bearer = {"Authorization": f"Bearer {staff.add_token(casino, Actor.system(), 'auditor')}"}
        services = [
            start("floor", "--data", first.folder, "--name", "east"),
            start("floor", "--data", tmp_path / "second", "--name", "west"),
            web := start("web", "--data", tmp_path / "second", "--port", 0),
        ]
        eventually(lambda: east.is_live() and west.is_live())
        assert web.get("/healthz")[0] == 200
        dealing.sign_in(casino, DEALER, "E1")
        ticket = betting.Ticket(DEALER, dealing.next_round(casino, DEALER, "E1"), "key", None)
        betting.place(casino, ticket, Spot("1", "player", 1), 100_00)
        hands = {east: east.frames("KS 8S 9S TS"), west: west.frames("2H 9H 3H KH")}
        for shoe, frames in hands.items():
            shoe.send(frames[:2])
        eventually(lambda: all(r["banker"] for s in hands for r in s.rounds("open")))

        postgres.stop("immediate")
        try:
            for shoe, frames in hands.items():
                shoe.send(frames[2:] + shoe.frames("4D 7D 4C QD"))
            assert web.get("/healthz")[0] == 503
            for floor in services[:2]:
                floor.says("Readings wait in the journal")
        finally:
            postgres.start()

        assert web.get("/healthz")[0] == 200
        eventually(lambda: len(east.rounds()) == len(west.rounds()) == 2)
        dealt = [(r["player"], r["banker"], r["flags"]) for s in hands for r in s.rounds()]
        last = (["4D", "4C"], ["7D", "QD"], [])
        expected = [(["KS", "9S"], ["8S", "TS"], []), last, (["2H", "3H"], ["9H", "KH"], []), last]
        assert dealt == expected
        assert [bet["net"] for bet in east.rounds()[0]["bets"]] == ["100.00"]
        assert len(json.loads(web.get("/api/v1/rounds", **bearer)[1])["rounds"]) == 4
        eventually(lambda: 'sabot_floor_up{floor="east"} 1' in web.get("/metrics", **bearer)[1])

        copy = sabot("floor", "--data", tmp_path / "second", "--name", "east", status=2)
        assert "already running on another host" in copy.stderr
        services[0].process.kill()
        services[0].process.wait()
        start("floor", "--data", first.folder, "--name", "east").says("link to .* is up")
    for service in services[1:]:
        assert service.end() == 0
        assert PASSWORD not in service.log
        assert "Traceback" not in service.log
    sabot("verify", "--data", first.folder, "--deep")


def test_a_session_begun_on_one_host_is_good_on_another(make_pit, postgres, site_of, start):
    pit = make_pit(database_url=postgres.new_database())
    pit.casino.clock = system_clock
    joined = join_installation(pit.folder.with_name("second"), pit.folder)
    name = f"sabot-{joined.id[:8]}"
    cookie = site_of(pit)(AUDITOR).get_cookie(name).value
    web = start("web", "--data", joined.folder, "--port", 0)
    assert web.get("/rounds", Cookie=f"{name}={cookie}")[0] == 200
    assert web.get("/rounds")[0] == 302
