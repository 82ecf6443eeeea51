"""Entering the boxes that a counting machine has counted."""

from typing import IO

from domain.application.access import Actor, Permission
from domain.application.books.count_room import BoxContents, count_boxes
from domain.application.casino import Casino
from domain.application.imports import Imported
from domain.application.use_cases import needs
from domain.errors import BadValue, NotFound
from domain.files.box_counts import MachineCount, box_counts
from domain.files.lists import BadRows, Place, read_list
from domain.language import _
from domain.model.box import Box
from domain.model.table import Table
from domain.model.tray import chips_of, value_of
from domain.store.aggregate_cache import AggregateCache
from domain.views.books.boxes import BoxFilter, box_numbered, boxes
from domain.views.directory import get_by_name


@needs(Permission.COUNT)
def import_box_counts(
    casino: Casino,
    actor: Actor,
    file: IO[bytes],
    encoding: str | None,
    dry_run: bool,
    witness: Actor,
) -> Imported:
    """All or none. A box that has this very count already is left as it is."""
    casino.permit(actor, Permission.COUNT)
    listing = read_list(file, encoding, box_counts(casino.currency))
    new, faults = list[BoxContents](), []
    places: dict[tuple[str, int], Place] = {}
    with casino.query(actor, Permission.COUNT) as sql:
        cache = AggregateCache(sql)
        for place, row in listing.rows.values():
            try:
                box = _box_of(cache, row)
                if (first := places.setdefault((box.table, box.number), place)) != place:
                    raise BadValue(_("{place} is the same box.", place=first.label))
                if contents := _new_contents(box, row):
                    new.append(contents)
            except (BadValue, NotFound) as error:
                faults.append(place.fault(error.message))
    if faults:
        raise BadRows(faults)
    added = count_boxes(casino, actor, new, witness) if new and not dry_run else len(new)
    total = casino.currency.shown(sum(value_of(row.notes) for _at, row in listing.rows.values()))
    notes = [_("Its boxes hold {total} in all.", total=total), *listing.notes]
    return Imported(dry_run, added, 0, len(listing.rows) - added, notes)


def _box_of(cache: AggregateCache, row: MachineCount) -> Box:
    """Counted boxes match too, so that a file means the same whenever it is imported."""
    table = get_by_name(cache, Table, row.table).name
    labels = [
        each.label
        for each in boxes(cache.sql, BoxFilter(table, None, row.day, row.day))
        if row.shift.casefold() in ("", each.label.shift.casefold())
        and row.box in (None, each.label.number)
    ]
    if not labels:
        raise BadValue(
            _("No such box of {table} has been pulled for {day}.", table=table, day=row.day)
        )
    if len(labels) > 1:
        numbers = ", ".join(str(label.number) for label in labels)
        text = _(
            "It could be any of the boxes {numbers} of {table}. Give its shift or its box.",
            numbers=numbers,
            table=table,
        )
        raise BadValue(text)
    return box_numbered(cache, table, labels[0].number)


def _new_contents(box: Box, row: MachineCount) -> BoxContents | None:
    if not box.counts:
        return BoxContents(box.table, box.number, row.notes)
    if chips_of(box.counts[-1].notes) != row.notes:
        text = _(
            "Box {box} of {table} has another count. Key a recount, with its reason.",
            box=box.number,
            table=box.table,
        )
        raise BadValue(text)
    return None
