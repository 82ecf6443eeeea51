"""Looking at trays, counts, entries such as buy-ins, slips and debts."""

from collections.abc import Iterable

from domain.application.access import Permission
from domain.application.contexts import QueryContext
from domain.application.use_cases import query, rows_query
from domain.errors import NotFound
from domain.language import _
from domain.model.ledger import Entered, Flow
from domain.model.slip import SlipStatus
from domain.views.directory import get_by_id
from domain.views.money import markers as marker_views
from domain.views.money import slips as slip_views
from domain.views.money import trays
from domain.views.money.debts import Owing, owing_at
from domain.views.patrons.identities import Identity, identity

slips = rows_query(Permission.PAPERS, slip_views.slips)
markers = rows_query(Permission.PAPERS, marker_views.markers)


@query(Permission.VIEW, brief=True)
def tray(context: QueryContext, table: str) -> trays.TrayView:
    counts_none = context.may(Permission.AUDIT) and not context.may(Permission.DEAL)
    return trays.tray_view(context.cache, context.table(table), sees_blind=counts_none)


@query(Permission.VIEW, brief=True)
def counts(
    context: QueryContext, table: str, before: int | None, limit: int
) -> list[trays.CountView]:
    return trays.counts(context.sql, context.table(table).name, before, limit)


@query(Permission.VIEW, brief=True)
def count(context: QueryContext, name: str, period: int) -> trays.CountView:
    """The one that ended this period."""
    table = context.table(name)
    if not 0 < period < table.tray:
        raise NotFound(_("{table} has no count {period}.", table=table.name, period=period))
    return trays.counts(context.sql, table.name, period + 1, 1)[0]


@query(Permission.VIEW, brief=True)
def entries(
    context: QueryContext, name: str, flow: Flow, period: int | None = None
) -> list[trays.EntryView]:
    """Without a period, those of the present one."""
    table = context.table(name)
    return trays.entries(context.sql, table_name=table.name, period=period or table.tray, flow=flow)


@query(Permission.DEAL, brief=True)
def voidable_buy_ins(context: QueryContext, name: str) -> list[trays.EntryView]:
    table = context.table(name)
    cash = trays.entries(context.sql, table_name=table.name, period=table.tray, flow=Flow.DROP)
    return [each for each in cash if not each.void_reason]


@query(Permission.VIEW)
def entry(context: QueryContext, kind: type[Entered], identity: str) -> trays.EntryView:
    """The one that has its record's id."""
    return _entry(context, kind, identity)


@query(Permission.DEAL, brief=True)
def entry_to_void(
    context: QueryContext, kind: type[Entered], identity: str
) -> tuple[trays.EntryView, bool]:
    """With whether its tray has been counted since."""
    found = _entry(context, kind, identity)
    return found, found.period != context.table(found.table).tray


def _entry(context: QueryContext, kind: type[Entered], identity: str) -> trays.EntryView:
    return trays.entries(context.sql, id=str(get_by_id(context.cache, kind, identity).id))[0]


@query(Permission.PAPERS, brief=True)
def slip(context: QueryContext, number: int) -> tuple[slip_views.SlipView, bool]:
    """With whether it can still be voided."""
    view = slip_views.slip_view(context.cache, number)
    is_uncounted = view.period in (None, context.table(view.table).tray)
    return view, is_uncounted and view.status is not SlipStatus.VOID


@query(Permission.PAPERS, brief=True)
def marker(context: QueryContext, number: int) -> marker_views.MarkerView:
    return marker_views.marker_view(context.cache, number)


@query(Permission.PAPERS, brief=True)
def present_period(context: QueryContext, table: str) -> int:
    """What was entered in it can still be voided."""
    return context.table(table).tray


@query(Permission.PAPERS, brief=True)
def signatories(
    context: QueryContext, listed: Iterable[marker_views.MarkerView]
) -> dict[int, Identity]:
    """By the markers' numbers. A dealer is told only those of their own table."""
    knows_all = context.may(Permission.AUDIT) or context.may(Permission.CAGE)
    return {
        each.number: identity(context.sql, each.patron)
        for each in listed
        if knows_all or context.table(each.table).dealer.now == context.actor.name
    }


@query(Permission.VIEW, brief=True)
def owing(context: QueryContext, table: str) -> list[Owing]:
    return owing_at(context.cache, context.table(table).name)
