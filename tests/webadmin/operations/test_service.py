"""`sabot serve` and the floor, as a service manager and a monitoring system meet them."""

import logging
import os
import pty
import re
import resource
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

import pytest
from prometheus_client.parser import text_string_to_metric_families

from domain.application import staff, tables
from domain.application.access import Actor
from domain.application.installation import create_installation
from domain.model.table import Settings
from shoe_driver.feed import open_casino
from shoe_driver.floor import Floor
from shoe_driver.ports import make_reader, port_identity
from tests.pit import AUDITOR, DEALER
from tests.waiting import eventually
from tests.webadmin.operations.service import ShoeOnLoopback
from webadmin.service.logs import ServiceFormatter


@pytest.fixture
def casino(tmp_path):
    with open_casino(create_installation(tmp_path / "casino")) as opened:
        yield opened


@pytest.fixture
def shoe(casino):
    with closing(ShoeOnLoopback(casino, "T1")) as made:
        yield made


@contextmanager
def floor_named(name, installation):
    stop = threading.Event()
    with open_casino(installation) as casino, ThreadPoolExecutor(1) as pool:
        running = pool.submit(Floor(casino, name).run, stop)
        try:
            yield
        finally:
            stop.set()
        running.result()


def samples(text):
    families = text_string_to_metric_families(text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_a_dead_child_is_restarted_and_sigterm_stops_everything(casino, shoe, start, sabot):
    folder = casino.installation.folder
    serve = start("serve", "--data", folder, "--port", 0)
    eventually(shoe.is_live)
    assert serve.get("/healthz")[0] == 200
    assert "already running" in sabot("serve", "--data", folder, "--port", 0, status=2).stderr
    os.kill(int(serve.says(r"floor process \(pid (\d+)")[1]), signal.SIGKILL)
    serve.says(r"(?s)is up.*is up")
    shoe.send(shoe.frames("K 8 9 T"))
    eventually(shoe.rounds)
    assert serve.end() == 0
    assert serve.log.count("Stopped.") == 3
    assert not re.search("Traceback|beyond loopback", serve.log)
    assert not shoe.is_live()


def test_children_do_not_outlive_a_killed_parent(casino, start):
    serve = start("serve", "--data", casino.installation.folder, "--port", 0)
    serve.says("is running")
    serve.says("Serving at")
    serve.process.kill()
    eventually(lambda: serve.log.count("Stopped.") == 2)


def test_serving_beyond_loopback_without_tls_is_warned_of(casino, start):
    web = start("web", "--data", casino.installation.folder, "--host", "0.0.0.0", "--port", 0)
    web.says("Serving at")
    assert "beyond loopback without TLS" in web.log


def test_a_log_never_shows_a_displays_link(pit):
    secret = staff.add_display_link(pit.casino, Actor.system(), pit.table)
    record = logging.makeLogRecord({"msg": "Exception on %s", "args": (f"/display/{secret}/x",)})
    assert ServiceFormatter().format(record) == "Exception on /display/…/x"


def test_two_hundred_serial_ports_are_read_under_the_usual_limit_on_files(casino, shoe, start):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 4096))

    with ExitStack() as stack:
        cables = []
        with casino.store.write():
            for number in range(200):
                ends = pty.openpty()
                for end in ends:
                    stack.callback(os.close, end)
                cables.append(ends[0])
                settings = Settings(make_reader(os.ttyname(ends[1]), "angel"), "standard")
                tables.add_table(casino, Actor.system(), f"P{number}", settings, str, None)
        floor = start("floor", "--data", casino.installation.folder, preexec_fn=limit_files)
        eventually(lambda: floor.log.count("is up") == 201)
        frames = b"".join(shoe.frames("K 8 9 T"))
        for cable in cables:
            os.write(cable, frames)

        def settled():
            with casino.store.query() as sql:
                return sql.execute("SELECT COUNT(*) FROM rounds WHERE status = 'settled'")[0][0]

        eventually(lambda: settled() == 200)
        assert floor.end() == 0
    assert "WARNING" not in floor.log


def test_a_table_that_changes_floors_keeps_every_hand_once(casino, shoe):
    with floor_named("main", casino.installation), floor_named("east", casino.installation):
        eventually(shoe.is_live)
        shoe.send(shoe.frames("K 8 9 T"))
        eventually(shoe.rounds)
        moved = replace(shoe.settings, floor="east")
        tables.change_table(casino, Actor.system(), "T1", moved, port_identity)

        def link_changes():
            with casino.store.query() as sql:
                return sql.execute("SELECT 1 FROM stored_events WHERE topic = 'Table.LinkChanged'")

        eventually(lambda: len(link_changes()) == 3 and shoe.is_live())
        shoe.send(shoe.frames("2 9 3 K"))
        eventually(lambda: len(shoe.rounds()) == 2)
    assert [record["winner"] for record in shoe.rounds()] == ["player", "banker"]


def test_metrics_carry_the_figures_of_a_floor_in_another_process(casino, shoe, start):
    staff.add_user(casino, Actor.system(), AUDITOR.name, AUDITOR.role, None)
    bearer = f"Bearer {staff.add_token(casino, Actor.system(), AUDITOR.name)}"
    web = start("web", "--data", casino.installation.folder, "--port", 0)

    def scrape():
        return samples(web.get("/metrics", Authorization=bearer)[1])

    assert scrape()["sabot_floor_up", "main"] == 0
    with floor_named("main", casino.installation):
        eventually(shoe.is_live)
        shoe.send([b"static", *shoe.frames("K 8 9 T")])
        eventually(lambda: shoe.rounds() and scrape()["sabot_bad_frames_total", "main", "T1"])
        eventually(lambda: scrape()["sabot_journal_backlog_bytes", "main", "T1"] == 0)
        seen = scrape()
    assert seen["sabot_floor_up", "main"] == seen["sabot_link_state", "live", "T1"] == 1
    assert seen["sabot_commit_seconds_count", "main"] >= 2


def test_metrics_count_held_rounds_and_screens_for_auditors_only(pit, site_of):
    site = site_of(pit)
    pit.next_round()
    pit.bet(1, "player", 100)
    pit.reconnect()
    with site(DEALER).watch("/tables/T1/stream"):
        seen = samples(site(AUDITOR).get("/metrics").text)
    assert (seen["sabot_held_rounds", "T1"], seen["sabot_streams",]) == (1, 1)
    assert site().get("/metrics").status_code == 401
    assert site().get("/metrics", headers={"Authorization": "Bearer guess"}).status_code == 401
    assert site(DEALER).get("/metrics").status_code == 403
