import json
import re
import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from domain.application.audit.evidence import round_evidence, shoe_evidence
from domain.application.rounds import dealing
from domain.audit.keys import Signer
from domain.audit.pack import LARGEST_PACK, seal
from domain.audit.pack_check import verify_pack
from domain.errors import BadValue, DamagedLog, Forbidden, NotFound, WrongMoment
from domain.model.round import Round
from tests.domain.audit.forgery import (
    PLAYER_NATURAL,
    forge,
    positions,
    run_sql,
    state_at,
)
from tests.pit import AUDITOR, DEALER, Pit
from webadmin.drawing.evidence_pack import pack_of

FIRST_ROUND = str(Round.id_of("T1", 1, 1))


@pytest.fixture
def shoe_pack(house):
    return pack_of(shoe_evidence(house, AUDITOR, "t1", 1), house.installation)


@pytest.fixture
def faults_of(tmp_path):
    def check(content, key=None):
        (tmp_path / "pack.html").write_bytes(content)
        return verify_pack(tmp_path / "pack.html", key).faults

    return check


def with_data(pack, change):
    text = re.search(rb'id="sabot-evidence">(.*)</script>', pack, re.S)[1]
    data = json.loads(text)
    change(data)
    return pack.replace(text, json.dumps(data).replace("<", "\\u003c").encode())


def test_a_pack_verifies_where_there_is_no_installation(sabot, folder, tmp_path):
    pack, key = tmp_path / "pack.html", tmp_path / "key.pem"
    make = "evidence", "--data", folder, "--table", "T1", "--shoe", 1, "-o", pack
    sabot(*make)
    assert "exists" in sabot(*make, status=2).stderr
    key.write_text(Signer.of(folder).public_key)
    shutil.rmtree(folder)
    verdict = json.loads(sabot("verify", "--pack", pack, "--public-key", key, "--json").stdout)
    assert (verdict["ok"], verdict["rounds"], verdict["warnings"]) == (True, 3, [])
    pack.write_bytes(pack.read_bytes().replace(b"+95.00", b"+99.00"))
    refusal = sabot("verify", "--pack", pack, status=1)
    assert "altered" in refusal.stdout
    assert "unproven" in refusal.stderr


def test_the_page_tells_the_story_and_typed_text_stays_text(folder, shoe_pack):
    page = shoe_pack.decode()
    frame = state_at(folder, positions(folder, "Round.CardDrawn")[0])["source"]["frame"]
    for words in "Banker wins 4 to 3", "Tie on 6", "+95.00", bytes.fromhex(frame).hex(" "):
        assert words in page
    assert "录像 &lt;/script&gt;&lt;b&gt;&amp;amp;" in page
    assert page.count("</script>") == 1


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("aggregate", "0" * 32),
        ("version", 99),
        ("topic", "Round.CardQueued"),
        ("topic", "\ud800"),
        ("state", "{}"),
        ("previous", "1" * 64),
        ("hash", "1" * 64),
        ("frame", "00"),
    ],
)
def test_an_altered_event_in_a_pack_is_named(folder, shoe_pack, faults_of, field, value):
    card = positions(folder, "Round.CardDrawn")[1]

    def change(data):
        next(event for event in data["events"] if event["position"] == card)[field] = value

    faults = faults_of(with_data(shoe_pack, change))
    assert faults[0].position == card
    assert "altered" in faults[-1].problem


@pytest.mark.parametrize(
    ("alter", "words"),
    [
        (lambda pack: pack.replace(b"<h1>", b"<h1>Draft "), "altered after"),
        (lambda pack: with_data(pack, lambda d: d.update(made_by="nobody")), "altered after"),
        (lambda pack: with_data(pack, lambda d: d["events"].reverse()), "out of order"),
        (lambda pack: with_data(pack, lambda d: d["events"].pop(12)), "out of turn"),
        (lambda pack: with_data(pack, lambda d: d["events"].pop()), "and lists"),
        (lambda pack: with_data(pack, lambda d: d.update(events=[7])), "not in the format"),
        (lambda pack: pack[:-133] + b"0" * 128 + b" -->\n", "altered after"),
        (lambda pack: pack[:-300], "signature is missing"),
        (lambda pack: pack.replace(b"\n", b"\r\n"), "as it was downloaded"),
        (lambda pack: pack + b"<p>Paid in full", "added"),
    ],
)
def test_no_part_of_a_pack_can_be_changed(shoe_pack, faults_of, alter, words):
    assert not faults_of(shoe_pack)
    assert words in " ".join(fault.problem for fault in faults_of(alter(shoe_pack)))


