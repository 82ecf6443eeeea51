"""The console's dialogs for patrons, commission and the tray, drawn when one is opened."""

from flask import Blueprint, render_template

from domain.application.books.procedures import practice
from domain.application.money.queries import voidable_buy_ins
from domain.application.patrons import seats as seating
from domain.game.rules import PATRONS_PER_SEAT
from domain.views.money.trays import denominations
from webadmin.live import streams as live
from webadmin.schemas.page_requests import PageQuery, from_address
from webadmin.site.context import actor, casino, run

blueprint = Blueprint("console_money", __name__)
# The usual buy-ins, in tenths of the table's largest chip.
_USUAL_TENTHS = (1, 2, 5, 10, 20, 50)
_VOIDABLE_SHOWN = 4


@blueprint.get("/tables/<name>/console/money")
def dialogs(name: str) -> str:
    cash, table, currency = run(voidable_buy_ins, name), live.table(name), casino().currency
    chips = denominations(table.rules, currency)
    return render_template(
        "console/money.html",
        table=table,
        viewer=actor().name,
        currency=currency,
        sitters=run(seating.sitters, name),
        slot=from_address(PageQuery)["slot"] or 1,
        slots=range(1, PATRONS_PER_SEAT + 1),
        amounts=sorted({chips[0] * tenths // 10 for tenths in _USUAL_TENTHS} - {0}),
        denominations=chips,
        programmes=run(practice).programmes if table.settings.keyed else {},
        latest_cash=cash[:_VOIDABLE_SHOWN],
    )
