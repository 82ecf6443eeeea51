"""Refereeing an uploaded hand history. The file is not kept."""

from typing import cast

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from domain.application.audit.histories import open_history
from domain.errors import BadValue
from domain.files.histories.header import FIELDS
from domain.files.histories.history import MOST_LISTED, UPLOAD_LIMITS
from domain.files.histories.limits import MEGABYTE
from domain.files.histories.questions import NeedsAnswer
from domain.language import _, joined
from webadmin.schemas.audit import CheckQuery
from webadmin.schemas.fields import Request
from webadmin.schemas.page_requests import from_form
from webadmin.site.context import permit, run
from webadmin.site.security import accepts_upload

blueprint = Blueprint("check", __name__)

# With room for the form's other fields, and for saying in words that a file is just too large.
REQUEST_BYTES = (UPLOAD_LIMITS.file_mb + 1) * MEGABYTE
_COLUMN_LABELS = {
    "player": _("Player's cards"),
    "banker": _("Banker's cards"),
    "cards": _("Or all the cards"),
    "player_total": _("Player's total"),
    "banker_total": _("Banker's total"),
    "winner": _("Winner"),
}


@blueprint.route("/check", methods=["GET", "POST"])
@accepts_upload(REQUEST_BYTES)
def upload() -> ResponseReturnValue:
    permit(open_history)
    if request.method != "POST":
        return _page()
    file, given = request.files.get("file"), from_form(cast(type[Request], CheckQuery))
    if file is None or not file.filename:
        return _page(problem=BadValue(_("Choose a file to check."), "file")), 400
    typed = {field: given.get(field, "").strip() for field in FIELDS}
    columns = {field: "" if name == "-" else name for field, name in typed.items() if name}
    try:
        history = run(open_history, file.stream, columns, given.get("encoding"))
        return _page(file_name=file.filename, summary=history.summary())
    except NeedsAnswer as question:
        labels = joined((_("“{label}”", label=_label(f)) for f in question.asked), _(" and "))
        advice = _("Fill in {labels} below, and choose the file again.", labels=labels)
        problem = BadValue(joined([question.problem, advice]), question.field)
        return _page(question.asked, problem=problem), 400
    except BadValue as problem:
        return _page(problem=problem), 400


def _label(field: str) -> str:
    return _COLUMN_LABELS.get(field, field.capitalize())


def _page(asked: tuple[str, ...] = (), **facts: object) -> str:
    """The rarer fields are offered only once they are needed."""
    rarer = [field for field in FIELDS if field in asked or request.form.get(field)]
    return render_template(
        "check/upload.html",
        limits=UPLOAD_LIMITS,
        most_listed=MOST_LISTED,
        column_labels={field: _label(field) for field in (*_COLUMN_LABELS, *rarer)},
        has_choices=any(map(request.form.get, (*FIELDS, "encoding"))),
        **facts,
    )
