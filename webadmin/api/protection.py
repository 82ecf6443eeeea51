"""Game protection."""

from marshmallow import fields

from domain.application.audit.evidence import case_evidence
from domain.application.protection import cases, edges, queries
from domain.model.case import CaseStatus
from domain.model.matter import FindingKind
from webadmin.api.events import Event
from webadmin.api.proof import EvidencePack, pack_reply
from webadmin.api.replies import Money, Reply, Time, listing
from webadmin.api.routes import Routes
from webadmin.schemas import protection as takes
from webadmin.schemas.fields import Choice, about, many
from webadmin.site.context import run

routes = Routes("protection", "Findings and cases. Nobody is given one that names them.")


def _names(attribute: str, meaning: str) -> fields.List[str]:
    return fields.List(fields.String(), attribute=attribute, metadata=about(meaning))


class ProtectionFinding(Reply):
    id = fields.String(attribute="finding.id", metadata=about("It changes if its patron is named."))
    kind = Choice(FindingKind, attribute="finding.kind")
    bet = fields.String(
        attribute="finding.bet", allow_none=True, metadata=about("That is counted.")
    )
    members = _names("finding.members", "Their member numbers.")
    patrons = _names("finding.patrons", "Their ids, members or not.")
    staff = _names("finding.staff", "Whom it names.")
    tables = _names("finding.tables", "Where it was seen.")
    chance = fields.Float(
        attribute="finding.chance", allow_none=True, metadata=about("Null for a rule.")
    )
    text = fields.String(attribute="told.text")
    cost = Money(attribute="finding.cost", metadata=about("To the house."))
    staked = Money(attribute="finding.staked")
    first_at = Time(attribute="finding.first_at")
    last_at = Time(attribute="finding.last_at")
    rounds = _names("finding.rounds", "Their ids, oldest first.")
    seated_at = fields.String(
        allow_none=True, metadata=about("The table that its patron is at now.")
    )
    case_id = fields.String(allow_none=True)


class ProtectionFindings(Reply):
    findings = many(ProtectionFinding)
    behind_since = Time(allow_none=True, metadata=about("Set if the analysis is not keeping up."))


class Case(Reply):
    id = fields.String()
    finding_id = fields.String()
    kind = Choice(FindingKind)
    title = fields.String()
    status = Choice(CaseStatus)
    staff = fields.List(fields.String())
    opened_at = Time()
    opened_by = fields.String(allow_none=True)
    rounds = fields.List(fields.String())


class CaseFile(Reply):
    case = fields.Nested(Case)
    finding = fields.Nested(
        ProtectionFinding, attribute="listed", allow_none=True, metadata=about("Null if withdrawn.")
    )
    history = many(Event)


class EdgePoint(Reply):
    number = fields.Integer()
    round_id = fields.String()
    house_edge = fields.Float(metadata=about("By the cards seen before the round."))
    staked = Money()


class EdgeLine(Reply):
    kind = fields.String()
    points = many(EdgePoint)


class Take(Reply):
    cards_behind_cut = fields.Integer()
    rounds = fields.Float(metadata=about("In a shoe, on which a perfect counter bets."))
    amount = Money(metadata=about("What they gain in a shoe."))


class Exposure(Reply):
    kind = fields.String()
    stake = Money()
    takes = many(Take)


routes.get("/findings", queries.findings, ProtectionFindings, takes.FindingQuery).direct(
    "list_findings", "The latest 500 findings, ranked."
)
routes.get("/findings/<finding_id>", queries.finding, ProtectionFinding).direct(
    "get_finding", "A finding."
)


@routes.post("/findings/<finding_id>/case", cases.open_case, CaseFile)
def open_case(finding_id: str) -> queries.CaseFile:
    """Make a case of a finding, with its latest rounds. If it has one, that is the reply."""
    return run(queries.case_file, run(cases.open_case, finding_id))


routes.get("/cases", queries.cases, listing("cases", Case)).direct(
    "list_cases", "Up to 500 cases: undecided ones first, and then the newest."
)
routes.get("/cases/<case_id>", queries.case_file, CaseFile).direct("get_case", "A case.")
routes.post("/cases/<case_id>/notes", cases.add_note, takes=takes.CaseNote).direct(
    "add_case_note", "Add a note."
)
routes.post("/cases/<case_id>/status", cases.set_status, takes=takes.StatusChange).direct(
    "set_case_status", "Change the status, with a reason."
)
routes.post("/cases/<case_id>/rounds", cases.add_rounds, takes=takes.ChosenRounds).direct(
    "add_case_rounds", "Add closed rounds, from any tables, by their ids."
)
routes.delete("/cases/<case_id>/rounds/<round_id>", cases.remove_round).direct(
    "remove_case_round", "Take a round out."
)
routes.post("/cases/<case_id>/staff", cases.name_staff, takes=takes.StaffName).direct(
    "name_in_case", "Name a member of staff, from whom the case is then hidden for good."
)


@routes.get("/cases/<case_id>/evidence", case_evidence, EvidencePack)
def case_pack(case_id: str) -> dict[str, str]:
    """A signed evidence pack for a case and all of its rounds."""
    return pack_reply(run(case_evidence, case_id))


routes.get(
    "/tables/<name>/shoes/<int(max=999999999):number>/edges",
    edges.shoe_edges,
    listing("bets", EdgeLine),
).direct(
    "list_shoe_edges",
    "Each side bet's edge before each closed round. None for the shoe's own dealer.",
)
routes.get(
    "/profiles/<name>/exposure", edges.exposure, listing("bets", Exposure), takes.ExposureQuery
).direct(
    "get_exposure", "What a perfect counter would take from each side bet, by the cut card's depth."
)
