"""Reading and checking the log, and checking a hand history."""

from domain.files.histories.header import FIELDS
from domain.views.log.significant import LogFilter
from domain.views.rows.significant_rows import Significance
from webadmin.schemas.fields import (
    Choice,
    Days,
    Request,
    Switch,
    Text,
    Values,
    about,
    page_size,
    position,
)
from webadmin.site.context import casino

CheckQuery = Request.from_dict(
    {
        "encoding": Text(40, metadata=about("If the file is neither UTF-8 nor UTF-16.")),
        **{
            field: Text(200, metadata=about("Its column's header or number. Empty leaves it out."))
            for field in FIELDS
        },
    }
)


class EventQuery(Request):
    after = position("The last position that the caller has.", default=0)
    limit = page_size(100)


class SignificantQuery(Days):
    pit = Text(40, load_default=None)
    kind = Choice(Significance, load_default=None)
    table = Text(40, load_default=None)
    dealer = Text(40, load_default=None)
    approver = Text(40, load_default=None)
    before = position("The `next` of the page before.")
    limit = page_size()


class CheckRequest(Request):
    deep = Switch(load_default=False, metadata=about("Also referee rounds and compare read rows."))


def log_filter(given: Values) -> LogFilter:
    since, until = casino().installation.calendar.between(given["from_day"], given["to_day"])
    named = {name: given[name] for name in ("kind", "pit", "table", "dealer", "approver")}
    return LogFilter(**named, since=since, until=until)
