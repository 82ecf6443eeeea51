"""What `processes.py` does once, rather than in every process."""

import gc
from contextlib import closing
from contextvars import Context
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from tempfile import TemporaryDirectory

from domain.game.odds import exact_odds
from domain.game.rules_file import load_rules
from tests import shortcuts
from tests.desk import BANKER_WINS, Desk
from tests.pit import Pit
from webadmin import api, cli
from webadmin.app import create_app


def _compile_statements_and_routes():
    with TemporaryDirectory() as folder, closing(Pit(Path(folder, "casino"))) as pit:
        Desk(pit).open().buy_in(1, 100)
        pit.play(BANKER_WINS, (1, "banker", 100))
        create_app(pit.casino)


shortcuts.take()
for module in iter_modules(cli.__path__, "webadmin.cli."):
    if not module.name.endswith("__main__"):
        import_module(module.name)
for name in "shoe_driver.floor", "shoe_driver.simulator.simulation", "domain.store.postgres.engine":
    import_module(name)
api.document()
exact_odds(load_rules("standard"), 8)
Context().run(_compile_statements_and_routes)  # so that no command seems to have stored events
gc.freeze()  # or each process would copy every page in looking for garbage
