"""Asking for alerts, and closing one."""

from webadmin.schemas.fields import Request, Text, page_size, position


class ClosedAlertQuery(Request):
    before = position("The last `position` of the page before.")
    limit = page_size()


class Closing(Request):
    note = Text(400, required=True)


class OpenAlertQuery(ClosedAlertQuery):
    table = Text(40, load_default=None)
    limit = page_size(200)
