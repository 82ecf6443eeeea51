"""Exports, and checking a hand history. A file is not JSON, so these are declared more fully."""

import io
from collections.abc import Callable
from typing import Any

from flask import Response, jsonify, request
from marshmallow import RAISE, Schema, fields, validate
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from domain.application.access import Actor, Permission
from domain.errors import BadValue
from domain.files.histories.header import FIELDS
from domain.files.histories.history import MOST_LISTED, UPLOAD_LIMITS, History
from domain.files.histories.limits import MEGABYTE
from domain.files.histories.questions import NeedsAnswer
from domain.files.histories.referee import Verdict
from domain.files.report_exports import PARTS, ReportFile
from domain.files.round_exports import COLUMNS, MEDIA_TYPES, Export
from domain.model.staff import Role
from webadmin.api.callers import identify
from webadmin.api.errors import Error, failure, http_refusal
from webadmin.api.parsing import Parser
from webadmin.api.reports import PARAMETERS
from webadmin.api.rounds import FILTERS
from webadmin.api.routes import Routes
from webadmin.api.values import Reply, Text, about, choice, many
from webadmin.pages.export import streamed
from webadmin.pages.reports import as_file
from webadmin.site.context import casino

routes = Routes("files", "Exports, and hand histories from elsewhere.")
routes.blueprint.register_error_handler(Exception, failure)
routes.blueprint.register_error_handler(HTTPException, http_refusal)

_FILE = {"schema": {"type": "string", "format": "binary"}}
_View = Callable[[], Response]

ExportQuery = Schema.from_dict(
    {
        "format": fields.String(load_default="jsonl", validate=validate.OneOf(list(MEDIA_TYPES))),
        "of": fields.String(load_default="rounds", validate=validate.OneOf(list(COLUMNS))),
        **FILTERS,
    }
)
ReportFileQuery = Schema.from_dict(
    {
        "format": fields.String(load_default="csv", validate=validate.OneOf(list(MEDIA_TYPES))),
        "of": fields.String(load_default="lines", validate=validate.OneOf(PARTS)),
        **PARAMETERS,
    }
)
CheckQuery = Schema.from_dict(
    {
        "encoding": Text(40, metadata=about("If the file is neither UTF-8 nor UTF-16.")),
        **{
            field: Text(200, metadata=about("Its column's header or number. Empty leaves it out."))
            for field in FIELDS
        },
    }
)


class Finding(Reply):
    row = fields.Integer(metadata=about("From 1 below the header. Blank rows are not counted."))
    verdict = choice(Verdict)
    problem = fields.String()
    where = fields.String(metadata=about("As an editor or a spreadsheet counts."))


class CheckedHistory(Reply):
    notes = fields.List(fields.String(), metadata=about("Which columns were read."))
    rows = fields.Integer()
    ok = fields.Integer()
    faults = fields.Integer()
    skipped = fields.Integer()
    listed = many(
        Finding, metadata=about(f"The first {MOST_LISTED} faults, and as many skipped rows.")
    )


def _declare(
    method: str, path: str, query: type[Schema], reply: dict[str, Any], **facts: object
) -> Callable[[_View], _View]:
    roles = [role.value for role in Role if Actor("", role).may(Permission.AUDIT)]
    refused = {"description": "Refused.", "content": {"application/json": {"schema": Error}}}
    statuses = (401, 403, 422, 503) if method == "GET" else (400, 401, 403, 413, 422, 503)

    def declare(view: _View) -> _View:
        described = routes.blueprint.doc(
            operationId=view.__name__,
            parameters=[{"in": "query", "schema": query}],
            responses={
                "200": {"description": "OK", "content": reply},
                **{str(status): refused for status in statuses},
            },
            **{"x-roles": roles, **facts},
        )(view)
        routes.blueprint.route(path, methods=[method], tags=[routes.subject])(described)
        return view

    return declare


def _auditor_and(query: type[Schema]) -> tuple[Actor, dict[str, str]]:
    actor = identify()
    casino().permit(actor, Permission.AUDIT)
    return actor, Parser().parse(query(), location="query", unknown=RAISE)


@_declare("GET", "/export", ExportQuery, dict.fromkeys(MEDIA_TYPES.values(), _FILE))
def export_rounds() -> Response:
    """Rounds or their bets as a file, oldest first, streamed."""
    actor, given = _auditor_and(ExportQuery)
    return streamed(actor, Export(given["format"], given["of"]), given)


@_declare("GET", "/reports/export", ReportFileQuery, dict.fromkeys(MEDIA_TYPES.values(), _FILE))
def export_report() -> Response:
    """A report's lines, or the adjustments to its signed days, as a file."""
    actor, given = _auditor_and(ReportFileQuery)
    return as_file(actor, ReportFile(given["format"], given["of"]), given)


@_declare(
    "POST",
    "/check",
    CheckQuery,
    {"application/json": {"schema": CheckedHistory}},
    requestBody={"required": True, "content": {"application/octet-stream": _FILE}},
)
def check_history() -> Response:
    """Referee a hand history. The body is the CSV, TSV or XLSX file itself."""
    most = UPLOAD_LIMITS.file_mb * MEGABYTE
    request.max_content_length = most + 1  # a chunked body is cut there, not refused
    _, given = _auditor_and(CheckQuery)
    if (request.content_length or 0) > most or len(body := request.get_data()) > most:
        raise RequestEntityTooLarge(str(UPLOAD_LIMITS.too_large()))
    choices = [f"{field}={given[field]}" for field in FIELDS if field in given]
    try:
        history = History(io.BytesIO(body), UPLOAD_LIMITS, choices, given.get("encoding"))
    except NeedsAnswer as question:
        query = "&".join(f"{name}=…" for name in question.asked)
        raise BadValue(f"{question.problem} Say which with ?{query}", question.field) from question
    return jsonify(CheckedHistory().dump(history.summary()))
