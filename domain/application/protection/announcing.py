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


class _Thread(NamedTuple):
    """A row of `_WAITING`. A matter of rulings has one for each person and each crew."""

    key: str
    staff: str  # a JSON list
    table: str
    began: str
    at: str


class _Waiting(NamedTuple):
    matter: Matter
    threads: Sequence[str]
    staff: set[str]
    began: datetime  # when its latest run began
    table: str | None  # where to send somebody, or None if it is too old for an alert


def announce(casino: Casino) -> None:
    for waiting in _to_announce(casino):
        with casino.unchecked() as context:
            _announce(context, waiting)
        if waiting.table:
            with writing_analysis(casino.installation) as rows:
                done = update(found).where(found.c.thread.in_(waiting.threads))
                rows.execute(done.values(is_announced=1))


def name_staff_in(context: CommandContext, matter: Matter, staff: set[str]) -> None:
    """Hide the matter's alerts and cases from these staff, from now on."""
    for each in _alerts_and_cases(context.tx, matter.renamed(members_in(context.tx.sql))):
        each.name_staff(staff, context.moment)


def _to_announce(casino: Casino) -> list[_Waiting]:
    rows = read_analysis(casino.installation, lambda analysis: analysis.rows.execute(_WAITING))
    if not rows:
        return []
    threads = defaultdict[Matter, list[_Thread]](list)
    for matter, *thread in rows:
        threads[matter_in(matter)].append(_Thread(*thread))
    with casino.store.read() as cache:
        seated, now = seated_members(cache), casino.clock()
        waiting = (_waiting(matter, own, seated, now) for matter, own in threads.items())
        # However old a finding is, what has been logged must be hidden from whoever it now names.
        return [each for each in waiting if each.table or _names_more_staff(cache, each)]


def _waiting(
    matter: Matter, threads: list[_Thread], seated: dict[str, str], now: datetime
) -> _Waiting:
    table = next(filter(None, map(seated.get, matter.subjects)), None)
    if not table and now - datetime.fromisoformat(max(each.at for each in threads)) < FRESH_FOR:
        table = threads[0].table
    staff = {name for each in threads for name in json.loads(each.staff)}
    began = datetime.fromisoformat(max(each.began for each in threads))
    return _Waiting(matter, [each.key for each in threads], staff, began, table)


def _names_more_staff(cache: AggregateCache, waiting: _Waiting) -> bool:
    logged = _alerts_and_cases(cache, waiting.matter) if waiting.staff else []
    return any(waiting.staff - each.staff for each in logged)


def _announce(context: CommandContext, waiting: _Waiting) -> None:
    """The log decides, since another host or an earlier analysis may have announced it."""
    matter = waiting.matter.renamed(members_in(context.tx.sql))
    name_staff_in(context, matter, waiting.staff)
    logged = _alerts_and_cases(context.tx, matter)
    alerts = (each for each in logged if isinstance(each, Alert))
    # An alert that was closed before this run began was about something else.
    if waiting.table and all(each.closed_at and each.closed_at < waiting.began for each in alerts):
        staff = waiting.staff.union(*(each.staff for each in logged))
        text = Alarm.FINDING(subjects=list(matter.subjects), finding=matter.kind.value)
        identity = context.casino.new_id()
        context.tx.add(
            Alert.of_finding(identity, matter, staff, text, waiting.table, context.moment)
        )


def _alerts_and_cases(cache: AggregateCache, matter: Matter) -> list[Alert | Case]:
    alerts = ids_by_matter(cache.sql, schema.alerts).get(matter, [])
    cases = ids_by_matter(cache.sql, schema.cases).get(matter, [])
    return [
        *(cache.get(Alert, each) for each in alerts),
        *(cache.get(Case, each) for each in cases),
    ]
