"""Checking one round's or one shoe's own events, quickly enough to do it whenever it is shown."""

from itertools import chain
from uuid import UUID

from domain.audit.retrial import retry
from domain.audit.whereabouts import located
from domain.language import _
from domain.model.round import Round
from domain.store.chain import GENESIS, Fault, Head
from domain.store.database import Connection
from domain.store.histories import history, linked_history
from domain.store.raw_log import verify_chain
from domain.views.directory import not_found


def round_id_in(text: str) -> UUID:
    """A round is checked before it is loaded, since a forged one may not load at all."""
    try:
        return UUID(text)
    except ValueError:
        raise not_found(Round, text) from None


def broken_link(sql: Connection, identity: UUID) -> Fault | None:
    """Each event must fit between its neighbours in the chain, and none may be missing."""
    for due, row in enumerate(linked_history(sql, identity.hex), 1):
        position, version, _topic, _state, previous, _hash = row
        if previous is None and position > 1:
            return located(sql, Fault(position - 1, _("It is missing.")))
        if fault := verify_chain(
            sql, after=Head(position - 1, previous or GENESIS), last=position + 1
        )[1]:
            return located(sql, fault)
        if version != due:
            return located(sql, Fault(position, _("One of the events before it is missing.")))
    return None


def wrong_play(sql: Connection, identity: UUID) -> Fault | None:
    """What the deep check would find, which fresh hashes do not hide."""
    fault = retry(chain.from_iterable(history(sql, identity.hex))).fault
    return located(sql, fault) if fault else None
