"""`sabot export` and `sabot check`."""

import csv
import io
import json
import os
import subprocess
import sys

import pytest
from openpyxl import load_workbook

from domain.model.readings import Drawn
from tests.pit import hand
from webadmin.cli.output import whole_file


@pytest.fixture
def played(pit):
    """Two settled rounds, a void one and a held one."""
    pit.play("K 9 7 K", (1, "banker", "11.11"), (2, "player", "17.08"))
    pit.play("4 3 4 5", (3, "tie", 10))
    pit.next_round()
    pit.bet(1, "player", 25)
    pit.reconnect()
    pit.rule("void")
    pit.next_round()
    pit.bet(1, "player", 30)
    pit.say(*(Drawn(place, card) for place, card in hand("K 9").items()))
    pit.reconnect()
    return pit


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_json_lines_are_the_round_records_oldest_first(sabot, played):
    records = lines(sabot("export", "--data", played.folder, "--format", "jsonl"))
    assert [record["status"] for record in records] == ["settled", "settled", "void", "held"]
    assert records == played.records


def test_a_rounds_row_sums_its_bets(sabot, played):
    text = sabot("export", "--data", played.folder, "--format", "csv").stdout
    rows = [(r["player"], r["stake"], r["net"]) for r in csv.DictReader(io.StringIO(text))]
    assert rows == [
        ("KS 7S", "28.19", "-6.52"),
        ("4S 4S", "10.00", "80.00"),
        ("", "25.00", ""),
        ("KS", "30.00", ""),
    ]


def test_a_filter_on_bets_leaves_out_the_rounds_other_bets(sabot, played, tmp_path):
    path = tmp_path / "bets.xlsx"
    sabot("export", "--data", played.folder, "--of", "bets", "--seat", 2, "-o", path)
    header, row = load_workbook(path)["Bets"].values
    assert dict(zip(header, row, strict=True)).items() >= {"seat": "2", "net": -17.08}.items()


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "jsonl"])
def test_sabots_own_export_passes_the_check(sabot, played, tmp_path, file_format):
    path = tmp_path / "rounds"
    sabot("export", "--data", played.folder, "--format", file_format, "-o", path)
    assert lines(sabot("check", path, "--json")) == [
        {"row": 1, "verdict": "ok", "problem": None},
        {"row": 2, "verdict": "ok", "problem": None},
        {"row": 3, "verdict": "skipped", "problem": "The round is void."},
        {"row": 4, "verdict": "skipped", "problem": "The round is held."},
    ]


def test_an_export_of_nothing_passes_the_check(sabot, pit, tmp_path):
    sabot("export", "--data", pit.folder, "-o", tmp_path / "none.csv")
    assert sabot("check", tmp_path / "none.csv").stdout.startswith("0 rows")


def test_a_bad_filter_is_named_and_nothing_is_written(sabot, pit, tmp_path):
    path = tmp_path / "rounds.csv"
    done = sabot("export", "--data", pit.folder, "--from-day", "May", "-o", path, status=2)
    assert "'May' is not a day" in done.stderr
    assert not path.exists()


def test_a_failed_export_leaves_the_earlier_file_as_it_was(tmp_path):
    path = tmp_path / "rounds.csv"
    path.write_bytes(b"yesterday")

    def fail_half_way():
        with whole_file(path) as file:
            file.write(b"tod")
            raise OSError("No space left")

    with pytest.raises(OSError, match="No space"):
        fail_half_way()
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {
        "rounds.csv": b"yesterday"
    }


def test_a_closed_pipe_ends_an_export_quietly(played):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "webadmin.cli", "export", "--data", played.folder]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, timeout=60)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_check_names_an_unknown_result_once_and_finds_no_fault_in_it(sabot):
    done = sabot("check", "-", stdin='{"player": "K 9", "banker": "7 K", "winner": "azul"}\n' * 3)
    assert done.stdout == "3 rows: 3 ok, 0 at fault, 0 skipped.\n"
    assert done.stderr.count("azul") == 1


def test_check_exits_1_on_a_fault_and_2_when_it_cannot_tell(sabot):
    text = "Shoe 4\nleft,right\nK 9,7 K\n\n2 3 5,4 2 9\n"
    assert "--column" in sabot("check", "-", stdin=text, status=2).stderr
    done = sabot("check", "-", "--column", "player=left", stdin=text, status=1)
    assert done.stdout.splitlines() == [
        "Row 2 (line 5): fault. Banker had 6 and must stand on Player's 5.",
        "2 rows: 1 ok, 1 at fault, 0 skipped.",
    ]
