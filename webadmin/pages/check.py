"""Refereeing an uploaded hand history. The file is not kept."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from domain.application.access import Permission
from domain.errors import BadValue
from domain.files.histories.header import FIELDS
from domain.files.histories.history import MOST_LISTED, UPLOAD_LIMITS, History
from domain.files.histories.limits import MEGABYTE
from domain.files.histories.questions import NeedsAnswer
from webadmin.site.context import actor, casino
from webadmin.site.security import accepts_upload

blueprint = Blueprint("check", __name__)

# With room for the form's other fields, and for saying in words that a file is just too large.
REQUEST_BYTES = (UPLOAD_LIMITS.file_mb + 1) * MEGABYTE
_COLUMN_LABELS = {
    "player": "Player's cards",
    "banker": "Banker's cards",
    "cards": "Or all the cards",
    "player_total": "Player's total",
    "banker_total": "Banker's total",
    "winner": "Winner",
}


@blueprint.route("/check", methods=["GET", "POST"])
@accepts_upload(REQUEST_BYTES)
def upload() -> ResponseReturnValue:
    casino().permit(actor(), Permission.AUDIT)
    if request.method != "POST":
        return _page()
    file = request.files.get("file")
    if file is None or not file.filename:
        return _page(problem=BadValue("Choose a file to check.", "file")), 400
    typed = {field: request.form.get(field, "").strip() for field in FIELDS}
    choices = [f"{field}={'' if name == '-' else name}" for field, name in typed.items() if name]
    try:
        history = History(file.stream, UPLOAD_LIMITS, choices, request.form.get("encoding"))
        return _page(file_name=file.filename, summary=history.summary())
    except NeedsAnswer as question:
        labels = " and ".join(f"“{_label(field)}”" for field in question.asked)
        advice = f"Fill in {labels} below, and choose the file again."
        problem = BadValue(f"{question.problem} {advice}", question.field)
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
