"""The integrity page, and the downloads that an auditor keeps."""

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from domain.application.audit import integrity
from domain.application.audit.evidence import round_evidence, shoe_evidence
from domain.audit.keys import as_pem
from domain.errors import NotFound, WrongMoment
from domain.language import _, joined
from webadmin.drawing.evidence_pack import download, pack_download
from webadmin.schemas.audit import CheckRequest
from webadmin.schemas.page_requests import from_form
from webadmin.site.context import casino, run
from webadmin.site.language import translated

blueprint = Blueprint("proof", __name__)


@blueprint.get("/integrity")
def page() -> ResponseReturnValue:
    return render_template("proof/integrity.html", state=run(integrity.integrity))


@blueprint.post("/integrity/check")
def check() -> ResponseReturnValue:
    try:
        started = run(integrity.start_check, from_form(CheckRequest)["deep"])
    except WrongMoment as refusal:
        flash(translated(refusal.message), "attention")
    else:
        started.join(timeout=1)  # a short log is done by the time the page is drawn
    return redirect(url_for(".page"), 303)


@blueprint.get("/integrity/checkpoint.json")
def checkpoint() -> ResponseReturnValue:
    state = run(integrity.integrity)
    if state.checkpoint is None:
        raise NotFound(state.trouble or _("No checkpoint has been written yet."))
    name = f"checkpoint-{state.checkpoint.position}.json"
    return download(state.checkpoint.text().encode(), name, "application/json")


@blueprint.get("/integrity/public-key.pem")
def public_key() -> ResponseReturnValue:
    state = run(integrity.integrity)
    if state.public_key is None:
        raise NotFound(joined([_("There is no key."), state.trouble]))
    return download(as_pem(state.public_key).encode(), "sabot-public-key.pem", "text/plain")


@blueprint.get("/rounds/<round_id>/evidence")
def round_pack(round_id: str) -> ResponseReturnValue:
    return pack_download(run(round_evidence, round_id), casino().installation)


@blueprint.get("/tables/<name>/shoes/<int:number>/evidence")
def shoe_pack(name: str, number: int) -> ResponseReturnValue:
    return pack_download(run(shoe_evidence, name, number), casino().installation)