def test_a_pack_signed_again_by_a_forger_is_exposed(folder, house, tmp_path, faults_of):
    contents = shoe_evidence(house, AUDITOR, "T1", 1).contents
    dropped = Round.id_of("T1", 1, 2).hex
    without_a_round = replace(
        contents,
        versions={key: count for key, count in contents.versions.items() if key != dropped},
        events=[event for event in contents.events if event.aggregate != dropped],
    )
    forged = seal("<!doctype html>", without_a_round, Signer.of(tmp_path))
    missing, signer = faults_of(forged, Signer.of(folder).public_key)
    assert "Round 2 of the shoe is missing" in missing.problem
    assert "another key" in signer.problem


def test_a_well_signed_pack_of_a_wrong_payout_is_a_fault(folder, house, faults_of):
    settled = positions(folder, "Round.Settled")[0]
    forge(folder, settled, lambda event: event["bets"][0].update(net=10000))
    (fault,) = faults_of(pack_of(round_evidence(house, AUDITOR, FIRST_ROUND), house.installation))
    assert fault.position == settled
    assert "the rules give 95.00" in fault.problem


def test_an_edited_event_is_not_signed(folder, house):
    card = positions(folder, "Round.CardDrawn")[0]
    run_sql(folder, "UPDATE stored_events SET hash = upper(hash) WHERE rowid = ?", card)
    with pytest.raises(DamagedLog, match=f"Event {card}:"):
        round_evidence(house, AUDITOR, FIRST_ROUND)


def test_a_file_too_large_or_of_another_kind_is_refused(faults_of):
    with pytest.raises(BadValue, match="larger than"):
        faults_of(bytes(LARGEST_PACK + 1))
    with pytest.raises(BadValue, match="not an evidence pack"):
        faults_of(b"<!doctype html>")


def test_a_dealer_gets_no_pack_and_an_unknown_shoe_has_none(house):
    with pytest.raises(Forbidden):
        round_evidence(house, DEALER, FIRST_ROUND)
    with pytest.raises(NotFound, match="no shoe 2"):
        shoe_evidence(house, AUDITOR, "T1", 2)


def test_no_pack_is_made_while_a_face_is_concealed(tmp_path):
    rules = 'name = "squeeze"\nreveal = "when_turned"'
    with closing(Pit(tmp_path / "casino", rules=rules)) as pit:
        round_id = pit.play(PLAYER_NATURAL, (1, "player", 100)).id
        with pytest.raises(WrongMoment, match="concealed"):
            round_evidence(pit.casino, AUDITOR, round_id)
        with pytest.raises(WrongMoment, match="concealed"):
            shoe_evidence(pit.casino, AUDITOR, "T1", 1)
        dealing.turn(pit.casino, DEALER, round_id, None)
        assert round_evidence(pit.casino, AUDITOR, round_id).rounds[0].bets[0].net == 10000


def test_the_manuals_own_verifier_agrees(sabot, folder, shoe_pack, tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "proof.md").read_text(encoding="utf-8")
    files = {
        "verifier.py": re.search("```python\n(.*?)```", manual, re.S)[1].encode(),
        "key.pem": sabot("checkpoint", "--data", folder, "--public-key").stdout.encode(),
        "checkpoint.json": sabot("checkpoint", "--data", folder).stdout.encode(),
        "pack.html": shoe_pack,
        "altered.html": shoe_pack.replace(b"+95.00", b"+99.00"),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)

    def says(*arguments):
        command = [sys.executable, "-I", "verifier.py", "key.pem", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
        return done.stdout + done.stderr

    log = "checkpoint.json", "casino/sabot.db"
    assert says("pack.html") == says(*log) == "verified\n"
    assert "InvalidSignature" in says("altered.html")
    forge(folder, 20, lambda event: event.update(by="somebody"))
    assert says(*log) == "cut or rewritten\n"
    run_sql(folder, "UPDATE stored_events SET topic = 'x' WHERE rowid = 20")
    assert says(*log) == "event 20 is bad\n"
