import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests import processes, shortcuts
from tests.pit import Pit
from tests.watch import Watch

pytest_plugins = ["tests.postgres"]

shortcuts.take()
shortcuts.keep_files_in_memory()
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="Run the long tests at full length.")


def pytest_collection_finish():
    gc.freeze()  # all that is loaded stays, so no collection need look through it


@pytest.fixture
def thorough(request):
    return request.config.getoption("--thorough")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"In CI a skip fails: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def reference_data():
    """The folder of outside data, which is not part of the project."""
    if not os.environ.get("SABOT_REFERENCE_DATA"):
        pytest.skip("SABOT_REFERENCE_DATA does not name the folder of outside data")
    return Path(os.environ["SABOT_REFERENCE_DATA"]).resolve()


@pytest.fixture(scope="session")
def sabot():
    """Runs the real command in a process of its own."""

    def run(*arguments, stdin="", status=0):
        done = processes.run(*arguments, stdin=stdin)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def make_pit(tmp_path):
    """Makes a `tests.pit.Pit` with the given protocol, rules and installation settings."""
    pits = []

    def make(*arguments, **options):
        pits.append(Pit(tmp_path / f"casino-{len(pits)}", *arguments, **options))
        return pits[-1]

    yield make
    for made in pits:
        made.close()


@pytest.fixture
def pit(make_pit):
    return make_pit()


@pytest.fixture
def watch(pit):
    return Watch(pit)
