"""One alert for each finding, when somebody can still act on it."""

import json
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import select, update

from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.model.alert import Alert
from domain.model.case import Case
from domain.model.matter import Matter
from domain.model.wordings import Alarm
from domain.store.aggregate_cache import AggregateCache
from domain.store.analysis import found, read_analysis, writing_analysis
from domain.views.protection.matters import ids_by_matter, matter_in, members_in, seated_members
from domain.views.rows import schema

# An older finding, as from an upgraded store's history, waits until its patron sits down again.
FRESH_FOR = timedelta(hours=12)
_WAITING = select(*found.c["matter", "thread", "staff", "table_name", "began", "at"]).filter_by(
    is_announced=0
)


class _Waiting(NamedTuple):
    matter: Matter
    threads: Sequence[str]
    staff: set[str]
    began: datetime  # its latest run
    table: str | None  # to send somebody to. None if it is too old for an alert.


def announce(casino: Casino) -> None:
    for waiting in _to_announce(casino):
        with casino.unchecked() as context:
            _announce(context, waiting)
        if waiting.table:
            with writing_analysis(casino.installation) as rows:
                done = update(found).where(found.c.thread.in_(waiting.threads))
                rows.execute(done.values(is_announced=1))


def name_staff_in(context: CommandContext, matter: Matter, staff: set[str]) -> None:
    """Its alerts and cases are hidden from them from now on."""
    alerts, cases = _logged(context.tx, matter.renamed(members_in(context.tx.sql)))
    for alert in alerts:
        alert.name_staff(staff, context.moment)
    for case in cases:
        case.name_staff(staff, context.moment)


def _to_announce(casino: Casino) -> list[_Waiting]:
    threads = defaultdict(list)
    for matter, *thread in (
        read_analysis(casino.installation, lambda a: a.rows.execute(_WAITING)) or ()
    ):
        threads[matter_in(matter)].append(thread)
    if not threads:
        return []
    due = []
    with casino.store.read() as cache:
        seated = seated_members(cache)
        for matter, own in threads.items():
            keys, names, tables, beginnings, ends = zip(*own, strict=True)
            is_fresh = casino.clock() - datetime.fromisoformat(max(ends)) < FRESH_FOR
            table = next(
                filter(None, map(seated.get, matter.subjects)), tables[0] if is_fresh else None
            )
            staff = {name for each in names for name in json.loads(each)}
            # However old it is, what has been logged must be hidden from whoever it now names.
            if table or (
                staff
                and any(staff - each.staff for ones in _logged(cache, matter) for each in ones)
            ):
                due.append(
                    _Waiting(matter, keys, staff, datetime.fromisoformat(max(beginnings)), table)
                )
    return due


def _announce(context: CommandContext, waiting: _Waiting) -> None:
    """The log decides, since another host or an earlier analysis may have announced it."""
    matter = waiting.matter.renamed(members_in(context.tx.sql))
    name_staff_in(context, matter, waiting.staff)
    alerts, cases = _logged(context.tx, matter)
    # One that was closed before this run began was about something else.
    if waiting.table and all(each.closed_at and each.closed_at < waiting.began for each in alerts):
        staff = waiting.staff.union(*(each.staff for ones in (alerts, cases) for each in ones))
        text = Alarm.FINDING(subjects=list(matter.subjects), finding=matter.kind.value)
        identity = context.casino.new_id()
        context.tx.add(
            Alert.of_finding(identity, matter, staff, text, waiting.table, context.moment)
        )


def _logged(cache: AggregateCache, matter: Matter) -> tuple[list[Alert], list[Case]]:
    return (
        [
            cache.get(Alert, each)
            for each in ids_by_matter(cache.sql, schema.alerts).get(matter, [])
        ],
        [cache.get(Case, each) for each in ids_by_matter(cache.sql, schema.cases).get(matter, [])],
    )
