"""The hour on the casino's clocks, worked out in SQL from a time that is stored in UTC."""

from bisect import bisect_left
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import partial

from sqlalchemy import Integer, case, cast, func, select

from domain.clock import utc_text
from domain.store.database import Connection
from domain.store.statements import Expression, first_value, inline
from domain.views.rounds.search import DAY_MARGIN
from domain.views.rows.schema import entries, table_days

# Each offset from UTC in minutes, with the time at which it ends. The last does not end.
Offsets = tuple[tuple[int, str], ...]
_DAY, _MINUTE = timedelta(days=1), timedelta(minutes=1)
_WIDTH = len("21:00")
# An offset can lead into the day before or the day after.
_THREE_DAYS = "".join(f"{hour:02}:00" for hour in range(24)) * 3


def offsets_in(sql: Connection, zone: tzinfo) -> Offsets:
    """Over all the days that have rounds or entries."""
    columns = table_days.c.day, entries.c.gaming_day
    ends = (first_value(sql, select(end(day))) for day in columns for end in (func.min, func.max))
    days = [date.fromisoformat(text) for text in ends if text] or [date(2000, 1, 1)]
    day, last = (datetime.combine(each, time(), UTC) for each in (min(days), max(days)))
    day, found = day - DAY_MARGIN, []
    while day < last + DAY_MARGIN:
        if (offset := _offset(zone, day)) != _offset(zone, day + _DAY):
            changed = partial(_differs, zone, day)
            minute = bisect_left(range(_DAY // _MINUTE), True, key=changed)
            found.append((offset, utc_text(day + minute * _MINUTE)))
        day += _DAY
    return (*found, (_offset(zone, day), ""))


def local_hour(moment: Expression, offsets: Offsets) -> Expression:
    """Such as `21:00`."""
    *earlier, (latest, _never) = offsets
    whens = [(moment < end, inline(offset)) for offset, end in earlier]
    offset = case(*whens, else_=inline(latest)) if whens else inline(latest)
    hour, minute = (cast(func.substr(moment, inline(at), inline(2)), Integer) for at in (12, 15))
    place = ((hour + inline(24)) * inline(60) + minute + offset) // inline(60)
    return func.substr(inline(_THREE_DAYS), place * inline(_WIDTH) + inline(1), inline(_WIDTH))


def _offset(zone: tzinfo, moment: datetime) -> int:
    return (moment.astimezone(zone).utcoffset() or timedelta()) // _MINUTE


def _differs(zone: tzinfo, start: datetime, minutes: int) -> bool:
    return _offset(zone, start + minutes * _MINUTE) != _offset(zone, start)
