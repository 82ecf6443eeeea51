"""Read rows: written in their events' transaction, and always able to be made again from the log.

A row is a function of one aggregate's history, or a sum of such rows, so projecting an aggregate
twice does no harm.
"""

import json
from collections.abc import Callable, Hashable, Sequence
from uuid import UUID

from sqlalchemy.schema import CreateIndex, CreateTable, DropTable

from domain.clock import utc_text
from domain.model.alert import Alert
from domain.model.base import Aggregate
from domain.model.case import Case
from domain.model.message import to_column
from domain.model.profile import Profile
from domain.model.round import Round
from domain.model.round_state import Status
from domain.model.shoe import Shoe
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.histories import beginnings, first_event
from domain.store.statements import Statement, Upsert
from domain.store.transaction import Projection
from domain.views.rows import book_rows, ledger_rows, round_rows, significant_rows
from domain.views.rows.schema import FORMER_TABLES, READ_TABLES, alerts, cases, names

_ADD_NAME = Upsert(names)
_PUT_ALERT = Upsert(alerts, only=["acknowledged_by", "closed_by", "closing_note", "staff"])
_ADD_CASE = Upsert(cases)
_RESET: list[Statement] = [
    *(DropTable(table, if_exists=True) for table in (*FORMER_TABLES, *READ_TABLES.values())),
    *map(CreateTable, READ_TABLES.values()),
    *(CreateIndex(index) for table in READ_TABLES.values() for index in table.info["indexes"]),
]


def make_read_rows(sql: Connection, progress: Callable[[int], None] = lambda _: None) -> None:
    """Afresh, from the whole log."""
    cache = AggregateCache(sql)
    reset_read_rows(sql)
    for page in beginnings(sql):
        project(sql, [cache.get(Aggregate, UUID(identity)) for _, identity in page])
        progress(page[-1][0])


def reset_read_rows(sql: Connection) -> None:
    for statement in _RESET:
        sql.execute(statement)


def project(sql: Connection, aggregates: Sequence[Aggregate]) -> None:
    round_rows.project_rounds(sql, [each for each in aggregates if isinstance(each, Round)])
    for aggregate in aggregates:
        significant_rows.project_significant(sql, aggregate)
        ledger_rows.project(sql, aggregate)
        book_rows.project(sql, aggregate)
        if isinstance(aggregate, Alert):
            _project_alert(sql, aggregate)
        elif isinstance(aggregate, Case):
            sql.execute(_ADD_CASE, _row_of(sql, aggregate))
        elif isinstance(aggregate, Table | Staff | Profile):
            sql.execute(_ADD_NAME, {"kind": aggregate.TOPIC, "name": aggregate.name})


def _fingerprint(aggregate: Aggregate) -> Hashable | None:
    """Most bets and cards change an open round that nothing is wrong with, and so no row.

    Nor does a round change the rows of a shoe that is in use.
    """
    if isinstance(aggregate, Shoe) and not (aggregate.ended_at or aggregate.turned_card_keyed):
        return (aggregate.batch,)
    if not isinstance(aggregate, Round) or aggregate.status is not Status.OPEN:
        return None
    if aggregate.flags or aggregate.holds or aggregate.is_notable:
        return None
    countdown = aggregate.betting_closes_steady, aggregate.betting_closed
    return aggregate.is_blank, aggregate.dealer, countdown if countdown[0] else None


READ_ROWS = Projection(project, _fingerprint)


def _row_of(sql: Connection, each: Alert | Case) -> dict[str, object]:
    return {
        "position": first_event(sql, each.id.hex)[0][0],
        "id": str(each.id),
        "matter": each.matter and json.dumps(each.matter.fields()),
    }


def _project_alert(sql: Connection, alert: Alert) -> None:
    row = _row_of(sql, alert) | {
        "staff": "\n".join(["", *sorted(alert.staff), ""]) if alert.staff else None,
        "kind": alert.kind,
        "table_name": alert.table,
        "round_id": alert.round_id,
        "raised_at": utc_text(alert.created_on),
        "text": to_column(alert.text),
        "acknowledged_by": alert.acknowledged_by,
        "closed_by": alert.closed_by,
        "closing_note": alert.closing_note and to_column(alert.closing_note),
    }
    sql.execute(_PUT_ALERT, row)
