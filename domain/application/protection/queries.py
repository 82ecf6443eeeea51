"""Looking at findings and cases. What a reader may not see is as if it did not exist."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import islice
from typing import NamedTuple

from domain.application.access import Permission
from domain.application.contexts import QueryContext
from domain.application.use_cases import query
from domain.clock import utc_text
from domain.errors import NotFound
from domain.language import _
from domain.model.case import Case
from domain.store.analysis import Analysis, read_analysis
from domain.views.log.entries import LogEntry
from domain.views.patrons.identities import identity
from domain.views.protection.cases import CaseLine, case_for, case_history, case_line, case_rounds
from domain.views.protection.findings import Finding, expectation_of, findings_in
from domain.views.protection.lag import waiting_since
from domain.views.protection.matters import ids_by_matter, seated_members
from domain.views.protection.sentences import Told, told
from domain.views.rounds.record import RoundRecord, round_record
from domain.views.rows import schema

MOST_LISTED = 500
_TOLERABLE_LAG = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class Listed:
    finding: Finding
    told: Told
    seated_at: str | None  # the table at which its patron is now
    case: CaseLine | None

    @property
    def case_id(self) -> str | None:
        return self.case.id if self.case else None

    @property
    def is_decided(self) -> bool:
        """Whether its case is decided, and the finding has not grown since."""
        decided_at = self.case.decided_at if self.case else None
        return decided_at is not None and decided_at >= self.finding.last_at

    @property
    def rank(self) -> tuple[bool, bool, int]:
        return self.is_decided, self.seated_at is None, -self.finding.cost


class Findings(NamedTuple):
    findings: list[Listed]
    behind_since: datetime | None  # if the analysis is not keeping up: the first play that it lacks


class CaseFile(NamedTuple):
    case: CaseLine
    listed: Listed | None  # None if corrections have withdrawn the finding
    history: list[LogEntry]
    records: list[RoundRecord]


@query(Permission.PROTECT)
def findings(
    context: QueryContext,
    patron: str | None = None,
    most: int | None = MOST_LISTED,
    from_day: date | None = None,
    to_day: date | None = None,
) -> Findings:
    """The latest ones, ranked: undecided first, then those at a table now, then the costliest."""
    member = identity(context.sql, patron).id if patron else None
    listed = _listed(context, subject=member, most=most, from_day=from_day, to_day=to_day)
    return Findings(sorted(listed, key=lambda each: each.rank), _behind_since(context))


@query(Permission.PROTECT)
def finding(context: QueryContext, finding_id: str) -> Listed:
    if finding_id.isprintable() and (listed := _listed(context, finding_id)):
        return listed[0]
    raise NotFound(
        _("There is no such finding. A correction may have withdrawn it, or its patron been named.")
    )


@query(Permission.AUDIT)
def true_theo(context: QueryContext, patron_id: str) -> int | None:
    """The house's expectation on their bets, by the cards seen. None while it would be stale."""
    member = identity(context.sql, patron_id).id
    if not context.may(Permission.PROTECT) or _behind_since(context):
        return None
    return read_analysis(context.casino.installation, lambda a: -expectation_of(a.rows, member))


@query(Permission.OVERSEE)
def cases(
    context: QueryContext, from_day: date | None = None, to_day: date | None = None
) -> list[CaseLine]:
    """Undecided ones first, and then the newest."""
    every = [each for ids in ids_by_matter(context.sql, schema.cases).values() for each in ids]
    loaded = (context.cache.get(Case, each) for each in every)
    in_days = _touches_days(context, from_day, to_day)
    lines = [
        case_line(context.cache, case)
        for case in loaded
        if case.is_open_to(context.clearance) and in_days(case.created_on, case.created_on)
    ]
    lines.sort(key=lambda line: line.opened_at, reverse=True)
    return sorted(lines, key=lambda line: line.status.is_decided)[:MOST_LISTED]


@query(Permission.OVERSEE)
def case_file(context: QueryContext, case_id: str) -> CaseFile:
    return file_of(context, case_for(context.cache, case_id, context.clearance))


def file_of(context: QueryContext, case: Case) -> CaseFile:
    line = case_line(context.cache, case)
    return CaseFile(
        line,
        next(iter(_listed(context, line.finding_id)), None),
        case_history(context.cache, context.casino.currency, case, context.clearance),
        list(map(round_record, case_rounds(context.cache, case))),
    )


def _listed(
    context: QueryContext,
    finding_id: str | None = None,
    subject: str | None = None,
    most: int | None = None,
    from_day: date | None = None,
    to_day: date | None = None,
) -> list[Listed]:
    sql, reader, in_days = context.sql, context.clearance, _touches_days(context, from_day, to_day)

    def latest(analysis: Analysis) -> list[Finding]:
        every = findings_in(analysis.rows, sql, reader, finding_id, subject)
        return list(islice((each for each in every if in_days(each.first_at, each.last_at)), most))

    found = read_analysis(context.casino.installation, latest) or []
    with context.casino.store.read() as cache:
        seated = seated_members(cache)
    case_ids, listed = ids_by_matter(sql, schema.cases), []
    for each in found:
        own = [context.cache.get(Case, case_id) for case_id in case_ids.get(each.matter, [])]
        if not reader.covers({name for case in own for name in case.staff}):
            continue
        case = next((case_line(context.cache, c) for c in own if c.is_open_to(reader)), None)
        table = next(filter(None, map(seated.get, each.matter.subjects)), None)
        listed.append(Listed(each, told(each, context.casino.currency), table, case))
    return listed


def _touches_days(
    context: QueryContext, from_day: date | None, to_day: date | None
) -> Callable[[datetime, datetime], bool]:
    """A test of whether a stretch of time overlaps these gaming days."""
    since, until = context.casino.installation.calendar.between(from_day, to_day)
    return lambda first, last: (
        (since is None or since <= utc_text(last)) and (until is None or utc_text(first) < until)
    )


def _behind_since(context: QueryContext) -> datetime | None:
    position = read_analysis(context.casino.installation, lambda analysis: analysis.position)
    since = waiting_since(context.sql, position or 0)
    is_late = since and (position is None or context.casino.clock() - since > _TOLERABLE_LAG)
    return since if is_late else None
