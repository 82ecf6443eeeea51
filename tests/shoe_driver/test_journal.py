import os
import shutil
import signal
import threading
import zlib
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from domain.errors import BadValue
from shoe_driver.journal import JournalWriter, is_journal, read_file, read_records

NOON = datetime(2024, 3, 1, 12, 0, 0, 123456, UTC)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "journals" / "T1"


def write(folder, *chunks, **options):
    with closing(JournalWriter(folder, **options)) as journal:
        for chunk in chunks:
            journal.append("data", NOON, chunk)
        return journal.end


def contents(folder, position=0):
    return [record.data or record.kind for record in read_records(folder, position, 10_000)]


def segments(folder):
    return sorted(folder.iterdir())


@contextmanager
def files_limited_to(size):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_records_come_back_as_written(folder):
    with closing(JournalWriter(folder)) as journal:
        journal.append("up", NOON)
        journal.append("data", NOON, bytes(range(256)))
        journal.append("down", NOON + timedelta(microseconds=1), cause='câble\n"out"')
        records = read_records(folder, 0, 10)
        assert records[-1].end == journal.end
    assert [(r.kind, r.at - NOON, r.data, r.cause) for r in records] == [
        ("up", timedelta(), b"", ""),
        ("data", timedelta(), bytes(range(256)), ""),
        ("down", timedelta(microseconds=1), b"", 'câble\n"out"'),
    ]
    assert list(read_file(segments(folder)[0])) == records


def test_the_file_is_the_documented_text_and_only_its_owner_may_read_it(folder):
    write(folder, b"\x05\x30")
    body = b"2024-03-01T12:00:00.123456Z data 0530"
    (segment,) = segments(folder)
    assert segment.read_bytes() == b"# sabot journal 1\n%b %08x\n" % (body, zlib.crc32(body))
    assert (folder.stat().st_mode & 0o777, segment.stat().st_mode & 0o777) == (0o700, 0o600)
    assert is_journal(segment.read_bytes()[:32])
    assert not is_journal(b"\x05\x30\x53")


def test_a_missing_folder_has_no_records(folder):
    assert read_records(folder, 0, 10) == []


def test_a_reader_resumes_from_any_record_across_segments_and_restarts(folder):
    chunks = [b"%d" % n for n in range(30)]
    write(folder, *chunks[:11], segment_bytes=150)
    end = write(folder, *chunks[11:], segment_bytes=150)
    position, found = 0, []
    while batch := read_records(folder, position, 1):
        position = batch[0].end
        found.append(batch[0].data)
    assert (found, position) == (chunks, end)
    assert len(segments(folder)) == 10


def test_a_large_chunk_loses_nothing(folder):
    write(folder, bytes(range(250)) * 100)
    assert b"".join(contents(folder)) == bytes(range(250)) * 100


def test_pruning_never_drops_what_is_not_stored(folder):
    with closing(JournalWriter(folder, segment_bytes=1)) as journal:
        for n in range(30):
            journal.append("data", NOON, b"%d" % n)
        stored = read_records(folder, 0, 3)[-1].end
        journal.prune(stored)
        assert contents(folder, stored) == [b"%d" % n for n in range(3, 30)]
        assert contents(folder)[:2] == ["gap", b"3"]
        journal.prune(journal.end)
    assert len(segments(folder)) == 16


def test_a_missing_segment_is_a_gap(folder):
    write(folder, b"a", b"b", b"c", segment_bytes=1)
    segments(folder)[1].unlink()
    assert contents(folder) == [b"a", "gap", b"c"]


@pytest.mark.parametrize("cut", [2, 12, 30, 44])
def test_a_torn_last_record_is_a_gap_once_a_writer_has_closed_it_off(folder, cut):
    end = write(folder, b"a", b"b")
    os.truncate(segments(folder)[0], end - cut)
    assert contents(folder) == [b"a"]
    assert [record.kind for record in read_file(segments(folder)[0])] == ["data", "gap"]
    write(folder, b"c")
    assert contents(folder) == [b"a", "gap", b"c"]
    assert read_records(folder, 0, 2)[1].at == NOON


def test_a_torn_header_is_mended(folder):
    write(folder, b"a")
    os.truncate(segments(folder)[0], 5)
    write(folder, b"b")
    assert [record.data for record in read_file(segments(folder)[0])] == [b"", b"b"]


def test_no_changed_byte_passes_for_data(folder):
    write(folder, b"a", b"b", b"c")
    (segment,), middle = segments(folder), read_records(folder, 0, 2)[1]
    sound = segment.read_bytes()
    for index in range(middle.position, middle.end - 1):
        segment.write_bytes(sound[:index] + bytes([sound[index] ^ 1]) + sound[index + 1 :])
        assert contents(folder) == [b"a", "gap", b"c"]


@pytest.mark.parametrize("left", [None, 0, 70])
def test_files_shorter_than_what_is_stored_resume_there_with_a_gap(folder, left):
    stored = write(folder, b"a", b"b", b"c")
    if left is None:
        shutil.rmtree(folder)
    else:
        os.truncate(segments(folder)[0], left)
    write(folder, b"d", at_least=stored)
    assert contents(folder, stored) == ["gap", b"d"]


def test_a_journal_deleted_while_open_goes_on_with_a_gap(folder):
    with closing(JournalWriter(folder)) as journal:
        journal.append("data", NOON, b"a")
        stored = journal.end
        shutil.rmtree(folder)
        journal.append("data", NOON, b"b")
    assert contents(folder, stored) == ["gap", b"b"]


def test_a_failed_write_is_shown_and_leaves_a_gap(folder, caplog):
    with closing(JournalWriter(folder)) as journal:
        journal.append("data", NOON, b"a")
        with files_limited_to(journal.end + 10):
            journal.append("data", NOON, b"lost")
            journal.retry(NOON)
        assert journal.failing == "File too large"
        journal.append("data", NOON, b"b")
        assert journal.failing is None
        assert read_records(folder, 0, 10)[-1].end == journal.end
    assert contents(folder) == [b"a", "gap", "gap", b"b"]  # the torn part, then the failure
    assert "Cannot write the journal" in caplog.text


def test_a_journal_that_cannot_be_made_recovers_on_retry(folder):
    folder.parent.write_text("in the way")
    with closing(JournalWriter(folder)) as journal:
        assert journal.failing
        folder.parent.unlink()
        journal.retry(NOON)
        assert journal.failing is None
    assert contents(folder) == ["gap"]


def test_a_reader_alongside_two_writing_threads_sees_every_record_once(folder):
    def append(name):
        for n in range(300):
            journal.append("data", NOON, b"%b%d" % (name, n))

    with closing(JournalWriter(folder, segment_bytes=3000)) as journal:
        threads = [threading.Thread(target=append, args=[name]) for name in (b"a", b"b")]
        for thread in threads:
            thread.start()
        records = []
        while any(t.is_alive() for t in threads) or not records or records[-1].end < journal.end:
            records += read_records(folder, records[-1].end if records else 0, 50)
    expected = [b"%b%d" % (name, n) for name in (b"a", b"b") for n in range(300)]
    assert sorted(record.data for record in records) == sorted(expected)


@pytest.mark.parametrize(
    ("text", "cause"), [("1010\n", "not a journal"), ("# sabot journal 2\n", "format")]
)
def test_a_file_of_another_format_is_refused(tmp_path, text, cause):
    (tmp_path / "file").write_text(text)
    with pytest.raises(BadValue, match=cause):
        list(read_file(tmp_path / "file"))
