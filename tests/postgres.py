"""A real PostgreSQL server of the tests' own, on loopback. Import the fixtures that you need."""

import atexit
import os
import shutil
import socket
import subprocess
import tempfile
from functools import cache
from itertools import count
from pathlib import Path

import psycopg
import pytest

PASSWORD = "Xy7-database-secret"


class Server:
    """Syncing makes a restart take many seconds, and only a power cut would miss it."""

    def __init__(self, programs, fsync="off"):
        self._fsync = fsync
        self._programs = programs
        self._names = count()
        # PostgreSQL will not run as root, and its own user cannot enter pytest's folders.
        self._user = "postgres" if os.geteuid() == 0 else None
        self._folder = Path(tempfile.mkdtemp(prefix="sabot-postgres-"))
        (self._folder / "password").write_text(PASSWORD)
        if self._user:
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        # Text sorts by a language's rules here, as on most servers, and not by bytes.
        collation = ["--locale=C", "--locale-provider=icu", "--icu-locale=en"]
        access = ["--username=house", "--pwfile=password", "--auth=scram-sha-256"]
        self._run("initdb", "--no-sync", "--encoding=UTF8", *collation, *access)
        self.start()

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c shared_buffers=32MB -c fsync={self._fsync}"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def stop(self, mode="fast"):
        """`immediate` is a crash."""
        self._run("pg_ctl", "stop", "--wait", f"--mode={mode}")

    def restart(self, mode="fast"):
        self.stop(mode)
        self.start()

    def url(self, name):
        return f"postgresql://house:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def new_database(self, options=""):
        name = f"casino_{next(self._names)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def execute(self, sql):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(sql)

    def remove(self):
        if (self._folder / "data" / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [self._programs / program, "--pgdata=data", *arguments]
        done = subprocess.run(command, cwd=self._folder, user=self._user, capture_output=True)
        assert done.returncode == 0, done.stderr


@cache
def running_server():
    """One for each test process. A test that stops it starts it again."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found:
        pytest.skip("PostgreSQL is not in /usr/lib/postgresql: install the package postgresql")
    server = Server(found[-1].parent)
    atexit.register(server.remove)
    return server


@pytest.fixture
def postgres():
    return running_server()


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """Runs a test on both engines: `make_pit(database_url=database_url)`."""
    return running_server().new_database() if request.param == "postgres" else ""
