"""A new installation on each engine, with a raw table on the same disk or server."""

from contextlib import closing, contextmanager
from pathlib import Path

from domain.application.installation import create_installation
from tests.benchmarks.harness import require
from tests.benchmarks.raw import RawPostgres, RawSqlite


@contextmanager
def on_sqlite(run):
    with closing(RawSqlite(run.new_folder())) as raw:
        yield create_installation(run.new_folder(), simulated=True), raw


@contextmanager
def on_postgres(run):
    with postgres_server() as server:
        url = server.new_database()
        with closing(RawPostgres(server.new_database())) as raw:
            yield create_installation(run.new_folder(), simulated=True, database_url=url), raw


@contextmanager
def postgres_server():
    from tests.postgres import Server

    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    require(found, "PostgreSQL is not in /usr/lib/postgresql: install the package postgresql.")
    server = Server(found[-1].parent, fsync="on")
    try:
        yield server
    finally:
        server.remove()
