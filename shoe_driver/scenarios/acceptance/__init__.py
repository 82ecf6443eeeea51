"""The acceptance pack. Its expected values are worked from the rules of the game, not by Sabot."""

from dataclasses import replace
from pathlib import Path

from shoe_driver.protocols import Protocol
from shoe_driver.scenarios.script import Scenario
from shoe_driver.scenarios.script_file import load_scenario

FOLDER = Path(__file__).parent


def load_pack(protocol: Protocol) -> list[Scenario]:
    """Each kind of reader has some irregularities of its own."""
    own = "shoe_with_places" if protocol.gives_places else "reader_of_cards"
    files = [FOLDER / f"{name}.toml" for name in ("drawing", "bets", "irregularities", own)]
    return [replace(load_scenario(file, protocol), name=file.name) for file in files]
