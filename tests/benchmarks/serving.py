"""A real `sabot serve` on loopback, and the credentials to use it."""

import os
import socket
import subprocess
import time
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

from domain.application.staff import sessions
from tests.benchmarks.harness import Unsound, require
from tests.benchmarks.stores import SABOT, THIS_TREE, run_from

_PATIENCE_SECONDS = 120


class Serving:
    """Returns once the site answers."""

    def __init__(self, folder, log, tree=THIS_TREE):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.began = time.perf_counter()
        with log.open("ab") as output:
            command = [*SABOT, "serve", f"--data={folder}", f"--port={self.port}"]
            self._process = subprocess.Popen(
                command, stdout=output, stderr=output, **run_from(tree)
            )
        while not self._answers():
            if self._process.poll() is not None or self.age > _PATIENCE_SECONDS:
                self.close()
                raise Unsound(f"`sabot serve` did not start: {log.read_text()[-2000:]}")
            time.sleep(0.01)

    @property
    def age(self):
        return time.perf_counter() - self.began

    def get(self, path, cookie=""):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=_PATIENCE_SECONDS)
        try:
            connection.request("GET", path, headers={"Cookie": cookie})
            reply = connection.getresponse()
            require(reply.status == 200, f"{path} answered {reply.status}.")
            return reply.read().decode()
        finally:
            connection.close()

    def resident_mb(self):
        """Of all its processes. Pages that they share are counted in each. Linux only."""
        return sum(_mb_in(f"/proc/{pid}/status", "VmRSS:") for pid in self._family.values())

    def proportional_mb(self):
        """The same, with each shared page divided among those that share it. It is slow to read."""
        return sum(_mb_in(f"/proc/{pid}/smaps_rollup", "Pss:") for pid in self._family.values())

    def processor_seconds(self):
        return {name: _processor_seconds(pid) for name, pid in self._family.items()}

    def close(self):
        self._process.terminate()
        self._process.wait(_PATIENCE_SECONDS)

    @property
    def _family(self):
        named = {_command_of(pid): pid for pid in _children_of(self._process.pid)}
        require(named.keys() == {"web", "floor"}, "Cannot find the floor and the site in /proc.")
        of_web = dict(zip(["commands"], _children_of(named["web"]), strict=False))
        return {"web": named["web"], **of_web, "floor": named["floor"], "serve": self._process.pid}

    def _answers(self):
        try:
            self.get("/healthz")
        except (OSError, Unsound):
            return False
        return True


def cookies_for(casino, actors):
    """What signing in would give each, without the slow hashing of their passwords."""
    from webadmin.app import create_app

    app = create_app(casino)
    signer = app.session_interface.get_signing_serializer(app)
    secrets = (sessions.open_session(casino, actor, "the benchmark") for actor in actors)
    return [f"{app.config['SESSION_COOKIE_NAME']}={signer.dumps({'_user_id': s})}" for s in secrets]


def _children_of(pid):
    children = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):  # its thread has just ended
            children += map(int, listing.read_text().split())
    return children


def _mb_in(path, label):
    return int(Path(path).read_text().partition(label)[2].split()[0]) * 1024 / 1e6


def _command_of(pid):
    words = Path(f"/proc/{pid}/cmdline").read_text().split("\0")
    return words[words.index("webadmin.cli") + 1]


def _processor_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
