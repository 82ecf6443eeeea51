"""A case as people see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from domain.game.money import Currency
from domain.language import _, joined
from domain.model.case import Case, CaseStatus
from domain.model.matter import Clearance, FindingKind
from domain.model.round import Round
from domain.store.aggregate_cache import AggregateCache
from domain.store.recorder import events_of
from domain.views.directory import get_by_id, not_found
from domain.views.log.entries import LogEntry, log_entry
from domain.views.protection.findings import Subject, subjects_of
from domain.views.protection.matters import members_in


@dataclass(frozen=True, slots=True)
class CaseLine:
    id: str
    finding_id: str
    kind: FindingKind
    subjects: Sequence[Subject]
    staff: Sequence[str]
    status: CaseStatus
    decided_at: datetime | None
    opened_at: datetime
    opened_by: str | None
    rounds: Sequence[str]

    @property
    def title(self) -> str:
        who = joined((subject.label for subject in self.subjects), _(" and "))
        return _("{who}: {pattern}", who=who, pattern=self.kind.label)


def case_for(cache: AggregateCache, case_id: str, reader: Clearance) -> Case:
    case = get_by_id(cache, Case, case_id)
    if not case.is_open_to(reader):
        raise not_found(Case, case_id)
    return case


def case_line(cache: AggregateCache, case: Case) -> CaseLine:
    matter = case.matter.renamed(members_in(cache.sql))
    return CaseLine(
        id=str(case.id),
        finding_id=matter.id,
        kind=matter.kind,
        subjects=subjects_of(cache.sql, matter),
        staff=sorted(case.staff),
        status=case.status,
        decided_at=case.decided_at,
        opened_at=case.created_on,
        opened_by=case.opened_by,
        rounds=list(case.rounds),
    )


def case_history(
    cache: AggregateCache, currency: Currency, case: Case, reader: Clearance
) -> list[LogEntry]:
    return [log_entry(cache, currency, each, reader) for each in events_of(cache.sql, case.id)]


def case_rounds(cache: AggregateCache, case: Case) -> list[Round]:
    """In order of time."""
    return sorted((cache.get(Round, UUID(each)) for each in case.rounds), key=lambda r: r.began)
