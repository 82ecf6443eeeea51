"""Finding tables, staff, profiles and rounds by what people call them."""

import re
from typing import TypeVar
from uuid import UUID

from domain.errors import NotFound
from domain.model.base import Aggregate
from domain.model.profile import Profile
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection

Named = TypeVar("Named", Table, Staff, Profile)
A = TypeVar("A", bound=Aggregate)
_NOUNS = {"Table": "table", "Staff": "user", "Profile": "rules profile"}


def names(sql: Connection, kind: type[Named]) -> list[str]:
    """In the order that people expect: T2 before T10."""
    rows = sql.execute("SELECT name FROM names WHERE kind = ?", (kind.TOPIC,))
    return sorted((name for (name,) in rows), key=_natural)


def everyone(cache: AggregateCache, kind: type[Named]) -> list[Named]:
    return [cache.get(kind, kind.id_of(name)) for name in names(cache.sql, kind)]


def get_by_name(cache: AggregateCache, kind: type[Named], name: str) -> Named:
    found = cache.find(kind, kind.id_of(name)) if name.isprintable() else None
    if found is None:
        raise NotFound(f"There is no {_NOUNS[kind.TOPIC]} named {name[:40]!r}.")
    return found


def get_by_id(cache: AggregateCache, kind: type[A], identity: str) -> A:
    try:
        found = cache.find(kind, UUID(identity))
    except ValueError:
        found = None
    if found is None:
        raise NotFound(f"There is no {kind.__name__.lower()} {identity[:40]!r}.")
    return found


def _natural(name: str) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(40), name.casefold())
