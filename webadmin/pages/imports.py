"""Uploading a list of members or of staff. The file is not kept."""

from functools import partial

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from domain.application.imports import Importer
from domain.application.patrons.importing import import_members
from domain.application.staff.importing import import_staff
from domain.errors import BadValue, Forbidden, WrongMoment
from domain.files.histories.limits import MEGABYTE
from domain.files.histories.questions import NeedsAnswer
from domain.files.lists import LIST_LIMITS
from domain.language import _, joined
from webadmin.schemas.imports import ImportForm
from webadmin.schemas.page_requests import from_form
from webadmin.site.context import permit, run
from webadmin.site.error_pages import status_of
from webadmin.site.security import accepts_upload

blueprint = Blueprint("imports", __name__, url_prefix="/import")
# With room for saying in words that a file is just too large.
REQUEST_BYTES = (LIST_LIMITS.file_mb + 1) * MEGABYTE


@blueprint.route("/members", methods=["GET", "POST"])
@accepts_upload(REQUEST_BYTES)
def members() -> ResponseReturnValue:
    permit(import_members)
    return answer_upload(import_members, "imports/members.html")


@blueprint.route("/staff", methods=["GET", "POST"])
@accepts_upload(REQUEST_BYTES)
def staff() -> ResponseReturnValue:
    permit(import_staff)
    return answer_upload(import_staff, "imports/staff.html")


def answer_upload(importer: Importer, template: str) -> ResponseReturnValue:
    page = partial(render_template, template, limits=LIST_LIMITS)
    if request.method != "POST":
        return page()
    file, given = request.files.get("file"), from_form(ImportForm)
    if file is None or not file.filename:
        return page(problem=BadValue(_("Choose a file to import."), "file")), 400
    try:
        done = run(importer, file.stream, given["encoding"] or None, given["dry_run"])
    except NeedsAnswer as question:
        advice = _("Choose its encoding below, and the file again.")
        return page(problem=BadValue(joined([question.problem, advice]), "encoding")), 400
    except (BadValue, Forbidden, WrongMoment) as problem:
        return page(problem=problem), status_of(problem)
    return page(file_name=file.filename, done=done)
