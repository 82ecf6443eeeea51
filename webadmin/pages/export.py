"""Downloading the rounds of a filtered list."""

from collections.abc import Mapping
from functools import partial

from flask import Blueprint, Response, request

from domain.application.rounds.exports import export_chunks
from domain.files.round_exports import Export
from domain.files.spool import spooled
from webadmin.live import streams as live
from webadmin.site.context import permit, run

blueprint = Blueprint("export", __name__)
# While the store is being read, its write-ahead file grows and an erasure has to wait.
_briefly_giving_way = partial(live.giving_way, for_seconds=3)


@blueprint.get("/export")
def download() -> Response:
    permit(export_chunks)
    given = request.args
    return streamed(Export(given.get("format") or "csv", given.get("of") or "rounds"), given)


def streamed(export: Export, filters: Mapping[str, str | None]) -> Response:
    """Spooled, since a snapshot that a paused download held would keep erased details on disk."""
    return Response(
        spooled(run(export_chunks, export, filters, live.giving_way, _briefly_giving_way)),
        content_type=export.media_type,
        headers={"Content-Disposition": f'attachment; filename="{export.file_name}"'},
    )
