"""Real processes of the product, and the shoes that they read."""

import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

from domain.application import tables
from domain.application.access import Actor
from domain.game.outcome import Outcome
from domain.model import readings
from domain.model.table import Settings
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import every_round
from domain.views.tables.table_view import table_view
from shoe_driver.ports import make_reader, port_identity
from shoe_driver.protocols import protocol_named
from shoe_driver.simulator.outlets import TcpOutlet
from tests.pit import hand
from tests.processes import Forked
from tests.waiting import eventually

_MAIN = "from webadmin.cli import main; main()"


class Service:
    def __init__(self, arguments, log_path, prelude="", **options):
        """`prelude` is Python that its process runs first."""
        self._log_path = log_path
        if arguments[0] != "serve" and not (options or prelude):
            self.process = Forked(arguments, log_path)
            return
        program = ["-c", f"{prelude}\n{_MAIN}"] if prelude else ["-m", "webadmin.cli"]
        command = [sys.executable, *program, *map(str, arguments)]
        with log_path.open("wb") as log:
            self.process = subprocess.Popen(command, stderr=log, **options)

    @property
    def log(self):
        return self._log_path.read_text(encoding="utf-8")

    def says(self, pattern):
        return eventually(lambda: re.search(pattern, self.log))

    @property
    def port(self):
        return int(self.says(r"Serving at http://[\d.]+:(\d+)")[1])

    def get(self, path, **headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def end(self):
        self.process.terminate()
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()


class ShoeOnLoopback:
    """An Angel Eye shoe, and a new table that reads it."""

    def __init__(self, casino, table, floor="main"):
        self.casino, self.table, self.outlet = casino, table, TcpOutlet()
        self._encoder = protocol_named("angel").encoder({})
        self.settings = Settings(make_reader(self.outlet.url, "angel"), "standard", floor)
        tables.add_table(casino, Actor.system(), table, self.settings, port_identity, None)

    def frames(self, text):
        """A frame for each card of the hand, and one for its result."""
        cards, result = hand(text), Outcome.of(hand(text))
        said = [readings.Drawn(*card) for card in cards.items()]
        said.append(readings.ShoeResult(result.winner, result.player.pair, result.banker.pair))
        return [self._encoder.encode(reading) for reading in said]

    def send(self, frames):
        for frame in frames:
            self.outlet.send(frame)

    def is_live(self):
        with self.casino.store.read() as cache:
            return table_view(cache, self.table, self.casino.clock()).link.state == "live"

    def rounds(self, status="settled"):
        with self.casino.store.query() as sql:
            every = every_round(sql, RoundFilter(table=self.table))
            return [record for record in every if record["status"] == status]

    def close(self):
        self.outlet.close()
