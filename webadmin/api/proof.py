"""The log's integrity, and evidence packs."""

from marshmallow import fields

from domain.application.audit import integrity
from domain.application.audit.evidence import Evidence, round_evidence, shoe_evidence
from domain.audit import checkpoint
from webadmin.api.replies import Reply
from webadmin.api.routes import Routes
from webadmin.drawing.evidence_pack import file_name, pack_of
from webadmin.schemas.audit import CheckRequest
from webadmin.schemas.fields import Values, about, many
from webadmin.site.context import casino, run

routes = Routes("proof", "Checks of the log, signed checkpoints and evidence packs.")


class CheckResult(Reply):
    scope = fields.String(metadata=about("`recent`, `full` or `deep`."))
    at = fields.String()
    by = fields.String(allow_none=True)
    events = fields.Integer(allow_none=True, metadata=about("Null if the check could not run."))
    rounds = fields.Integer(allow_none=True)
    faults = fields.List(fields.String())
    trouble = fields.String(allow_none=True)


class Checkpoint(Reply):
    format = fields.String(dump_default=checkpoint.FORMAT)
    installation = fields.String()
    position = fields.Integer()
    hash = fields.String()
    time = fields.String()
    public_key = fields.String()
    signature = fields.String()


class Integrity(Reply):
    verifies = fields.Boolean(metadata=about("A check has run, and none of the latest has faults."))
    running = fields.Boolean()
    results = many(CheckResult, metadata=about("The latest of each scope."))
    troubles = fields.List(fields.String())
    checkpoint = fields.Nested(Checkpoint, allow_none=True)
    public_key = fields.String(allow_none=True)


class EvidencePack(Reply):
    file_name = fields.String()
    content = fields.String(metadata=about("The file. Save it as UTF-8, line ends untouched."))


routes.get("/integrity", integrity.integrity, Integrity).direct(
    "integrity_state", "The latest checks, the latest checkpoint and the public key."
)


@routes.post("/integrity/check", integrity.start_check, Integrity, CheckRequest, status=202)
def start_check(given: Values) -> integrity.Integrity:
    """Start a check of the whole log. Its result is there once `running` is false."""
    run(integrity.start_check, given["deep"])
    return run(integrity.integrity)


@routes.get("/rounds/<round_id>/evidence", round_evidence, EvidencePack)
def round_pack(round_id: str) -> dict[str, str]:
    """A signed evidence pack for a round. Refused while any of it is concealed."""
    return pack_reply(run(round_evidence, round_id))


@routes.get("/tables/<name>/shoes/<int:number>/evidence", shoe_evidence, EvidencePack)
def shoe_pack(name: str, number: int) -> dict[str, str]:
    """A signed evidence pack for a shoe and all of its rounds."""
    return pack_reply(run(shoe_evidence, name, number))


def pack_reply(evidence: Evidence) -> dict[str, str]:
    content = pack_of(evidence, casino().installation).decode()
    return {"file_name": file_name(evidence), "content": content}
