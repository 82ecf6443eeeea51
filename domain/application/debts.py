"""Settling up after a ruling: each patron's chips are moved, or two people write them off."""

from collections.abc import Sequence

from domain.application.access import Actor, Permission, require
from domain.application.casino import Casino, Work
from domain.application.play import Play
from domain.model.round import Round
from domain.model.table import Table
from domain.views.directory import identified, named


def settle(casino: Casino, actor: Actor, round_id: str, numbers: Sequence[int]) -> None:
    """The chips have moved. If somebody else has cleared one of these, none is settled."""
    with casino.command(actor, Permission.DEAL) as work:
        round_ = _as_party(work, actor, round_id)
        for number in numbers:
            round_.settle_debt(number, work.moment)


def write_off(
    casino: Casino, actor: Actor, round_id: str, number: int, reason: str, approver: Actor
) -> None:
    with casino.command(actor, Permission.DEAL) as work:
        require(work.tx, approver, Permission.SUPERVISE)
        signed = work.moment.caused_by(approver.name)
        _as_party(work, actor, round_id).write_off_debt(number, reason, actor.name, signed)


def _as_party(work: Work, actor: Actor, round_id: str) -> Round:
    round_ = identified(work.tx, Round, round_id)
    Play(work, named(work.tx, Table, round_.table)).check_dealer(or_supervisor=actor)
    return round_
