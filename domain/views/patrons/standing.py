"""Members' statuses, and what staff have written about patrons."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from sqlalchemy import bindparam, select

from domain.model.patron import MemberStatus
from domain.store.database import Connection
from domain.store.patron_remarks import Remark, RemarkKind, latest_text, remarks_on
from domain.views.rows.schema import ids_of, patrons

_IDS = ids_of(bindparam("member"))
_MARKED = select(*patrons.c["id", "status", "until"]).where(patrons.c.status.is_not(None))
_MARK = _MARKED.where(patrons.c.id == bindparam("id"))


class Term(NamedTuple):
    """A status as it was given."""

    status: MemberStatus = MemberStatus.ACTIVE
    until: date | None = None

    def on(self, day: date) -> "Term":
        return Term() if self.until and day > self.until else self


@dataclass(frozen=True, slots=True)
class Standing:
    status: MemberStatus  # today's
    until: date | None
    reason: str
    lapsed: Term | None  # a status whose last day has passed
    description: str
    notes: list[Remark]  # the latest first


def terms(sql: Connection, member: str | None = None) -> dict[str, Term]:
    """Of one member or of all, by id. Those who are simply active are left out."""
    rows = sql.execute(_MARK, {"id": member}) if member else sql.execute(_MARKED)
    return {
        each: Term(MemberStatus(status), until and date.fromisoformat(until))
        for each, status, until in rows
    }


def own_ids(sql: Connection, member: str) -> list[str]:
    """With those that they had while anonymous."""
    return [each for (each,) in sql.execute(_IDS, {"member": member})]


def standing(sql: Connection, member: str, today: date) -> Standing:
    given, remarks = terms(sql, member).get(member, Term()), remarks_on(sql, own_ids(sql, member))
    now = given.on(today)
    return Standing(
        now.status,
        now.until,
        "" if now == Term() else latest_text(remarks, RemarkKind.REASON),
        None if now == given else given,
        latest_text(remarks, RemarkKind.DESCRIPTION),
        [remark for remark in remarks if remark.kind is RemarkKind.NOTE],
    )
