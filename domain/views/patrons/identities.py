"""Who patrons are. Whoever calls this has checked that the reader may know."""

import heapq
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, func, select

from domain.errors import BadValue
from domain.language import _
from domain.model.patron import Patron, short_name
from domain.store.database import ROWS_AT_ONCE, Connection, Row
from domain.store.schema import patron_details
from domain.views.directory import not_found
from domain.views.rows.schema import ids_of, patrons, visits

MOST_FOUND = 100
_LONGEST_SEARCH = 80
_LATEST_VISITS = 500
_ACCENTS = re.compile("[\u0300-\u036f]")
_details = patron_details.c
_WHO = (
    select(patrons.c.member, _details.member_number, func.coalesce(_details.name, ""))
    .outerjoin_from(patrons, patron_details, _details.id == patrons.c.member)
    .where(patrons.c.id == bindparam("id"))
)
_VISITS = select(func.count(), func.max(visits.c.seated_at)).where(
    visits.c.patron.in_(ids_of(bindparam("member")))
)


@dataclass(frozen=True, slots=True)
class Identity:
    id: str  # of the member, if an anonymous patron was recognised
    member_number: str | None
    name: str

    @property
    def label(self) -> str:
        number = self.member_number
        return self.name or (_("No. {number}", number=number) if number else self.alias)

    @property
    def alias(self) -> str:
        return short_name(self.id)

    @property
    def is_anonymous(self) -> bool:
        return not (self.name or self.member_number)


@dataclass(frozen=True, slots=True)
class Listed:
    who: Identity
    visits: int
    last_seated_at: datetime


def identity(sql: Connection, patron_id: str) -> Identity:
    rows = sql.execute(_WHO, {"id": patron_id}) if patron_id.isprintable() else []
    if not rows:
        raise not_found(Patron, patron_id)
    return Identity(*rows[0])


def labels(sql: Connection, patron_ids: Iterable[str | None]) -> dict[str, str]:
    return {each: identity(sql, each).label for each in set(patron_ids) if each}


def find_patrons(sql: Connection, search: str) -> list[Listed]:
    """By part of a number or a name, or by an alias. With no search, those who came last."""
    search = " ".join(search.split())
    if len(search) > _LONGEST_SEARCH or not search.isprintable():
        raise BadValue(_("That search is too long, or cannot be printed."), "search")
    ids = list(dict.fromkeys(_matching(sql, search) if search else _latest(sql)))
    return [_listed(sql, each) for each in ids[:MOST_FOUND]]


def _matching(sql: Connection, search: str) -> list[str]:
    """Matched here, since neither engine knows the case of letters beyond ASCII."""
    part = _folded(search)
    found = (
        (number != search.upper(), name, patron_id)
        for patron_id, number, name in _all_details(sql)
        if part in _folded(name) or part in _folded(number or "")
    )
    ids = [match[-1] for match in heapq.nsmallest(MOST_FOUND, found)]
    if alias := re.fullmatch("(?:patron )?([0-9a-f]{6}[0-9a-f-]*)", search.lower()):
        by_id = select(patrons.c.member).where(patrons.c.id.like(f"{alias[1]}%"))
        ids += [each for (each,) in sql.execute(by_id.limit(MOST_FOUND))]
    return ids


def _all_details(sql: Connection) -> Iterator[Row]:
    query = select(patron_details).where(_details.id > bindparam("after")).order_by(_details.id)
    query, after = query.limit(ROWS_AT_ONCE), ""
    while page := sql.execute(query, {"after": after}):
        yield from page
        after = page[-1][0]


def _folded(text: str) -> str:
    """Without case, width or accents, which a keyboard may not offer."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare)


def _latest(sql: Connection) -> list[str]:
    seated = select(patrons.c.member).join_from(visits, patrons, patrons.c.id == visits.c.patron)
    newest = seated.order_by(visits.c.seated_at.desc(), visits.c.id).limit(_LATEST_VISITS)
    return [each for (each,) in sql.execute(newest)]


def _listed(sql: Connection, member: str) -> Listed:
    ((count, last),) = sql.execute(_VISITS, {"member": member})
    return Listed(identity(sql, member), count, datetime.fromisoformat(last))
