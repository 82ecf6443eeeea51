"""A real installation under a real `sabot serve`, worked through its API and its shoes' lines."""

import json
import os
import re
import signal
import socket
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path

from domain.application import staff, tables
from domain.application.access import Actor
from domain.application.installation import create_installation
from domain.game.outcome import Outcome
from domain.model import readings
from domain.model.table import Settings
from shoe_driver.feed import open_casino
from shoe_driver.ports import make_reader, port_identity
from shoe_driver.protocols import protocol_named
from tests.pit import DEALER, SUPERVISOR, hand
from tests.processes import Forked

PATIENCE_SECONDS = 60


def until(look, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (seen := look()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.03)
    return seen


def is_running(pid):
    """An orphan that has ended stays a zombie where nothing reaps it."""
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return True


def is_halted(pid):
    """Whether every thread is stopped or dead."""
    states = []
    for thread in Path(f"/proc/{pid}/task").glob("*/stat"):
        with suppress(OSError):  # it has just ended
            states.append(thread.read_text().rpartition(")")[2].split()[0])
    return all(state in "TZX" for state in states)


class House:
    """`shoes` maps each table's name to its protocol and its outlet."""

    def __init__(self, folder, shoes, database_url=""):
        self.folder, self.shoes = folder, shoes
        self.process = None
        self._encoders = {name: protocol_named(shoes[name][0]).encoder({}) for name in shoes}
        self._log = folder.with_suffix(".log")
        self._keys, self._tokens, system = count(1), {}, Actor.system()
        with open_casino(create_installation(folder, database_url=database_url)) as casino:
            self.installation = casino.installation
            for name, (protocol, outlet) in shoes.items():
                settings = Settings(make_reader(outlet.url, protocol), "standard")
                tables.add_table(casino, system, name, settings, port_identity, None)
            for user in (DEALER, SUPERVISOR):
                staff.add_user(casino, system, user.name, user.role, password=None)
                self._tokens[user] = staff.add_token(casino, system, user.name)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]

    # Processes

    def start(self):
        command = ["serve", f"--data={self.folder}", f"--port={self._port}"]
        self.process = Forked(command, self._log)

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    @property
    def children(self):
        """The latest process of each kind that this `serve` has started."""
        started = re.findall(r"Started the (\w+) process \(pid (\d+)\)", self.log)
        return {kind: int(pid) for kind, pid in started}

    def kill(self, victim):
        """`kill -9` of "floor", "web" or "serve". Returns the processes that are to end by it."""
        children = self.children
        if victim == "serve":
            self.process.kill()
            self.process.wait()
            return list(children.values())
        os.kill(children[victim], signal.SIGKILL)
        return [children[victim]]

    def close(self):
        if self.process:
            self.process.terminate()
            self.process.wait(PATIENCE_SECONDS)

    # The API

    def call(self, path, body=None, actor=DEALER):
        """The status and the reply, or (None, None) while nothing answers."""
        headers = {"Authorization": f"Bearer {self._tokens[actor]}"}
        headers["Content-Type"] = "application/json"
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE_SECONDS)) as http:
            try:
                http.request(method, f"/api/v1{path}", content, headers)
                response = http.getresponse()
                return response.status, json.loads(response.read())
            except (OSError, HTTPException):
                return None, None

    def do(self, path, actor=DEALER, **body):
        status, reply = self.call(path, body, actor)
        assert status == 200, reply
        return reply

    def await_state(self, path, condition, what):
        def look():
            status, state = self.call(path)
            return state if status == 200 and condition(state) else None

        return until(look, f"{what} at {path}")

    def await_link(self, table, state="live"):
        return self.await_state(f"/tables/{table}", lambda t: t["link"]["state"] == state, state)

    def await_round(self, round_id, status):
        return self.await_state(f"/rounds/{round_id}", lambda r: r["status"] == status, status)

    def open_round(self, table):
        self.await_link(table)
        self.do(f"/tables/{table}/sign-in")
        return self.do(f"/tables/{table}/next-round")["round"]["id"]

    def try_bet(self, round_id, seat, kind, stake):
        bet = {"key": f"key-{next(self._keys)}", "seat": seat, "kind": kind, "stake": stake}
        return self.call(f"/rounds/{round_id}/bets", bet)

    def bet(self, round_id, seat, kind, stake):
        """On a busy host the floor may be slow to vouch for its tables, and bets wait for it."""
        until(lambda: self.try_bet(round_id, seat, kind, stake)[0] == 200, "the bet to be taken")

    def rule(self, round_id, action, **more):
        path = f"/rounds/{round_id}"
        seen = self.call(f"{path}/state")[1]["revision"]
        asked = self.do(f"{path}/ruling", action=action, reason="Seen", revision=seen, **more)
        self.do(f"{path}/ruling/agree", SUPERVISOR, revision=asked["round"]["revision"])

    # The shoes

    def frames(self, table, cards):
        """A hand's bytes: an item for each card, the shoe's result with the last."""
        encode, layout = self._encoders[table].encode, hand(cards)
        if not protocol_named(self.shoes[table][0]).gives_places:
            return [encode(readings.Passed(face)) for face in layout.values()]
        frames = [encode(readings.Drawn(*card)) for card in layout.items()]
        result = Outcome.of(layout)
        said = readings.ShoeResult(result.winner, result.player.pair, result.banker.pair)
        return [*frames[:-1], frames[-1] + encode(said)]

    def send(self, table, *frames):
        self.shoes[table][1].send(b"".join(frames))
