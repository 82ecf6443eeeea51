"""One alert for each finding, when somebody can still act on it."""

from collections import defaultdict
from datetime import datetime, timedelta

from sqlalchemy import select, update

from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.model.alert import Alert
from domain.model.case import Case
from domain.model.matter import Matter
from domain.model.wordings import Alarm
from domain.store.analysis import found, reading_analysis, writing_analysis
from domain.views.protection.matters import ids_by_matter, matter_in, members_in, seated_members
from domain.views.rows import schema

# An older finding, as from an upgraded store's history, waits until its patron sits down again.
FRESH_FOR = timedelta(hours=12)
_WAITING = select(*found.c["matter", "staff", "table_name", "at"]).filter_by(is_announced=0)


def announce(casino: Casino) -> None:
    with reading_analysis(casino.installation) as analysis:
        waiting = analysis.rows.execute(_WAITING) if analysis else []
    if not waiting:
        return
    with casino.store.read() as cache:
        seated = seated_members(cache)
    staff: dict[Matter, set[str]] = defaultdict(set)
    due: dict[Matter, str] = {}  # each with the table to go to
    for column, name, table, at in waiting:
        matter = matter_in(column)
        staff[matter].update([name] if name else [])
        present = [seated[subject] for subject in matter.subjects if subject in seated]
        if present or casino.clock() - datetime.fromisoformat(at) < FRESH_FOR:
            due[matter] = present[0] if present else table
    for matter, table in due.items():
        with casino.unchecked() as context:
            _raise_once(context, matter, staff[matter], table)
        with writing_analysis(casino.installation) as rows:
            done = found.c.id == matter.id, found.c.staff.in_(["", *staff[matter]])
            rows.execute(update(found).where(*done).values(is_announced=1))


def _raise_once(context: CommandContext, matter: Matter, staff: set[str], table: str) -> None:
    """The log decides, since another host or an earlier analysis may have announced it."""
    tx, moment = context.tx, context.moment
    matter = matter.renamed(members_in(tx.sql))
    alerts = [tx.get(Alert, each) for each in ids_by_matter(tx.sql, schema.alerts).get(matter, [])]
    cases = [tx.get(Case, each) for each in ids_by_matter(tx.sql, schema.cases).get(matter, [])]
    for alert in alerts:
        alert.name_staff(staff, moment)
    for case in cases:
        case.name_staff(staff, moment)
    if not alerts:
        text = Alarm.FINDING(subjects=list(matter.subjects), finding=matter.kind.value)
        tx.add(Alert.of_finding(context.casino.new_id(), matter, staff, text, table, moment))
