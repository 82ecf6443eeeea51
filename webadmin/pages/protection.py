"""Game protection: findings, cases, and what a counter could take."""

from collections.abc import Sequence
from operator import attrgetter

from flask import Response, render_template, url_for
from flask.typing import ResponseReturnValue

from domain.application.audit.evidence import case_evidence
from domain.application.protection import cases, edges, queries
from domain.application.tables import profiles
from domain.errors import BadValue, SabotError
from domain.language import _, pgettext
from domain.model.case import CaseStatus
from domain.views.protection.cases import CaseLine
from webadmin.drawing.evidence_pack import pack_download
from webadmin.drawing.protection_charts import finding_chart
from webadmin.schemas import protection as takes
from webadmin.schemas.fields import Days, Request, Values
from webadmin.schemas.page_requests import PageQuery, filters_in_address, from_address
from webadmin.site.context import casino, may, permit, run
from webadmin.site.forms import Notice, Pages
from webadmin.site.listing import Column, Listing, at_hand, wants_file, whole

blueprint = Pages("protection", __name__, url_prefix="/protection")
blueprint.add_app_template_filter(finding_chart)
_ROUNDS_PER_PAGE = 100
_FINDINGS: Listing[queries.Listed] = Listing(
    "findings",
    "protection.findings",
    [
        Column("kind", _("Kind"), attrgetter("finding.kind")),
        Column("who", _("Patron"), lambda f: ", ".join(s.label for s in f.finding.subjects)),
        Column("tables", _("Tables"), lambda f: ", ".join(f.finding.tables)),
        Column("rounds", pgettext("how many", "Rounds"), lambda f: len(f.finding.steps), "number"),
        Column("cost", _("Cost to the house"), attrgetter("finding.cost"), "money"),
        Column("first_at", None, attrgetter("finding.first_at")),
        Column("last_at", _("Last seen"), attrgetter("finding.last_at"), "time"),
        Column("id", None, attrgetter("finding.id")),
    ],
    mark="after",
    per_page=20,
)
_CASES: Listing[CaseLine] = at_hand(
    "cases",
    "protection.every_case",
    [
        Column("case", _("Case"), attrgetter("title")),
        Column("status", _("Status"), attrgetter("status")),
        Column("opened_at", _("Opened"), attrgetter("opened_at"), "time"),
        Column("opened_by", _("By"), attrgetter("opened_by")),
        Column("rounds", pgettext("how many", "Rounds"), lambda case: len(case.rounds), "number"),
        Column("id", None, attrgetter("id")),
    ],
)


@blueprint.get("")
def findings() -> str | Response:
    permit(queries.findings)
    patron = from_address(takes.FindingQuery)["patron"]
    found = run(queries.findings, patron, **from_address(Days))
    wanted = whole(found.findings)
    if wants_file():
        return _FINDINGS.file(wanted)
    given = filters_in_address(Days) | filters_in_address(takes.FindingQuery)
    return render_template(
        "protection/findings.html",
        shown=_FINDINGS.show(wanted, given, from_address(PageQuery)["after"]),
        behind_since=found.behind_since,
        patron=patron,
        cases=run(queries.cases) if may("OVERSEE") and not patron else [],
    )


@blueprint.get("/cases")
def every_case() -> str | Response:
    permit(queries.cases)
    wanted = whole(run(queries.cases, **from_address(Days)))
    if wants_file():
        return _CASES.file(wanted)
    shown = _CASES.show(wanted, filters_in_address(Days), from_address(PageQuery)["after"])
    return render_template("protection/cases.html", shown=shown)


@blueprint.get("/findings/<finding_id>")
def finding(finding_id: str, problem: SabotError | None = None) -> str:
    listed = run(queries.finding, finding_id)
    page = _page_of(listed.finding.steps[::-1], _ROUNDS_PER_PAGE)
    return render_template("protection/finding.html", listed=listed, page=page, problem=problem)


@blueprint.form("/findings/<finding_id>/case", cases.open_case, Request, finding)
def open_case(given: Values, finding_id: str) -> Notice:
    page = url_for(".case", case_id=run(cases.open_case, finding_id))
    return Notice(_("The case is open."), _("This finding already has a case."), page)


@blueprint.get("/cases/<case_id>")
def case(case_id: str, problem: SabotError | None = None) -> str:
    file = run(queries.case_file, case_id)
    return render_template(
        "protection/case.html", file=file, statuses=list(CaseStatus), problem=problem
    )


@blueprint.form("/cases/<case_id>/notes", cases.add_note, takes.CaseNote, case)
def add_note(given: Values, case_id: str) -> Notice:
    run(cases.add_note, case_id, **given)
    return Notice(_("The note is added."), _("That note was there already."))


@blueprint.form("/cases/<case_id>/status", cases.set_status, takes.StatusChange, case)
def set_status(given: Values, case_id: str) -> Notice:
    run(cases.set_status, case_id, **given)
    return Notice(_("The status is changed."), _("The case already had that status."))


@blueprint.form("/cases/<case_id>/rounds", cases.add_rounds, takes.ChosenRounds, case)
def add_rounds(given: Values, case_id: str) -> Notice:
    run(cases.add_rounds, case_id, **given)
    return Notice(_("The rounds are added."), _("Those rounds were in the case already."))


@blueprint.form("/cases/<case_id>/round", cases.add_round_at, takes.RoundPlace, case)
def add_round(given: Values, case_id: str) -> Notice:
    run(cases.add_round_at, case_id, **given)
    return Notice(_("The round is added."), _("That round was in the case already."))


@blueprint.form("/cases/<case_id>/rounds/<round_id>/remove", cases.remove_round, Request, case)
def remove_round(given: Values, case_id: str, round_id: str) -> Notice:
    run(cases.remove_round, case_id, round_id)
    return Notice(_("The round is taken out."), _("That round was not in the case."))


@blueprint.form("/cases/<case_id>/staff", cases.name_staff, takes.StaffName, case)
def name_staff(given: Values, case_id: str) -> Notice:
    run(cases.name_staff, case_id, **given)
    return Notice(
        _("The case now names them, and is hidden from them."), _("It named them already.")
    )


@blueprint.get("/cases/<case_id>/evidence")
def case_pack(case_id: str) -> ResponseReturnValue:
    return pack_download(run(case_evidence, case_id), casino().installation)


@blueprint.get("/exposure/<name>")
def exposure(name: str) -> ResponseReturnValue:
    permit(edges.exposure)
    try:
        stake, problem = from_address(takes.ExposureQuery)["stake"], None
    except BadValue as refusal:
        stake, problem = None, refusal
    html = render_template(
        "protection/exposure.html",
        name=name,
        bets=run(edges.exposure, name, stake),
        profiles=run(profiles.names),
        problem=problem,
    )
    return html, 400 if problem else 200


def _page_of(every: Sequence[object], size: int) -> dict[str, object]:
    last = max(1, -(-len(every) // size))
    number = min(from_address(PageQuery)["page"] or 1, last)
    return {"rows": every[(number - 1) * size : number * size], "number": number, "last": last}
