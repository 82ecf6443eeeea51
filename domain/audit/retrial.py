"""Replaying one aggregate from rows that cannot be trusted, refereeing it if it is a round."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from eventsourcing.persistence import StoredEvent

from domain.audit.referee import Referee
from domain.language import _
from domain.model.base import Aggregate
from domain.model.round import Round
from domain.store.chain import Fault
from domain.store.database import Row
from domain.store.mapper import MAPPER


@dataclass(frozen=True, slots=True)
class Retrial:
    aggregate: Aggregate | None  # None if its events do not make one
    fault: Fault | None  # the first


def retry(rows: Iterable[Row]) -> Retrial:
    """Each row is position, aggregate id, version, topic and state, in the order of the log."""
    aggregate: Any = None
    referee, fault, position = Referee(), None, 0
    for due, row in enumerate(rows, 1):
        earlier, (position, identity, version, topic, state) = position, row
        if version != due or position <= earlier:
            problem = _(
                "It is out of turn: version {version} of {aggregate}, after {last}.",
                version=version,
                aggregate=identity,
                last=due - 1,
            )
            return Retrial(None, fault or Fault(position, problem))
        try:
            event = MAPPER.to_domain_event(StoredEvent(identity, version, topic, state))
            judged = isinstance(aggregate, Round) and not fault
            objections = list(referee.objections(aggregate, event)) if judged else []
            aggregate = event.mutate(aggregate)
            objections += referee.objections_after(aggregate) if judged else []
        except Exception as error:  # noqa: BLE001 - forged fields can break anything; it is reported
            problem = _("It cannot be replayed ({cause}).", cause=f"{topic!r:.60}: {error!r:.200}")
            return Retrial(None, fault or Fault(position, problem))
        if objections:
            fault = _in_round(aggregate, position, objections[0])
    if isinstance(aggregate, Round) and not fault:
        last = next(referee.last_objections(aggregate), None)
        fault = _in_round(aggregate, position, last) if last else None
    return Retrial(aggregate, fault)


def _in_round(round_: Round, position: int, objection: str) -> Fault:
    return Fault(
        position, placed(title_of_round(round_.table, round_.shoe, round_.number), objection)
    )


def title_of_round(table: str, shoe: int, number: int) -> str:
    return _("Table {table}, shoe {shoe}, round {number}", table=table, shoe=shoe, number=number)


def placed(title: str, problem: str) -> str:
    return _("{place}. {problem}", place=title, problem=problem)
