"""`python -m tests.releases.freeze` writes the present format's fixture, once, for its release."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from domain.application.installation import open_installation
from domain.store.schema import FORMAT_VERSION
from shoe_driver.feed import open_casino
from tests import surface
from tests.releases.frozen import EXPORTS_OF, frozen, thaw
from tests.releases.tour import take_the_tour
from webadmin.api import document
from webadmin.app import create_app


def freeze(folder, target):
    def sabot(*arguments):
        command = [sys.executable, "-m", "webadmin.cli", *arguments, "--data", folder]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout

    def write(name, lines):
        (target / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")

    thaw(1, folder)
    (folder / "keys").mkdir()
    (folder / "keys" / "cookies.key").write_text("not a secret")
    take_the_tour(folder)
    target.mkdir()
    shutil.copy(folder / "sabot.toml", target)
    with closing(sqlite3.connect(folder / "sabot.db")) as database:
        write("sabot.sql", database.iterdump())
    for name, command in EXPORTS_OF[FORMAT_VERSION].items():
        (target / name).write_bytes(sabot(*command))
    sabot("backup", "-o", target / "backup.zip")
    with open_casino(open_installation(folder)) as casino:
        write("routes.txt", surface.routes(create_app(casino)))
    write("openapi.json", [json.dumps(document(), indent=1)])
    write("commands.json", [json.dumps(surface.commands(), indent=1)])
    write("python.txt", surface.python_names())


if __name__ == "__main__":
    if frozen(FORMAT_VERSION).exists():
        sys.exit(f"Format {FORMAT_VERSION} is frozen already, and is never made again.")
    with TemporaryDirectory() as scratch:
        freeze(Path(scratch), frozen(FORMAT_VERSION))
