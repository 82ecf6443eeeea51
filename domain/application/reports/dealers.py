"""The dealers' report."""

from collections.abc import Mapping
from operator import attrgetter

from domain.application.access import Permission
from domain.application.contexts import QueryContext
from domain.application.use_cases import query
from domain.errors import BadValue
from domain.language import _
from domain.views.ordering import Order
from domain.views.reports.dealers import DealerLine, dealer_lines
from domain.views.reports.query import parse_query


@query(Permission.AUDIT)
def dealers(context: QueryContext, given: Mapping[str, str | None]) -> list[DealerLine]:
    for name in ("by", "kind", "patron"):
        if given.get(name):
            raise BadValue(_("The dealers' report does not take {name}.", name=name), name)
    casino, order = context.casino, Order.parse(given.get("sort"), DealerLine._fields)
    filters = {**given, "sort": None}
    wanted = parse_query(context.sql, filters, casino.currency, casino.installation.timezone)
    lines = dealer_lines(context.sql, wanted)
    return order.arrange(lines, attrgetter(order.column)) if order else lines
