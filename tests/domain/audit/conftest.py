import shutil
from contextlib import closing

import pytest

from domain.application.installation import open_installation
from domain.clock import SimulatedClock, system_clock
from shoe_driver.feed import open_casino
from tests.domain.audit.forgery import BANKER_WINS_4_3, PLAYER_NATURAL, TIE_ON_6
from tests.pit import Pit


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """Three rounds: one that stands, one corrected from Player to a tie, and one voided."""
    folder = tmp_path_factory.mktemp("played") / "casino"
    with closing(Pit(folder)) as pit:
        pit.play(BANKER_WINS_4_3, (1, "banker", 100), (2, "player", 50))
        corrected = pit.play(PLAYER_NATURAL, (1, "player", 100), (2, "tie", 10))
        pit.rule("correct_cards", TIE_ON_6, corrected.id, reason="录像 </script><b>&amp;")
        voided = pit.play("8C 4D QH 4C", (3, "banker", 25))
        pit.rule("void", round_id=voided.id)
    return folder


@pytest.fixture
def folder(played, tmp_path):
    return shutil.copytree(played, tmp_path / "casino")


@pytest.fixture
def house(folder):
    with open_casino(open_installation(folder), SimulatedClock(system_clock())) as casino:
        yield casino
