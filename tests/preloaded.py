"""What `processes.py` does once, rather than in every process."""

import gc
from contextlib import closing
from contextvars import Context
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from tempfile import TemporaryDirectory

from domain.application.protection.analyst import Analyst
from domain.game.odds import exact_odds
from domain.game.rules_file import load_rules
from tests import shortcuts
from tests.desk import BANKER_WINS, Desk
from tests.pit import Pit
from webadmin import api
from webadmin.app import create_app


def _warm_up():
    """Compiles the usual statements and the routes, and counts the odds of a part-dealt shoe."""
    with TemporaryDirectory() as folder, closing(Pit(Path(folder, "casino"))) as pit:
        Desk(pit).open().buy_in(1, 100)
        pit.play(BANKER_WINS, (1, "banker", 100))
        create_app(pit.casino)
        Analyst(pit.casino).catch_up()


shortcuts.take()
for package in "domain", "shoe_driver", "webadmin":
    for module in walk_packages(import_module(package).__path__, f"{package}."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
api.document()
exact_odds(load_rules("standard"), 8)
Context().run(_warm_up)  # so that no command seems to have stored events
gc.freeze()  # or each process would copy every page in looking for garbage
