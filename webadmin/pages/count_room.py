"""The count room: a sheet for many boxes, a recount, and a counting machine's file."""

from typing import IO

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from domain.application.access import Actor
from domain.application.books import count_room
from domain.application.books.importing import import_box_counts
from domain.application.books.procedures import practice
from domain.application.casino import Casino
from domain.application.imports import Imported
from domain.errors import SabotError
from domain.language import _, ngettext
from domain.model.tray import value_of
from domain.views.books.boxes import BoxFilter, BoxLabel, BoxStatus
from domain.views.books.practice import banknotes
from domain.views.money.trays import SMALL_CHANGE
from webadmin.pages.imports import REQUEST_BYTES, answer_upload
from webadmin.schemas.books import CountSheet, MachineFile
from webadmin.schemas.fields import Values
from webadmin.schemas.page_requests import from_form
from webadmin.site.approvers import second_person
from webadmin.site.context import casino, permit, run
from webadmin.site.forms import Notice, Pages
from webadmin.site.security import accepts_upload

blueprint = Pages("count_room", __name__, url_prefix="/count-room")
_BOXES_ON_A_SHEET = 100


@blueprint.get("")
def sheet(problem: SabotError | None = None) -> str:
    waiting = run(count_room.labels, BoxFilter())
    return render_template(
        "books/count_room.html",
        **_for_sheet(waiting[:_BOXES_ON_A_SHEET]),
        waiting=len(waiting),
        counted=run(count_room.labels, BoxFilter(status=BoxStatus.COUNTED))[:_BOXES_ON_A_SHEET],
        problem=problem,
    )


@blueprint.get("/<name>/<int:number>")
def recount(name: str, number: int, problem: SabotError | None = None) -> str:
    box = run(count_room.label, name, number)
    return render_template("books/recount.html", **_for_sheet([box]), problem=problem)


@blueprint.form("", count_room.count_boxes, CountSheet, sheet)
def count(given: Values) -> Notice:
    return _counted(given)


@blueprint.form("/<name>/<int:number>", count_room.count_boxes, CountSheet, recount)
def count_again(given: Values, name: str, number: int) -> Notice:
    return _counted(given)


@blueprint.route("/import", methods=["GET", "POST"])
@accepts_upload(REQUEST_BYTES)
def upload() -> ResponseReturnValue:
    def witnessed(
        house: Casino, who: Actor, file: IO[bytes], encoding: str | None, dry_run: bool
    ) -> Imported:
        witness = second_person(from_form(MachineFile))
        return import_box_counts(house, who, file, encoding, dry_run, witness)

    permit(import_box_counts)
    return answer_upload(witnessed, "imports/boxes.html")


def _counted(given: Values) -> Notice:
    boxes = given["boxes"]
    run(count_room.count_boxes, boxes, second_person(given), given["reason"])
    total = casino().currency.shown(sum(value_of(box.notes) for box in boxes))
    text = ngettext(
        "{count} box is counted: {total}.",
        "{count} boxes are counted: {total} in all.",
        len(boxes),
        total=total,
    )
    return Notice(text, _("Those counts were already entered."), url_for(".sheet"))


def _for_sheet(boxes: list[BoxLabel]) -> dict[str, object]:
    kept = run(practice)
    return {
        "rows": {f"box-{box.table.encode().hex()}-{box.number}": box for box in boxes},
        "notes": list(dict.fromkeys([*banknotes(kept, casino().installation), SMALL_CHANGE])),
        "practice": kept,
    }
