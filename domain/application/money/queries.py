"""Looking at trays, counts, buy-ins, slips and debts."""

from domain.application.access import Permission
from domain.application.contexts import QueryContext
from domain.application.use_cases import query, rows_query
from domain.errors import NotFound
from domain.language import _
from domain.model.slip import SlipStatus
from domain.views.money import slips as slip_views
from domain.views.money import trays
from domain.views.money.debts import Owing, owing_at

slips = rows_query(Permission.VIEW, slip_views.slips)
buy_in = rows_query(Permission.VIEW, trays.buy_in)


@query(Permission.VIEW, brief=True)
def tray(context: QueryContext, table: str) -> trays.TrayView:
    return trays.tray_view(context.cache, context.table(table))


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
def buy_ins(context: QueryContext, name: str, period: int | None = None) -> list[trays.BuyInView]:
    """Without a period, those of the present one."""
    table = context.table(name)
    return trays.buy_ins(context.sql, table.name, period or table.tray)


@query(Permission.DEAL, brief=True)
def voidable_buy_ins(context: QueryContext, name: str) -> list[trays.BuyInView]:
    table = context.table(name)
    return [c for c in trays.buy_ins(context.sql, table.name, table.tray) if not c.void_reason]


@query(Permission.DEAL, brief=True)
def buy_in_to_void(context: QueryContext, buy_in_id: str) -> tuple[trays.BuyInView, bool]:
    """With whether its tray has been counted since."""
    cash = trays.buy_in(context.sql, buy_in_id)
    return cash, cash.period != context.table(cash.table).tray


@query(Permission.VIEW, brief=True)
def slip(context: QueryContext, number: int) -> tuple[slip_views.SlipView, bool]:
    """With whether it can still be voided."""
    view = slip_views.slip_view(context.cache, number)
    is_uncounted = view.period in (None, context.table(view.table).tray)
    return view, is_uncounted and view.status is not SlipStatus.VOID


@query(Permission.VIEW, brief=True)
def owing(context: QueryContext, table: str) -> list[Owing]:
    return owing_at(context.cache, context.table(table).name)
