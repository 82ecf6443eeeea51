"""What a table's rulings have left to pay or collect."""

from flask import render_template

from domain.application.money import debts, queries
from domain.application.patrons.identities import names_for
from domain.errors import SabotError
from domain.language import _
from webadmin.live import streams as live
from webadmin.schemas.fields import Values
from webadmin.schemas.money import SettlingForm, WriteOffForm
from webadmin.site.approvers import second_person
from webadmin.site.context import permit, run
from webadmin.site.forms import Notice, Pages

blueprint = Pages("debts", __name__, url_prefix="/tables/<name>/debts")


@blueprint.get("")
def listing(name: str, problem: SabotError | None = None) -> str:
    permit(queries.owing)
    table = live.table(name)
    patrons = run(names_for, (debt.patron for each in table.owing for debt in each.debts))
    return render_template("money/debts.html", table=table, patrons=patrons, problem=problem)


@blueprint.form("/settle", debts.settle, SettlingForm, listing)
def settle(given: Values, name: str) -> Notice:
    run(debts.settle, given["round"], given["together"] or [given["number"]])
    return Notice(_("That is settled."))


@blueprint.form("/write-off", debts.write_off, WriteOffForm, listing)
def write_off(given: Values, name: str) -> Notice:
    run(debts.write_off, given["round"], given["number"], given["reason"], second_person(given))
    return Notice(_("That is written off."))
