import json
import sqlite3
import threading
from contextlib import closing
from itertools import repeat
from types import SimpleNamespace

import pytest

from domain.application import patrons
from domain.application.rounds.exports import export_chunks
from domain.files.round_exports import Export
from domain.files.spool import spooled
from tests.desk import BANKER_WINS, Desk
from tests.pit import ADMIN, AUDITOR
from webadmin.live import streams as live

MEGABYTE = bytes(1_000_000)


def test_a_paused_export_does_not_keep_erased_details_on_disk(pit, site):
    patron = Desk(pit).seat(1, "88", "Zebedee Quux")
    pit.play(BANKER_WINS, (1, "banker", 100))
    with site(AUDITOR).get("/export?format=jsonl") as paused:
        patrons.erase(pit.casino, ADMIN, patron)
        assert not any(b"Zebedee" in path.read_bytes() for path in pit.folder.glob("sabot.db*"))
        assert '"net": "95.00"' in paused.text


def test_a_long_file_is_made_to_its_end_while_nobody_reads():
    made = threading.Event()
    parts = [bytes([number]) * 9_999 for number in range(200)]

    def chunks():
        yield from parts
        made.set()

    with closing(spooled(chunks())) as reply:
        first = next(reply)
        assert made.wait(40)
        assert first + b"".join(reply) == b"".join(parts)


def test_a_late_failure_does_not_pass_for_the_end_of_the_file():
    begun = threading.Event()

    def chunks():
        yield MEGABYTE
        begun.wait(40)
        raise OSError("The disk is full.")

    reply = spooled(chunks())
    begun.set()
    with pytest.raises(OSError, match="disk is full"):
        list(reply)


def endless(ended):
    try:
        yield from repeat(bytes(100))
    finally:
        ended.set()


def test_a_reader_who_leaves_stops_the_making():
    ended = threading.Event()
    spooled(endless(ended)).close()
    assert ended.is_set()


def test_a_slow_export_lets_the_write_ahead_file_be_emptied_and_is_still_of_one_moment(pit):
    pit.play("9H KS QD 5C", (1, "player", 100))
    pit.next_round()
    pit.bet(1, "banker", 100)
    lines = export_chunks(pit.casino, AUDITOR, Export("jsonl"), {})
    first = json.loads(next(lines))
    pit.deal("KH 8S QD KC")
    with closing(sqlite3.connect(pit.folder / "sabot.db", timeout=0)) as other:
        assert other.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)
    (second,) = map(json.loads, lines)
    assert (first["winner"], second["status"], second["banker"]) == ("player", "open", [])


def test_an_export_can_pause_between_the_pages_that_it_reads_and_the_rounds_that_it_writes(pit):
    steps = []

    def noting(describe):
        return lambda work: (steps.append(describe(step)) or step for step in work)

    pit.play("9H KS QD 5C")
    pit.play("KH 8S QD KC")
    paces = noting(lambda record: record["winner"]), noting(len)
    assert len(list(export_chunks(pit.casino, AUDITOR, Export("jsonl"), {}, *paces))) == 2
    assert steps == [2, "player", "banker"]


def test_work_that_gives_way_for_a_while_then_goes_on_without_a_pause(monkeypatch):
    pauses = []
    monkeypatch.setattr(
        live, "time", SimpleNamespace(perf_counter=pauses.__len__, sleep=pauses.append)
    )
    assert list(live.giving_way(range(10), for_seconds=3)) == list(range(10))
    assert len(pauses) == 3
