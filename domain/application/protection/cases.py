"""Working a case."""

from collections.abc import Sequence
from uuid import UUID

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.protection.announcing import name_staff_in
from domain.application.protection.queries import finding
from domain.application.use_cases import command, needs
from domain.errors import BadValue, NotFound, WrongMoment
from domain.language import _
from domain.model.case import Case, CaseStatus
from domain.model.round import Round
from domain.model.staff import Staff
from domain.model.table import Table
from domain.views.directory import get_by_id, get_by_name
from domain.views.protection.cases import case_for
from domain.views.protection.matters import ids_by_matter, members_in
from domain.views.rows import schema

ROUNDS_TO_BEGIN_WITH = 20


@needs(Permission.INVESTIGATE)
def open_case(casino: Casino, actor: Actor, finding_id: str) -> str:
    """Open a case with the finding's latest rounds, unless it has one. Returns the case's id."""
    casino.permit(actor, Permission.INVESTIGATE)
    found = finding(casino, actor, finding_id).finding
    with casino.command(actor, Permission.INVESTIGATE) as context:
        tx, moment = context.tx, context.moment
        matter = found.matter.renamed(members_in(tx.sql))
        if earlier := ids_by_matter(tx.sql, schema.cases).get(matter):
            return str(_case(context, str(earlier[0])).id)
        case = tx.add(Case.open(matter, set(found.staff), moment))
        case.add_rounds(map(UUID, found.rounds[-ROUNDS_TO_BEGIN_WITH:]), moment)
        return str(case.id)


@command(Permission.INVESTIGATE)
def add_note(context: CommandContext, case_id: str, text: str) -> None:
    _case(context, case_id).add_note(text, context.moment)


@command(Permission.INVESTIGATE)
def set_status(
    context: CommandContext,
    case_id: str,
    status: CaseStatus,
    reason: str,
    seen: CaseStatus | None = None,
) -> None:
    _case(context, case_id).set_status(status, reason, seen, context.moment)


@command(Permission.INVESTIGATE)
def add_rounds(context: CommandContext, case_id: str, rounds: Sequence[str]) -> None:
    case = _case(context, case_id)
    if not rounds:
        raise BadValue(_("Choose at least one round."), "rounds")
    _add(context, case, [get_by_id(context.tx, Round, each) for each in rounds])


@command(Permission.INVESTIGATE)
def add_round_at(context: CommandContext, case_id: str, table: str, shoe: int, number: int) -> None:
    case, table = _case(context, case_id), get_by_name(context.tx, Table, table.strip()).name
    if (round_ := context.tx.find(Round, Round.id_of(table, shoe, number))) is None:
        place = {"table": table, "shoe": shoe, "round": number}
        raise NotFound(_("{table} has no round {round} in shoe {shoe}.", **place), "number")
    _add(context, case, [round_])


@command(Permission.INVESTIGATE)
def remove_round(context: CommandContext, case_id: str, round_id: str) -> None:
    case = _case(context, case_id)
    case.remove_round(get_by_id(context.tx, Round, round_id).id, context.moment)


@command(Permission.INVESTIGATE)
def name_staff(context: CommandContext, case_id: str, name: str) -> None:
    """From then on its finding is one that names staff, and all of it is hidden from them."""
    case, staff = _case(context, case_id), get_by_name(context.tx, Staff, name.strip())
    if staff.name == context.clearance.name:
        raise BadValue(
            _("Somebody else has to name you, as you would lose sight of the case."), "name"
        )
    name_staff_in(context, case.matter, {staff.name})


def _case(context: CommandContext, case_id: str) -> Case:
    return case_for(context.tx, case_id, context.clearance)


def _add(context: CommandContext, case: Case, rounds: Sequence[Round]) -> None:
    if unclosed := next((each for each in rounds if not each.is_closed), None):
        raise WrongMoment(_("This round is still {status}.", status=unclosed.status.word))
    case.add_rounds((each.id for each in rounds), context.moment)
