"""Finding tables, staff, profiles and rounds by what people call them."""

import re
from functools import lru_cache
from typing import TypeVar
from uuid import UUID

from sqlalchemy import bindparam, select

from domain.errors import NotFound
from domain.game.bets import KINDS
from domain.language import _
from domain.model.base import Aggregate
from domain.model.profile import Profile
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.views.rows import schema

Named = TypeVar("Named", Table, Staff, Profile)
A = TypeVar("A", bound=Aggregate)
_SIDE_BETS = select(schema.side_bets)
_NAMES = select(schema.names.c.name).filter_by(kind=bindparam("kind"))


def names(sql: Connection, kind: type[Named]) -> list[str]:
    """In the order that people expect: T2 before T10."""
    rows = sql.execute(_NAMES, {"kind": kind.TOPIC})
    return sorted((name for (name,) in rows), key=_order_of_name)


def bet_labels(sql: Connection) -> dict[str, str]:
    """Every kind of bet that a round has offered, or could. One that was renamed has each label."""
    own: dict[str, list[str]] = {}
    for kind, label in sorted(sql.execute(_SIDE_BETS)):
        own.setdefault(kind, []).append(label)
    built_in = {name: kind.label for name, kind in KINDS.items()}
    return built_in | {kind: " / ".join(labels) for kind, labels in own.items()}


def everyone(cache: AggregateCache, kind: type[Named]) -> list[Named]:
    return [cache.get(kind, kind.id_of(name)) for name in names(cache.sql, kind)]


def get_by_name(cache: AggregateCache, kind: type[Named], name: str) -> Named:
    found = cache.find(kind, kind.id_of(name)) if name.isprintable() else None
    if found is None:
        raise not_found(kind, name)
    return found


def get_by_id(cache: AggregateCache, kind: type[A], identity: str) -> A:
    try:
        found = cache.find(kind, UUID(identity))
    except ValueError:
        found = None
    if found is None:
        raise not_found(kind, identity)
    return found


def not_found(kind: type[Aggregate], asked_for: str) -> NotFound:
    name = repr(asked_for[:40])
    texts = {
        "Table": _("There is no table named {name}.", name=name),
        "Staff": _("There is no user named {name}.", name=name),
        "Profile": _("There is no rules profile named {name}.", name=name),
        "Round": _("There is no round {name}.", name=name),
        "Alert": _("There is no alert {name}.", name=name),
        "Case": _("There is no case {name}.", name=name),
        "Patron": _("There is no patron {name}.", name=name),
        "Visit": _("There is no visit {name}.", name=name),
        "BuyIn": _("There is no buy-in {name}.", name=name),
    }
    return NotFound(
        texts.get(kind.__name__) or _("There is nothing with the id {name}.", name=name)
    )


def natural_order(name: str) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(40), name.casefold())


_order_of_name = lru_cache(4096)(natural_order)  # a floor sorts its tables twice a second
