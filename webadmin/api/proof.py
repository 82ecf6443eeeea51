"""The log's integrity, and evidence packs."""

from marshmallow import Schema, fields

from domain.application.access import Permission
from domain.application.audit import integrity
from domain.application.audit.evidence import Evidence, round_evidence, shoe_evidence
from domain.audit import checkpoint
from webadmin.api.callers import Call
from webadmin.api.routes import Routes
from webadmin.api.values import Reply, Switch, about, many
from webadmin.drawing.evidence_pack import file_name, pack_of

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


class CheckRequest(Schema):
    deep = Switch(load_default=False, metadata=about("Also referee rounds and compare read rows."))


class EvidencePack(Reply):
    file_name = fields.String()
    content = fields.String(metadata=about("The file. Save it as UTF-8, line ends untouched."))


@routes.get("/integrity", Permission.AUDIT, Integrity)
def integrity_state(call: Call) -> integrity.Integrity:
    """The latest checks, the latest checkpoint and the public key."""
    return integrity.integrity(call.casino, call.actor)


@routes.post("/integrity/check", Permission.AUDIT, Integrity, CheckRequest, status=202)
def start_check(call: Call) -> integrity.Integrity:
    """Start a check of the whole log. Its result is there once `running` is false."""
    integrity.start_check(call.casino, call.actor, call["deep"])
    return integrity.integrity(call.casino, call.actor)


@routes.get("/rounds/<round_id>/evidence", Permission.AUDIT, EvidencePack)
def round_pack(call: Call, round_id: str) -> dict[str, str]:
    """A signed evidence pack for a round. Refused while any of it is concealed."""
    return _pack(call, round_evidence(call.casino, call.actor, round_id))


@routes.get("/tables/<name>/shoes/<int:number>/evidence", Permission.AUDIT, EvidencePack)
def shoe_pack(call: Call, name: str, number: int) -> dict[str, str]:
    """A signed evidence pack for a shoe and all of its rounds."""
    return _pack(call, shoe_evidence(call.casino, call.actor, name, number))


def _pack(call: Call, evidence: Evidence) -> dict[str, str]:
    content = pack_of(evidence, call.casino.installation).decode()
    return {"file_name": file_name(evidence), "content": content}
