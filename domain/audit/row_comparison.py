"""Comparing stored read rows with fresh ones, knowing of a table only what its schema says."""

from domain.errors import DamagedLog, StoreUnavailable
from domain.store.chain import Fault
from domain.store.database import Connection, Row

_PAGE = 500
_MOST_PER_TABLE = 10
_REMEDY = "`sabot rebuild` makes the read rows again."


def copy_read_rows(store: Connection, scratch: Connection, table: str) -> Fault | None:
    """Into `stored_<table>`, which has no constraint that a tampered row could break."""
    columns, key = _shape(scratch, table)
    listed, ordered = ", ".join(columns), ", ".join(key)
    scratch.execute(f'CREATE TABLE "stored_{table}" ({listed})')
    insert = f'INSERT INTO "stored_{table}" VALUES ({_marks(columns)})'
    condition, copied = "TRUE", 0
    after: Row = ()
    try:
        while page := store.execute(
            f'SELECT {listed} FROM "{table}" WHERE {condition} ORDER BY {ordered} LIMIT ?',
            (*after, _PAGE),
        ):
            scratch.execute_many(insert, page)
            copied += len(page)
            condition = f"({ordered}) > ({_marks(key)})"
            after = tuple(page[-1][columns.index(column)] for column in key)
        complete = store.execute(f'SELECT COUNT(*) FROM "{table}"') == [(copied,)]
    except (DamagedLog, StoreUnavailable):
        store.execute("SELECT 1 FROM facts")  # raises if the whole database is away
        scratch.execute(f'DELETE FROM "stored_{table}"')  # or if the fault is the scratch disk's
        complete = False
    return None if complete else Fault(None, f"The read table {table} cannot be read. {_REMEDY}")


def differences(scratch: Connection, table: str) -> list[Fault]:
    columns, key = _shape(scratch, table)
    fresh, stored = (f'SELECT * FROM "{name}"' for name in (table, f"stored_{table}"))

    def by_key(query: str) -> dict[Row, Row]:
        rows = scratch.execute(f"{query} ORDER BY {', '.join(key)} LIMIT ?", (_MOST_PER_TABLE,))
        return {tuple(row[columns.index(column)] for column in key): row for row in rows}

    due, found = by_key(f"{fresh} EXCEPT {stored}"), by_key(f"{stored} EXCEPT {fresh}")
    faults = []
    for identity, row in list((due | found).items()):
        if identity in due and identity in found:
            changed = (c for c, a, b in zip(columns, due[identity], row, strict=True) if a != b)
            what = f"differs from the log in {', '.join(changed)}"
        elif identity in due and len(found) < _MOST_PER_TABLE:
            what = "is missing"
        elif identity in found and len(due) < _MOST_PER_TABLE:
            what = "has no basis in the log"
        else:  # its counterpart may lie beyond the limit
            what = "does not agree with the log"
        # By convention a row's position is that of its aggregate's first event.
        position = dict(zip(columns, row, strict=True)).get('"position"')
        name = ", ".join(f"{value!r:.60}" for value in identity)
        problem = f"The read row ({name}) of {table} {what}. {_REMEDY}"
        faults.append(Fault(position if type(position) is int else None, problem))
    return faults


def _shape(scratch: Connection, table: str) -> tuple[list[str], list[str]]:
    """The quoted columns, and those of the primary key: all of them if there is none."""
    info = scratch.execute("SELECT pk, name FROM pragma_table_info(?) ORDER BY cid", (table,))
    columns = [f'"{name}"' for _, name in info]
    return columns, [f'"{name}"' for place, name in sorted(info) if place] or columns


def _marks(columns: list[str]) -> str:
    return ", ".join("?" * len(columns))
