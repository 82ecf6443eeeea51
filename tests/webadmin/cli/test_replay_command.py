import csv
import json
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[3] / "fixtures"
ANGEL = FIXTURES / "angel_ten_hands.bin"


def replayed(sabot, file, protocol="angel", *more):
    done = sabot("replay", file, "--protocol", protocol, "--json", *more)
    return [json.loads(line) for line in done.stdout.splitlines()]


def hands_of(records):
    return [(" ".join(r["player"]), " ".join(r["banker"]), r["winner"]) for r in records]


def test_the_recording_of_a_real_shoe(sabot, reference_data):
    records = replayed(sabot, reference_data / "angel_recording.bin")
    with (reference_data / "angel_recording_hands.csv").open() as file:
        expected = list(csv.DictReader(file))
    settled = [record for record in records if record["status"] == "settled"]
    assert hands_of(settled) == [
        (h["player_cards"], h["banker_cards"], h["winner"]) for h in expected
    ]
    for name in ("player_total", "banker_total", "player_pair", "banker_pair"):
        assert [json.dumps(record[name]) for record in settled] == [hand[name] for hand in expected]
    assert [r["status"] for r in records if r not in settled] == ["held", "open"]
    assert [r["flags"] for r in records if r["flags"]] == [["extra_card"]] * 3


def test_a_replays_own_journal_replays_to_the_same_rounds(sabot, tmp_path):
    first = replayed(sabot, ANGEL, "angel", "--data", tmp_path / "kept")
    (segment,) = (tmp_path / "kept" / "journals").glob("*/*")
    assert len(first) == 10
    assert replayed(sabot, segment) == first
    sabot("verify", "--data", tmp_path / "kept")


@pytest.mark.parametrize(
    ("content", "protocol", "cause"),
    [
        (None, "angel", "There is no file"),
        (b"", "angel", "is empty"),
        (b"hello\n", "barcode", "holds nothing in the protocol barcode"),
        (ANGEL.read_bytes(), "beetek", "It looks like angel"),
        (ANGEL.read_bytes(), "barcode", "It looks like angel"),
        (ANGEL.read_bytes(), "ishoe", "is not a protocol"),
    ],
    ids=["missing", "empty", "text", "beetek", "barcode", "unknown"],
)
def test_bad_input_gets_one_message_and_changes_nothing(sabot, tmp_path, content, protocol, cause):
    if content is not None:
        (tmp_path / "in").write_bytes(content)
    done = sabot(
        "replay", tmp_path / "in", "--protocol", protocol, "--data", tmp_path / "d", status=2
    )
    assert cause in done.stderr
    assert (done.stderr.count("\n"), done.stdout, (tmp_path / "d").exists()) == (1, "", False)


def test_replayed_and_simulated_rounds_never_enter_a_live_installation(sabot, pit):
    for command in (("replay", ANGEL, "--protocol", "angel"), ("simulate", "--rounds", 1)):
        assert "live installation" in sabot(*command, "--data", pit.folder, status=2).stderr
    assert pit.records == []
