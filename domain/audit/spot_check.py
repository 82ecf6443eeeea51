"""Checking one round's or one shoe's own events, quickly enough to do it whenever it is shown."""

from uuid import UUID

from domain.audit.retrial import retry
from domain.audit.whereabouts import located
from domain.errors import NotFound
from domain.store.chain import GENESIS, Fault, Head, verify_chain
from domain.store.database import Connection


def round_id_in(text: str) -> UUID:
    """A round is checked before it is loaded, since a forged one may not load at all."""
    try:
        return UUID(text)
    except ValueError:
        raise NotFound(f"There is no round {text[:40]!r}.") from None


def broken_link(sql: Connection, identity: UUID) -> Fault | None:
    """Each event must fit between its neighbours in the chain, and none may be missing."""
    rows = sql.execute(
        "SELECT own.rowid, own.originator_version, earlier.hash FROM stored_events own"
        " LEFT JOIN stored_events earlier ON earlier.rowid = own.rowid - 1"
        " WHERE own.originator_id = ? ORDER BY own.originator_version",
        (identity.hex,),
    )
    for due, (position, version, previous) in enumerate(rows, 1):
        if previous is None and position > 1:
            return located(sql, Fault(position - 1, "It is missing."))
        if fault := verify_chain(
            sql, after=Head(position - 1, previous or GENESIS), last=position + 1
        )[1]:
            return located(sql, fault)
        if version != due:
            return located(sql, Fault(position, "One of the events before it is missing."))
    return None


def wrong_play(sql: Connection, identity: UUID) -> Fault | None:
    """What the deep check would find, which fresh hashes do not hide."""
    rows = sql.execute(
        "SELECT rowid, originator_id, originator_version, topic, state FROM stored_events"
        " WHERE originator_id = ? ORDER BY originator_version",
        (identity.hex,),
    )
    fault = retry(rows).fault
    return located(sql, fault) if fault else None
