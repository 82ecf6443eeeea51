"""The acceptance pack. Its expected values are worked from the rules of the game, not by Sabot."""

from dataclasses import replace
from pathlib import Path

from shoe_driver.protocols import Protocol
from shoe_driver.scenarios.script import Scenario
from shoe_driver.scenarios.script_file import load_scenario

FOLDER = Path(__file__).parent


def load_pack(protocol: Protocol) -> list[Scenario]:
    """Each kind of reader has some irregularities of its own."""
    names = ["drawing", "bets", "irregularities"]
    names.append("shoe_with_places" if protocol.gives_places else "reader_of_cards")
    if not (protocol.gives_places or protocol.definition.get("sequence")):
        names.append("unnumbered_records")
    files = [FOLDER / f"{name}.toml" for name in names]
    return [replace(load_scenario(file, protocol), name=file.name) for file in files]
