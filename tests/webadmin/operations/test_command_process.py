"""A large floor's commands, which a second process answers."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from subprocess import PIPE

import pytest
from flask import Blueprint, Flask

from domain.application import staff, tables
from domain.application.installation.settings_file import read_settings, write_settings
from domain.application.rounds.play import Play
from domain.application.staff import sessions
from domain.model.table import Settings
from shoe_driver.ports import port_identity
from tests.pit import ADMIN, DEALER
from tests.waiting import eventually
from webadmin.api import is_play_route
from webadmin.app import create_app, create_app_for_play
from webadmin.live.hub import Hub
from webadmin.service import command_process, server

# It stands in for the copy of the site: it says who answered, and can be told to hang.
COPY = """
import os, time
from webadmin.service.command_process import answer_commands

def app(environ, start_response):
    body = environ["wsgi.input"].read()
    time.sleep(600 if body == b"hang" else 0)
    if body == b"fail":
        raise RuntimeError("a fault outside Flask")
    start_response("200 OK", [])
    return [b"copy %d " % os.getpid(), body * 10_000]

answer_commands(app)
"""


def send(port, path, body=None, **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("POST", f"/api/v1{path}", body, headers)
    return connection


def reply_on(connection):
    with closing(connection):
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


def has_ended(pid):
    try:
        return "Z" in Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2][:3]
    except (FileNotFoundError, ProcessLookupError):
        return True


@pytest.fixture
def large_floor(pit, start):
    """A real web process with a display at each of enough tables, and a dealer's way to it."""
    settings, links = Settings(pit.reader, "standard"), []
    with pit.casino.store.write():
        for number in range(3):
            tables.add_table(pit.casino, ADMIN, f"L{number}", settings, port_identity)
            links.append(staff.add_display_link(pit.casino, ADMIN, f"L{number}"))
    bearer = f"Bearer {staff.add_token(pit.casino, ADMIN, DEALER.name)}"
    prelude = "from webadmin.service import command_process, server\n"
    prelude += "server.LARGE_FLOOR_TABLES, command_process._RESTART_PAUSE_SECONDS = 3, 0"
    web = start("web", "--data", pit.folder, "--port", 0, prelude=prelude)
    web.send = lambda path, body=None: send(web.port, path, body, Authorization=bearer)
    with ExitStack() as stack:
        for link in links:
            if link is links[-1]:
                assert reply_on(web.send("/tables/T1/sign-in"))[0] == 200
                assert not list(children_of(web.process.pid)), "A smaller floor needs no copy."
            screen = stack.enter_context(socket.create_connection(("127.0.0.1", web.port), 60))
            screen.sendall(f"GET /display/{link}/stream HTTP/1.1\r\nHost: test\r\n\r\n".encode())
            assert screen.recv(12) == b"HTTP/1.1 200"
        assert reply_on(web.send("/tables/T1/sign-in"))[0] == 200  # while the copy loads
        web.copy = int(web.says(r"Started the command process \(pid (\d+)\)")[1])
        yield web


def children_of(pid):
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):  # its thread has just ended
            yield from listing.read_text().split()


def test_the_copy_stores_and_refuses_as_the_site_does_and_ends_with_it(pit, large_floor):
    web = large_floor
    os.kill(web.copy, signal.SIGSTOP)
    waiting = web.send("/tables/T1/sign-out")
    assert (web.get("/healthz")[0], pit.view.dealer) == (200, DEALER.name)
    os.kill(web.copy, signal.SIGTERM)  # as a service manager signals every process
    os.kill(web.copy, signal.SIGCONT)
    status, table = reply_on(waiting)
    assert (status, json.loads(table)["dealer"], pit.view.dealer) == (200, None, None)

    assert reply_on(send(web.port, "/tables/T1/sign-in"))[0] == 401
    status, refusal = reply_on(web.send("/tables/T1/new-shoe", b'{"batch": 7}'))
    assert (status, json.loads(refusal)["error"]["field"]) == (422, "batch")

    os.kill(web.copy, signal.SIGSTOP)
    assert reply_on(web.send("/tables/T1/patrons"))[0] == 422, "The site has the other routes."
    os.kill(web.copy, signal.SIGCONT)

    web.process.kill()
    eventually(lambda: has_ended(web.copy))


def test_a_copy_that_would_have_other_settings_than_the_site_does_not_start(pit, large_floor):
    web = large_floor
    write_settings(pit.folder, read_settings(pit.folder) | {"day_starts": "09:00"})
    os.kill(web.copy, signal.SIGKILL)
    web.says("The command process ended")

    def has_refused():
        assert reply_on(web.send("/tables/T1/sign-in"))[0] == 200
        return "its settings have changed since it started" in web.log

    eventually(has_refused)


