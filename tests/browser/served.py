"""A real floor and site, with the staff of `tests.pit` and one table whose shoe is on loopback."""

import re
import socket
import time
from http.client import HTTPConnection

from domain.application import staff, tables
from domain.application.access import Actor
from domain.application.installation import create_installation
from domain.game.outcome import Outcome
from domain.game.rules_file import parse_rules
from domain.model import readings
from domain.model.table import Settings
from shoe_driver.feed import open_casino
from shoe_driver.ports import make_reader, port_identity
from shoe_driver.protocols import protocol_named
from shoe_driver.simulator.outlets import TcpOutlet
from tests import processes
from tests.pit import AUDITOR, DEALER, PASSWORD, SUPERVISOR, faces, hand


class Served:
    """`casino` is the test's own way into the same installation, and `outlet` is the shoe's."""

    def __init__(
        self, folder, protocol="angel", rules="standard", users=(DEALER, SUPERVISOR, AUDITOR)
    ):
        self.folder, self.table = folder, "T1"
        self.protocol = protocol_named(protocol)
        self.encoder = self.protocol.encoder({})
        self.outlet = TcpOutlet()
        self.casino = open_casino(create_installation(folder))
        own = parse_rules(rules) if "=" in rules else None
        settings = Settings(make_reader(self.outlet.url, protocol), own.name if own else rules)
        tables.add_table(self.casino, Actor.system(), self.table, settings, port_identity, own)
        for user in users:
            staff.add_user(self.casino, Actor.system(), user.name, user.role, PASSWORD)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        data = f"--data={self.folder}"
        self._running = [
            processes.start("floor", data),
            processes.start("web", data, f"--port={self.port}"),
        ]
        deadline = time.monotonic() + 60
        while not (self._answers() and self.outlet.connected):
            if not all(each.is_alive() for each in self._running) or time.monotonic() > deadline:
                self.close()
                raise AssertionError("The floor or the site did not start.")
            time.sleep(0.05)

    def stop(self):
        for process in self._running:
            process.terminate()
        for process in self._running:
            process.join(30)

    def close(self):
        self.stop()
        self.outlet.close()
        self.casino.close()

    def sign_in(self, page, actor, path="/"):
        """By the real form, but without drawing it."""
        login = f"{self.url}/login"
        token = re.search('name="csrf-token" content="([^"]+)"', page.request.get(login).text())[1]
        form = {"csrf_token": token, "name": actor.name, "password": PASSWORD}
        assert page.request.post(login, form=form, max_redirects=0).status == 303
        page.goto(self.url + path)

    def say(self, *said):
        for reading in said:
            self.outlet.send(self.encoder.encode(reading))

    def deal(self, text):
        """A whole hand, in dealing order."""
        if self.protocol.gives_places:
            result = Outcome.of(hand(text))
            self.say(*(readings.Drawn(*card) for card in hand(text).items()))
            self.say(readings.ShoeResult(result.winner, result.player.pair, result.banker.pair))
        else:
            self.say(*map(readings.Passed, faces(text)))

    def _answers(self):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=10)
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
        except OSError:
            return False
        finally:
            connection.close()
