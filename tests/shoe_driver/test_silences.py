"""What a floor that is started again knows of its ports' last silence."""

from datetime import UTC, datetime, timedelta

import pytest

from domain.clock import Instant
from shoe_driver.silence import Silences

EARLY = Instant(datetime(2026, 3, 1, 21, 4, 5, 120431, UTC), timedelta(seconds=-3600))
LATE = Instant(datetime(2026, 3, 1, 21, 4, 6, tzinfo=UTC))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "floor.silence"


def saved(path, **instants):
    silences = Silences(path)
    for table, instant in instants.items():
        silences.note(table, instant)
    silences.close()


def test_each_table_has_its_own_and_keeps_it_while_others_change(path):
    saved(path, T1=EARLY, 龍=EARLY)
    saved(path, T1=LATE)  # whose line is shorter
    again = Silences(path)
    assert [again.latest(table) for table in ("T1", "龍", "T3")] == [LATE, EARLY, None]


def test_a_write_that_was_torn_anywhere_gives_no_later_silence_than_was_seen(path):
    saved(path, T1=EARLY, T2=EARLY)
    before = path.read_bytes()
    saved(path, T1=LATE)
    after = path.read_bytes()
    for cut in range(len(after)):
        for rest in b"", before[cut:]:
            path.write_bytes(after[:cut] + rest)
            read = Silences(path)
            known = read.latest("T1"), read.latest("T2")
            assert known in [(None, None), (EARLY, EARLY), (LATE, EARLY)]


def test_a_file_that_cannot_be_written_is_logged_once(path, caplog):
    path.mkdir()
    silences = Silences(path)
    for instant in EARLY, LATE:
        silences.note("T1", instant)
        silences.save()
    assert caplog.text.count("Cannot write") == 1
