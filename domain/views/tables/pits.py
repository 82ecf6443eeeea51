"""The pits. A pit exists for as long as a table's settings name it."""

from domain.errors import BadValue
from domain.language import _
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.views.directory import everyone, natural_order


def tables_by_pit(cache: AggregateCache) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for table in everyone(cache, Table):
        if table.settings.pit:
            found.setdefault(table.settings.pit, []).append(table.name)
    return {pit: found[pit] for pit in sorted(found, key=natural_order)}


def tables_in(cache: AggregateCache, pit: str) -> tuple[str, list[str]]:
    """With the pit's name as it is stored."""
    for name, tables in tables_by_pit(cache).items():
        if name.casefold() == pit.casefold():
            return name, tables
    raise BadValue(_("There is no pit named {name}.", name=repr(pit[:40])), "pit")
