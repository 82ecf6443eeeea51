"""What a table's rulings have left to pay or collect."""

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from domain.application.access import Permission
from domain.application.money import debts
from domain.application.patrons.identities import names_for
from domain.errors import SabotError
from webadmin.live import streams as live
from webadmin.site.context import actor, casino
from webadmin.site.forms import submit, typed
from webadmin.site.money_forms import asker_and_supervisor, whole_number

blueprint = Blueprint("debts", __name__, url_prefix="/tables/<name>/debts")


@blueprint.get("")
def listing(name: str, problem: SabotError | None = None) -> str:
    casino().permit(actor(), Permission.VIEW)
    table = live.table(name)
    patrons = names_for(casino(), actor(), (d.patron for each in table.owing for d in each.debts))
    return render_template("money/debts.html", table=table, patrons=patrons, problem=problem)


@blueprint.post("/settle")
def settle(name: str) -> ResponseReturnValue:
    def command() -> str:
        debts.settle(casino(), actor(), typed("round"), [whole_number("number")])
        return url_for(".listing", name=name)

    return submit(command, "That is settled.", lambda p: listing(name, p), Permission.DEAL)


@blueprint.post("/write-off")
def write_off(name: str) -> ResponseReturnValue:
    def command() -> str:
        asker, supervisor = asker_and_supervisor()
        debt = typed("round"), whole_number("number")
        debts.write_off(casino(), asker, *debt, typed("reason"), supervisor)
        return url_for(".listing", name=name)

    return submit(command, "That is written off.", lambda p: listing(name, p), Permission.DEAL)
