"""Who patrons are. Whoever calls this has checked that the reader may know."""

import heapq
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from domain.errors import BadValue, NotFound
from domain.model.patron import short_name
from domain.store.database import ROWS_AT_ONCE, Connection, Row

MOST_FOUND = 100
_LONGEST_SEARCH = 80
_LATEST_VISITS = 500
_ACCENTS = re.compile("[\u0300-\u036f]")
_WHO = (
    "SELECT member, member_number, COALESCE(name, '') FROM patrons"
    " LEFT JOIN patron_details ON patron_details.id = member"
)
# A patron's own id, and those that they had while anonymous.
IDS_OF_MEMBER = "(SELECT id FROM patrons WHERE member = ?)"


@dataclass(frozen=True, slots=True)
class Identity:
    id: str  # of the member, if an anonymous patron was recognised
    member_number: str | None
    name: str

    @property
    def label(self) -> str:
        return self.name or (f"No. {self.member_number}" if self.member_number else self.alias)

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
    rows = (
        sql.execute(f"{_WHO} WHERE patrons.id = ?", (patron_id,)) if patron_id.isprintable() else []
    )
    if not rows:
        raise NotFound(f"There is no patron {patron_id[:40]!r}.")
    return Identity(*rows[0])


def labels(sql: Connection, patron_ids: Iterable[str | None]) -> dict[str, str]:
    return {each: identity(sql, each).label for each in set(patron_ids) if each}


def find_patrons(sql: Connection, search: str) -> list[Listed]:
    """By part of a number or a name, or by an alias. With no search, those who came last."""
    search = " ".join(search.split())
    if len(search) > _LONGEST_SEARCH or not search.isprintable():
        raise BadValue("That search is too long, or cannot be printed.", "search")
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
    ids = [patron_id for *_, patron_id in heapq.nsmallest(MOST_FOUND, found)]
    if alias := re.fullmatch("(?:patron )?([0-9a-f]{6}[0-9a-f-]*)", search.lower()):
        by_id = "SELECT member FROM patrons WHERE id LIKE ? LIMIT ?"
        ids += [each for (each,) in sql.execute(by_id, (f"{alias[1]}%", MOST_FOUND))]
    return ids


def _all_details(sql: Connection) -> Iterator[Row]:
    after = ""
    while page := sql.execute(
        "SELECT id, member_number, name FROM patron_details WHERE id > ? ORDER BY id LIMIT ?",
        (after, ROWS_AT_ONCE),
    ):
        yield from page
        after = page[-1][0]


def _folded(text: str) -> str:
    """Without case, width or accents, which a keyboard may not offer."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare)


def _latest(sql: Connection) -> list[str]:
    rows = sql.execute(
        "SELECT member FROM visits JOIN patrons ON patrons.id = patron"
        " ORDER BY seated_at DESC, visits.id LIMIT ?",
        (_LATEST_VISITS,),
    )
    return [each for (each,) in rows]


def _listed(sql: Connection, member: str) -> Listed:
    ((visits, last),) = sql.execute(
        f"SELECT COUNT(*), MAX(seated_at) FROM visits WHERE patron IN {IDS_OF_MEMBER}", (member,)
    )
    return Listed(identity(sql, member), visits, datetime.fromisoformat(last))
