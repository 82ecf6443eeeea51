"""Matters as they stand today. One that was logged may name a patron who is since recognised."""

import json
from collections.abc import Callable
from functools import cache
from uuid import UUID

import sqlalchemy as sa

from domain.model.matter import Matter
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.statements import first_value
from domain.views.directory import everyone
from domain.views.rows.schema import patrons

_MEMBER = sa.select(patrons.c.member).filter_by(id=sa.bindparam("id"))


def members_in(sql: Connection) -> Callable[[str], str]:
    """A look-up of the member whom a subject proved to be. Any other subject stays as it is."""

    @cache
    def member_of(subject: str) -> str:
        return first_value(sql, _MEMBER, {"id": subject}) or subject

    return member_of


def seated_members(cache: AggregateCache) -> dict[str, str]:
    """Everybody who is at a table now, with its name."""
    member_of = members_in(cache.sql)
    return {
        member_of(sitting.patron): table.name
        for table in everyone(cache, Table)
        for sitting in table.seated.values()
    }


def matter_in(column: str) -> Matter:
    try:
        return Matter.from_fields(json.loads(column))
    except (KeyError, TypeError) as error:
        raise ValueError("This is not a finding's matter.") from error


def ids_by_matter(sql: Connection, table: sa.Table) -> dict[Matter, list[UUID]]:
    """The ids of alerts or of cases, oldest first. Joining patrons can give a matter several."""
    member_of, found = members_in(sql), dict[Matter, list[UUID]]()
    query = sa.select(table.c.position, table.c.id, table.c.matter).where(
        table.c.matter.is_not(None)
    )
    for _position, identity, matter in sorted(sql.execute(query)):
        found.setdefault(matter_in(matter).renamed(member_of), []).append(UUID(identity))
    return found
