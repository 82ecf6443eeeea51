"""Verifying the log. Nothing here writes to the database, or needs an event that is still sound."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from domain.audit.checkpoint import Checkpoint
from domain.audit.keys import signature_fault
from domain.store.chain import START, Fault, Head, Progress
from domain.store.database import Connection
from domain.store.installation import Installation
from domain.store.raw_log import last_position, verify_chain


@dataclass(frozen=True, slots=True)
class Finding:
    head: Head  # the last event whose link is sound
    faults: Sequence[Fault] = ()  # the first bad event comes first
    rounds: int | None = None  # how many were refereed again


def log_length(installation: Installation) -> int:
    with closing(installation.database.connect()) as sql:
        return last_position(sql)


def verify_log(
    installation: Installation,
    checkpoints: Sequence[Checkpoint] = (),
    trusted_key: str | None = None,
    progress: Progress = lambda _: None,
    after: Head = START,
) -> Finding:
    """The chain, and that it passes through each checkpoint.

    It holds no transaction: the log is only added to, and a long one would keep the database from
    tidying its write-ahead file while play goes on.
    """
    doubts = {each: _doubt(each, installation, trusted_key) for each in checkpoints}
    genuine = sorted((each for each in doubts if not doubts[each]), key=lambda c: c.position)
    with closing(installation.database.connect()) as sql:
        head, fault = _follow(sql, genuine, after, progress)
    return Finding(head, [each for each in (fault, *doubts.values()) if each])


def verify_deeply(installation: Installation, chain: Finding, progress: Progress) -> Finding:
    """Referee the rounds and compare the read rows. A broken chain leaves nothing to go by."""
    from domain.audit.deep_check import audit  # the plain check need not decode events

    if chain.faults:
        return chain
    with closing(installation.database.connect()) as sql:
        rounds, faults = audit(sql, progress)
    return Finding(chain.head, faults, rounds)


def _doubt(checkpoint: Checkpoint, installation: Installation, key: str | None) -> Fault | None:
    what = f"The checkpoint of {checkpoint.time}"
    fault = signature_fault(
        what, checkpoint.message, checkpoint.signature, checkpoint.public_key, key
    )
    if fault is None and checkpoint.installation != installation.id:
        return Fault(None, f"{what} is of another installation, {checkpoint.installation}.")
    return fault


def _follow(
    sql: Connection, checkpoints: list[Checkpoint], head: Head, progress: Progress
) -> tuple[Head, Fault | None]:
    for checkpoint in checkpoints:
        proven = head.position
        head, fault = verify_chain(sql, progress, head, checkpoint.position)
        signed = f"the checkpoint of {checkpoint.time}"
        if fault:
            return head, _located(sql, fault)
        if head.position < checkpoint.position:
            problem = f"It is missing: {signed} vouches for {checkpoint.position} events."
            return head, Fault(head.position + 1, problem)
        if head.hash != checkpoint.hash:
            return head, Fault(
                checkpoint.position,
                f"Its hash is not the one in {signed}. The log was rewritten somewhere from "
                f"event {min(proven + 1, head.position)} to this one.",
            )
    head, fault = verify_chain(sql, progress, head)
    return head, fault and _located(sql, fault)


def _located(sql: Connection, fault: Fault) -> Fault:
    from domain.audit.whereabouts import located  # a sound log needs no aggregates

    return located(sql, fault)
