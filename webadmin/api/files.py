"""Exports, imports and hand histories. A file is not JSON, so these are declared more fully."""

import io
from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Response, jsonify
from marshmallow import RAISE, Schema, fields

from domain.application.audit.histories import open_history
from domain.application.imports import Importer
from domain.application.patrons.importing import import_members
from domain.application.reports import days
from domain.application.rounds.exports import export_chunks
from domain.application.staff.importing import import_staff
from domain.errors import BadValue
from domain.files.histories.history import MOST_LISTED, UPLOAD_LIMITS
from domain.files.histories.limits import MEGABYTE
from domain.files.histories.questions import NeedsAnswer
from domain.files.histories.referee import Verdict
from domain.files.lists import LIST_LIMITS
from domain.files.report_exports import ReportFile
from domain.files.round_exports import MEDIA_TYPES, Export
from domain.language import _
from webadmin.api.errors import Error
from webadmin.api.replies import Reply
from webadmin.api.routes import Routes, guarded, roles_for
from webadmin.pages.export import streamed
from webadmin.pages.reports import as_file
from webadmin.schemas.api_requests import Parser, bounded_body
from webadmin.schemas.audit import CheckQuery
from webadmin.schemas.fields import Choice, Values, about, many
from webadmin.schemas.imports import ImportQuery
from webadmin.schemas.reports import ReportFileQuery
from webadmin.schemas.rounds import ExportQuery
from webadmin.site.context import run
from webadmin.site.security import accepts_upload

routes = Routes("files", "Exports, lists of people, and hand histories from elsewhere.")

_FILE = {"schema": {"type": "string", "format": "binary"}}
_FILES = dict.fromkeys(MEDIA_TYPES.values(), _FILE)
_MOST_BYTES = UPLOAD_LIMITS.file_mb * MEGABYTE
_View = Callable[[Values], Response]


class Finding(Reply):
    row = fields.Integer(metadata=about("From 1 below the header. Blank rows are not counted."))
    verdict = Choice(Verdict)
    problem = fields.String()
    where = fields.String(metadata=about("As an editor or a spreadsheet counts."))


class CheckedHistory(Reply):
    notes = fields.List(
        fields.String(), metadata=about("Which columns were read, and any result words not known.")
    )
    rows = fields.Integer()
    ok = fields.Integer()
    faults = fields.Integer()
    skipped = fields.Integer()
    unchecked_winners = fields.Integer(metadata=about("Rows whose result word is not known."))
    listed = many(
        Finding, metadata=about(f"The first {MOST_LISTED} faults, and as many skipped rows.")
    )


class ImportedList(Reply):
    dry_run = fields.Boolean(metadata=about("If so, nothing was stored."))
    added = fields.Integer()
    updated = fields.Integer()
    unchanged = fields.Integer()
    notes = fields.List(fields.String(), metadata=about("Such as the exclusions that it lifts."))


def _declare(
    method: str,
    path: str,
    use_case: Callable[..., object],
    query: type[Schema],
    reply: dict[str, Any],
    **facts: object,
) -> Callable[[_View], _View]:
    refused = {"description": "Refused.", "content": {"application/json": {"schema": Error}}}
    statuses = (401, 403, 422, 503) if method == "GET" else (400, 401, 403, 413, 422, 503)

    def declare(view: _View) -> _View:
        @wraps(view)
        def handler() -> Response:
            return view(Parser().parse(query(), location="query", unknown=RAISE))

        described = routes.blueprint.doc(
            operationId=view.__name__,
            parameters=[{"in": "query", "schema": query}],
            responses={
                "200": {"description": "OK", "content": reply},
                **{str(status): refused for status in statuses},
            },
            **{"x-roles": roles_for(use_case), **facts},
        )(guarded(handler, use_case))
        routes.blueprint.route(path, methods=[method], tags=[routes.subject])(described)
        return view

    return declare


@_declare("GET", "/export", export_chunks, ExportQuery, _FILES)
def export_rounds(given: Values) -> Response:
    """Rounds or their bets as a file, oldest first, streamed."""
    return streamed(Export(given["format"], given["of"]), given)


@_declare("GET", "/reports/export", days.report, ReportFileQuery, _FILES)
def export_report(given: Values) -> Response:
    """A report's lines or adjustments, or whichever other report `of` names, as a file."""
    return as_file(ReportFile(given["format"], given["of"]), given)


@_declare(
    "POST",
    "/check",
    open_history,
    CheckQuery,
    {"application/json": {"schema": CheckedHistory}},
    requestBody={"required": True, "content": {"application/octet-stream": _FILE}},
)
@accepts_upload(_MOST_BYTES + 1)
def check_history(given: Values) -> Response:
    """Referee a hand history. The body is the CSV, TSV, XLSX, JSON or JSON Lines file itself."""
    body = bounded_body(_MOST_BYTES, UPLOAD_LIMITS.too_large().message)
    try:
        history = run(open_history, io.BytesIO(body), given, given.get("encoding"))
    except NeedsAnswer as question:
        raise _asked_in_query(question) from question
    return jsonify(CheckedHistory().dump(history.summary()))


_IMPORTED = {"application/json": {"schema": ImportedList}}
_LIST = {"required": True, "content": {"application/octet-stream": _FILE}}
_MOST_LIST_BYTES = LIST_LIMITS.file_mb * MEGABYTE


@_declare("POST", "/members/import", import_members, ImportQuery, _IMPORTED, requestBody=_LIST)
@accepts_upload(_MOST_LIST_BYTES + 1)
def import_member_list(given: Values) -> Response:
    """Add and update members, all or none. The body is the CSV or XLSX file itself."""
    return _import(import_members, given)


@_declare("POST", "/staff/import", import_staff, ImportQuery, _IMPORTED, requestBody=_LIST)
@accepts_upload(_MOST_LIST_BYTES + 1)
def import_staff_list(given: Values) -> Response:
    """Add and update users, all or none. The body is the CSV or XLSX file itself."""
    return _import(import_staff, given)


def _import(importer: Importer, given: Values) -> Response:
    file = io.BytesIO(bounded_body(_MOST_LIST_BYTES, LIST_LIMITS.too_large().message))
    try:
        done = run(importer, file, given["encoding"], given["dry_run"])
    except NeedsAnswer as question:
        raise _asked_in_query(question) from question
    return jsonify(ImportedList().dump(done))


def _asked_in_query(question: NeedsAnswer) -> BadValue:
    query = "&".join(f"{name}=…" for name in question.asked)
    text = _("{problem} Say which with ?{query}", problem=question.problem, query=query)
    return BadValue(text, question.field)
