"""The library's own mapper says what the stored bytes should be."""

import tracemalloc
from datetime import UTC, datetime, timedelta, timezone
from uuid import UUID

import pytest
from eventsourcing.persistence import DatetimeAsISO, JSONTranscoder, Mapper
from hypothesis import given
from hypothesis import strategies as st

from domain.model.round_events import NoteAdded, Voided
from domain.store.mapper import MAPPER

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
ZONES = [UTC, timezone(timedelta(hours=8)), timezone(-timedelta(hours=3, minutes=30))]


def as_the_library_stores(event):
    transcoder = JSONTranscoder()
    transcoder.register(DatetimeAsISO())
    return Mapper(transcoder).to_stored_event(event)


@given(st.text(), st.just(NOON) | st.datetimes(timezones=st.sampled_from(ZONES)))
def test_any_text_and_time_are_stored_as_the_library_would(text, at):
    event = NoteAdded(UUID(int=1), 2, at, by=text, text=text + '\x7f\u2028"\\\n莊')
    assert MAPPER.to_stored_event(event) == as_the_library_stores(event)
    assert MAPPER.to_domain_event(MAPPER.to_stored_event(event)) == event


@pytest.mark.parametrize("amount", [0, -(2**63), 2**53 + 1, 2**63 - 1])
def test_any_amount_that_a_read_row_can_hold_comes_back_exactly(amount):
    event = Voided(UUID(int=1), 2, NOON, by=None, returned=amount)
    stored = MAPPER.to_stored_event(event)
    assert stored == as_the_library_stores(event)
    assert MAPPER.to_domain_event(stored).returned == amount


def test_a_later_version_of_an_event_says_so(monkeypatch):
    monkeypatch.setattr(Voided, "class_version", 2)
    stored = MAPPER.to_stored_event(Voided(UUID(int=1), 2, NOON, by=None, returned=0))
    assert stored.state.endswith(b',"class_version":2}')


def test_a_batch_of_short_events_takes_little_memory():
    event = Voided(UUID(int=1), 2, NOON, by=None, returned=0)
    tracemalloc.start()
    try:
        batch = [MAPPER.to_stored_event(event) for _ in range(1000)]
        assert tracemalloc.get_traced_memory()[0] / len(batch) < 1000
    finally:
        tracemalloc.stop()
