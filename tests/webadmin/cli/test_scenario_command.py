import json
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.shoe_driver.wire_helpers import EXAMPLE, readings

MANUAL = (Path(__file__).parents[3] / "docs" / "scenarios.md").read_text(encoding="utf-8")
DRAGON = re.search("```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def script(tmp_path):
    (path := tmp_path / "dragon.toml").write_text(DRAGON)
    return path


def test_the_manuals_example_says_what_the_manual_shows(sabot, script):
    passed = sabot("scenario", script).stdout.replace(str(script), script.name)
    script.write_text(DRAGON.replace('winner = "banker"', 'winner = "player"'))
    failed = sabot("scenario", script, status=1).stderr.replace(str(script), script.name)
    assert (passed in MANUAL, f"`{failed.strip()}`" in MANUAL) == (True, True)


def test_kept_rounds_verify_raise_no_alarm_and_export_as_a_script(sabot, script, tmp_path):
    data, plain = ("--data", tmp_path / "kept"), tmp_path / "plain.toml"
    plain.write_text('[[round]]\ncards = "KS 9H 7D KC"\nexpect = { alerts = [], flags = [] }')
    lines = sabot("scenario", plain, script, *data, "--json", "--protocol", EXAMPLE).stdout
    assert [json.loads(line)["table"] for line in lines.splitlines()] == ["S1", "S2", "S2"]
    assert sabot("export", *data).stdout == lines
    sabot("verify", "--deep", *data)
    sabot("export", *data, "--table", "S2", "--number", 2, "-o", tmp_path / "dispute.toml")
    again = json.loads(sabot("scenario", tmp_path / "dispute.toml", "--json").stdout)
    assert [bet["net"] for bet in again["bets"]] == ["0.00", "400.00"]


def test_rules_are_found_beside_the_script(sabot, tmp_path):
    (tmp_path / "house.toml").write_text("commission_percent = 4")
    (tmp_path / "script.toml").write_text(
        'rules = "house.toml"\n[[round]]\ncards = "KS 9H 7D KC"\n'
        'bets = [{ seat = 1, kind = "banker", stake = 100 }]\nexpect.nets = [96]'
    )
    sabot("scenario", tmp_path / "script.toml")


def test_nothing_is_stored_if_any_script_is_bad(sabot, script, tmp_path):
    (bad := tmp_path / "bad.toml").write_text(DRAGON.replace("5H", "5X"))
    done = sabot("scenario", script, bad, "--data", tmp_path / "kept", status=2)
    assert re.search(r"bad.toml: round 2 \(line 10\).*cards: '5X' is not a card", done.stderr)
    assert not (tmp_path / "kept").exists()


def test_a_live_installation_is_refused(sabot, script, pit):
    assert "live installation" in sabot("scenario", script, "--data", pit.folder, status=2).stderr
    assert pit.records == []


def dealt(*options, typed=b""):
    """What `sabot shoe` sends, its exit status and what it says."""
    command = [sys.executable, "-m", "webadmin.cli", "shoe", "--listen", "127.0.0.1:0", "--pace=0"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, *map(str, options)], **pipes) as shoe:
        try:
            shoe.stdin.write(typed)
            shoe.stdin.close()
            port = int(shoe.stdout.readline().rpartition(b":")[2])
            with socket.create_connection(("127.0.0.1", port), timeout=20) as client:
                sent = b"".join(iter(lambda: client.recv(65536), b""))
            return sent, shoe.wait(20), shoe.stderr.read().decode()
        finally:
            shoe.terminate()


def test_the_shoe_deals_a_scripts_burn_cards_and_faults(script):
    sent, status, _said = dealt("--script", script, "--protocol", "beetek")
    faces = [reading.face and reading.face.code for reading in readings("beetek", sent)]
    assert (faces, status) == (
        [*["2D", "5S", "9C", "KS", "9H", "7D", "KC", "6D", "2C", "QD", "JC"], None],
        0,
    )


def test_the_shoe_deals_typed_cards_until_a_piped_mistake():
    sent, status, said = dealt("--script", "-", typed=b"ks 9h\r\n7d\n10c 2s\n3s 1x\n")
    heard = readings("angel", sent)
    drawn = [f"{each.place}:{each.face.code}" for each in heard if hasattr(each, "place")]
    assert drawn == ["P1:KS", "B1:9H", "P2:7D", "B2:TC", "P1:2S"]
    assert [each.winner for each in heard if hasattr(each, "winner")] == ["banker"]
    assert (status, "Line 4: '1X' is not a card" in said) == (2, True)