def test_the_copy_is_passed_just_the_requests_that_it_has_routes_for(pit):
    site, copy = create_app(pit.casino), create_app_for_play(pit.casino)

    def posts(app):
        rules = (rule for rule in app.url_map.iter_rules() if "POST" in rule.methods)
        return {re.sub("<[^>]*>", "7", rule.rule) for rule in rules}

    assert "/api/v1/rounds/7/bets" in posts(copy)
    asked = posts(site) | {f"{path}/more" for path in posts(copy)}
    assert {path for path in asked if is_play_route(site, path)} == posts(copy)


def test_a_bug_in_the_copy_is_a_failure_as_on_the_site_and_no_call_to_retry(pit, monkeypatch):
    monkeypatch.setattr(Play, "as_dealer", None)
    app = create_app_for_play(pit.casino)
    app.config["WTF_CSRF_ENABLED"] = False
    console = app.test_client()
    with console.session_transaction() as session:
        session["_user_id"] = sessions.open_session(pit.casino, DEALER, "a test")
    assert console.post("/api/v1/tables/T1/next-round").status_code == 500


def test_a_copy_with_a_command_that_is_stuck_does_not_outlast_its_input():
    request = command_process._framed(1, {"REQUEST_METHOD": "POST"}, b"hang")
    copy = subprocess.run([sys.executable, "-c", COPY], input=request, stdout=PIPE, timeout=60)
    assert (copy.returncode, copy.stdout) == (1, b"\n")


def test_a_copy_whose_every_thread_is_stuck_does_not_outlast_its_web_process():
    web = f"""
import subprocess, sys
from webadmin.service.command_process import _framed
copy = subprocess.Popen([sys.executable, "-c", {COPY!r}], stdin=-1, stdout=-1)
copy.stdout.read(1)
copy.stdin.write(_framed(1, {{"REQUEST_METHOD": "POST"}}, b"hang") * 40)
copy.stdin.flush()
print(copy.pid)
"""
    pid = int(subprocess.run([sys.executable, "-c", web], stdout=PIPE, timeout=60).stdout)
    eventually(lambda: has_ended(pid))


@pytest.fixture
def port(monkeypatch):
    """Of the real server, around a site that only says who answered."""
    monkeypatch.setattr(server, "LARGE_FLOOR_TABLES", 0)
    monkeypatch.setattr(command_process, "_RESTART_PAUSE_SECONDS", 0)
    app, stop, interval = Flask("site"), threading.Event(), sys.getswitchinterval()
    app.extensions["live"] = Hub(None)
    for name, path in ("api_bets", "rounds"), ("api_dealing", "tables"), ("api_staff", "users"):
        subject = Blueprint(name, __name__)
        subject.post(f"/api/v1/{path}/<path:_rest>")(lambda _rest: "site")
        app.register_blueprint(subject)
    with closing(server.listen("127.0.0.1", 0)) as listener:
        given = app, listener, stop, [sys.executable, "-c", COPY]
        serving = threading.Thread(target=server.serve_site, args=given)
        serving.start()
        yield listener.getsockname()[1]
        stop.set()
        serving.join()
    sys.setswitchinterval(interval)


def copy_behind(port):
    def its_pid():
        status, text = reply_on(send(port, "/tables/T1/call"))
        assert status == 200
        return text.startswith("copy") and int(text.split()[1])

    return eventually(its_pid)


def test_each_caller_gets_its_own_answer_and_a_lost_one_is_said_to_be_unknown(port, monkeypatch):
    first = copy_behind(port)
    hanging = send(port, "/rounds/1/bets", b"hang")
    callers = {n: send(port, "/rounds/1/bets", b"%08d" % n) for n in range(40)}
    for number, caller in callers.items():
        assert reply_on(caller) == (200, f"copy {first} " + f"{number:08}" * 10_000)
    assert reply_on(send(port, "/rounds/1/bets", bytes(20_000))) == (200, "site")
    assert reply_on(send(port, "/users/ann")) == (200, "site")
    assert reply_on(send(port, "/rounds/1/bets", b"fail"))[0] == 503

    os.kill(first, signal.SIGKILL)
    status, text = reply_on(hanging)
    assert (status, json.loads(text)["error"]["code"]) == (503, "outcome_unknown")
    second = copy_behind(port)
    assert second != first

    monkeypatch.setattr(command_process, "_SILENCE_SECONDS", 0.1)
    assert reply_on(send(port, "/rounds/1/bets", b"hang"))[0] == 503
    eventually(lambda: has_ended(second))
