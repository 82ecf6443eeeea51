"""The pack passes, covers what it claims to, and notices a wrong rule."""

import tomllib
from fnmatch import fnmatch

import pytest

from domain.game import drawing
from domain.game.bets import KINDS
from domain.game.outcome import Outcome
from domain.model.ruling import Action
from shoe_driver.protocols import PROTOCOLS
from shoe_driver.scenarios.acceptance import FOLDER, load_pack
from shoe_driver.scenarios.playing import play
from shoe_driver.scenarios.script import TROUBLES
from tests.shoe_driver.wire_helpers import DEFINED_READERS
from webadmin.cli import sabot as command


@pytest.fixture(scope="module")
def pack():
    return {each.name: each for name in ("angel", "beetek") for each in load_pack(PROTOCOLS[name])}


def test_it_passes_on_all_three_protocols(sabot):
    lines = sabot("scenario", "--acceptance").stdout.splitlines()
    assert [line.endswith("; passed.") for line in lines] == [True] * 14
    assert {f"drawing.toml on {name}: 180 settled; passed." for name in PROTOCOLS} < set(lines)


@pytest.mark.parametrize(("reader", "files"), [("example", 2), ("lines", 3)])
def test_the_irregularities_pass_on_a_reader_that_a_file_defines(reader, files):
    results = play(load_pack(DEFINED_READERS[reader])[2:])
    assert [result.failures for result in results] == [[]] * files


def test_it_fails_when_one_cell_of_the_drawing_table_is_changed(monkeypatch, capsys):
    monkeypatch.setitem(drawing._BANKER_DRAWS_ON, 6, {5, 6, 7})
    drawing.decisions_for.cache_clear()
    try:
        assert command(["scenario", "--acceptance"], standalone_mode=False) == 1
    finally:
        drawing.decisions_for.cache_clear()
    assert "Banker has 6, Player drew a 5" in capsys.readouterr().err


def test_it_has_every_cell_of_the_drawing_table(pack):
    totals, cells = set(), set()
    for round_ in pack["drawing.toml"].rounds:
        player, banker = ([card.points for card in round_.expect[s]] for s in ("player", "banker"))
        totals.add((sum(player[:2]) % 10, sum(banker[:2]) % 10))
        cells |= {(sum(banker[:2]) % 10, third) for third in player[2:]}
    assert (len(totals), len(cells)) == (10 * 10, 8 * 10)


def test_it_has_every_line_of_every_bet(pack):
    met = {
        (spot.kind, KINDS[spot.kind].judge(Outcome.of(round_.hand.layout)))
        for round_ in pack["bets.toml"].rounds
        for spot, _net in zip(round_.bets.spots, round_.expect["nets"], strict=True)
    }
    lines = {(name, line) for name, kind in KINDS.items() for line in (*kind.lines, "lose")}
    pushes = {(name, "push") for name in KINDS if KINDS[name].backs or "bonus" in name}
    assert met == lines | pushes


def test_it_has_every_fault_mistake_and_ruling(pack):
    rounds = [round_ for scenario in pack.values() for round_ in scenario.rounds]
    assert {fault for round_ in rounds for fault in round_.hand.faults} == set(TROUBLES)
    assert {each.ruling.action for round_ in rounds for each in round_.rulings} == set(Action)


def test_its_files_go_into_the_wheel():
    root = FOLDER.parents[2]
    project = tomllib.loads((root / "pyproject.toml").read_text())
    (pattern,) = project["tool"]["setuptools"]["package-data"]["shoe_driver"]
    files = [path.relative_to(root / "shoe_driver").as_posix() for path in FOLDER.glob("*.toml")]
    assert [fnmatch(file, pattern) for file in files] == [True] * 6
