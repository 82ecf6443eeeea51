from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.gaming_day import Calendar


def calendar(zone, starts="06:00"):
    return Calendar(ZoneInfo(zone), time.fromisoformat(starts))


@pytest.mark.parametrize(
    ("zone", "starts", "moment", "day"),
    [
        ("Asia/Macau", "06:00", "2026-03-01T21:59:59.999Z", "2026-03-01"),
        ("Asia/Macau", "06:00", "2026-03-01T22:00:00Z", "2026-03-02"),
        ("America/Los_Angeles", "06:00", "2027-01-01T13:59:00Z", "2026-12-31"),
        ("UTC", "00:00", "2026-03-01T00:00:00Z", "2026-03-01"),
        # 01:30 comes twice. The second 01:10 is after the first 01:30.
        ("Europe/London", "01:30", "2026-10-25T00:29:00Z", "2026-10-24"),
        ("Europe/London", "01:30", "2026-10-25T01:10:00Z", "2026-10-25"),
        # 01:30 never comes, so the day starts 24 hours after the last one did.
        ("Europe/London", "01:30", "2026-03-29T01:29:00Z", "2026-03-28"),
        ("Europe/London", "01:30", "2026-03-29T01:30:00Z", "2026-03-29"),
    ],
)
def test_a_day_starts_at_the_casinos_own_hour(zone, starts, moment, day):
    assert str(calendar(zone, starts).day_of(datetime.fromisoformat(moment))) == day


@pytest.mark.parametrize(("day", "hours"), [("03-07", 23), ("03-08", 24), ("10-31", 25)])
def test_a_clock_change_shortens_or_lengthens_the_day(day, hours):
    start, end = calendar("America/New_York").span(date.fromisoformat(f"2026-{day}"))
    assert end - start == timedelta(hours=hours)


@given(
    st.sampled_from(["Europe/London", "Australia/Lord_Howe", "America/Santiago", "America/Nuuk"]),
    st.sampled_from(["00:00", "01:30", "02:15", "06:00", "23:30"]),
    st.sampled_from(["03-28", "04-04", "09-05", "10-03", "10-24"]),
)
def test_every_moment_lies_in_the_span_of_its_day(zone, starts, eve_of_a_change):
    days = calendar(zone, starts)
    first = datetime.fromisoformat(f"2026-{eve_of_a_change}").replace(tzinfo=UTC)
    for quarter_hours in range(4 * 48):
        moment = first + timedelta(minutes=15 * quarter_hours)
        start, end = days.span(days.day_of(moment))
        assert start <= moment < end
