"""Who patrons are. Whoever calls this has checked that the reader may know."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from itertools import chain, islice
from operator import ge, lt

from sqlalchemy import bindparam, func, select

from domain.errors import BadValue
from domain.language import _
from domain.model.patron import MemberStatus, Patron, short_name
from domain.store.database import Connection
from domain.store.patron_details import all_details, details_of
from domain.store.patron_remarks import descriptions
from domain.store.schema import patron_details
from domain.store.statements import given
from domain.views.directory import not_found
from domain.views.patrons.standing import Term, terms
from domain.views.rows.schema import ids_of, patrons, visits

MOST_FOUND = 100
_LONGEST_SEARCH = 80
_LATEST_VISITS = 500
_ACCENTS = re.compile("[\u0300-\u036f]")
_ACTIVE = Term()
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
    last_seated_at: datetime | None
    status: MemberStatus
    until: date | None
    description: str


def identity(sql: Connection, patron_id: str) -> Identity:
    if patron_id.isprintable():
        if rows := sql.execute(_WHO, {"id": patron_id}):
            return Identity(*rows[0])
        if listed := details_of(sql, patron_id):  # imported, and not yet in the log
            return Identity(listed.id, listed.member_number, listed.name)
    raise not_found(Patron, patron_id)


def labels(sql: Connection, patron_ids: Iterable[str | None]) -> dict[str, str]:
    return {each: identity(sql, each).label for each in set(patron_ids) if each}


def find_patrons(
    sql: Connection,
    search: str,
    status: MemberStatus | None = None,
    today: date = date.min,
    sat_down: tuple[str | None, str | None] = (None, None),  # from `Calendar.between`
    most: int = MOST_FOUND,
) -> list[Listed]:
    """By part of a number, a name or a description, or by an alias.

    With no search, those who came last, and then members who have not come yet.
    """
    search = _clean_search(search)
    standings, described = terms(sql), descriptions(sql)

    def term(member: str) -> Term:
        return standings[member].on(today) if member in standings else _ACTIVE

    came = _came(sql, *sat_down) if any(sat_down) else None
    if search:
        found = _matching(sql, search, described)
    elif came is not None:
        found = iter(came)
    elif status in (None, MemberStatus.ACTIVE):
        found = chain(_latest(sql), _first_members(sql))
    else:
        found = chain(_latest(sql), sorted(standings))
    ids: dict[str, None] = {}
    for each in found:
        if len(ids) == most:
            break
        if status in (None, term(each).status) and (came is None or each in came):
            ids[each] = None
    return [_listed(sql, each, term(each), described.get(each, "")) for each in ids]


def find_members(sql: Connection, search: str) -> list[Identity]:
    """Like `find_patrons`, but only patrons who have a number, and never by their description."""
    search = _clean_search(search)
    ids = _matching(sql, search, {}) if search else chain(_latest(sql), _first_members(sql))
    found = (identity(sql, each) for each in dict.fromkeys(ids))
    return list(islice((who for who in found if who.member_number), MOST_FOUND))


def _clean_search(search: str) -> str:
    search = " ".join(search.split())
    if len(search) > _LONGEST_SEARCH or not search.isprintable():
        raise BadValue(_("That search is too long, or cannot be printed."), "search")
    return search


def _matching(sql: Connection, search: str, described: Mapping[str, str]) -> Iterator[str]:
    """Matched here, since neither engine knows the case of letters beyond ASCII."""
    part = _folded(search)
    found = (
        (number != search.upper(), name, patron_id)
        for patron_id, number, name in all_details(sql)
        if part in _folded(name) or part in _folded(number or "")
    )
    yield from (match[-1] for match in sorted(found))
    if alias := re.fullmatch("(?:patron )?([0-9a-f]{6}[0-9a-f-]*)", search.lower()):
        by_id = select(patrons.c.member).where(patrons.c.id.like(f"{alias[1]}%"))
        yield from (each for (each,) in sql.execute(by_id.limit(MOST_FOUND)))
        listed = select(_details.id).where(_details.id.like(f"{alias[1]}%"))
        yield from (each for (each,) in sql.execute(listed.limit(MOST_FOUND)))
    yield from (identity(sql, each).id for each, text in described.items() if part in _folded(text))


def _first_members(sql: Connection) -> Iterator[str]:
    numbered = select(_details.id).where(_details.member_number.is_not(None))
    for (each,) in sql.execute(numbered.order_by(_details.member_number).limit(_LATEST_VISITS)):
        yield each


def _folded(text: str) -> str:
    """Without case, width or accents, which a keyboard may not offer."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare)


def _latest(sql: Connection) -> list[str]:
    seated = select(patrons.c.member).join_from(visits, patrons, patrons.c.id == visits.c.patron)
    newest = seated.order_by(visits.c.seated_at.desc(), visits.c.id).limit(_LATEST_VISITS)
    return [each for (each,) in sql.execute(newest)]


def _came(sql: Connection, since: str | None, until: str | None) -> dict[str, None]:
    """Those who sat down between these times, the latest first."""
    at = visits.c.seated_at
    seated = select(patrons.c.member).join_from(visits, patrons, patrons.c.id == visits.c.patron)
    seated = seated.where(*given((at, ge, since), (at, lt, until))).group_by(patrons.c.member)
    newest = seated.order_by(func.max(at).desc(), patrons.c.member)
    return dict.fromkeys(each for (each,) in sql.execute(newest))


def _listed(sql: Connection, member: str, term: Term, description: str) -> Listed:
    ((count, last),) = sql.execute(_VISITS, {"member": member})
    seated_at = datetime.fromisoformat(last) if last else None
    return Listed(identity(sql, member), count, seated_at, *term, description)
