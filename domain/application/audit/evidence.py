"""Gathering what an evidence pack holds, from one unchanging state of the log."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from uuid import UUID

from eventsourcing.persistence import StoredEvent

from domain.application.access import Actor, Permission, as_now
from domain.application.audit.integrity import report_fault
from domain.application.casino import Casino
from domain.application.contexts import QueryContext
from domain.application.protection.queries import CaseFile, file_of
from domain.application.use_cases import needs
from domain.audit.pack import MOST_EVENTS, Contents, Manifest, PackedEvent
from domain.audit.pack_check import frame_in
from domain.audit.retrial import title_of_round
from domain.audit.spot_check import broken_link, round_id_in
from domain.clock import utc_text
from domain.errors import BadValue, DamagedLog, NotFound, WrongMoment
from domain.language import _
from domain.model.case import Case
from domain.model.round import Round
from domain.model.shoe import Shoe
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.chain import GENESIS
from domain.store.database import Connection
from domain.store.histories import linked_history
from domain.store.mapper import MAPPER
from domain.store.raw_log import read_head
from domain.store.recorder import Logged
from domain.views.directory import get_by_id, get_by_name
from domain.views.log.entries import LogEntry, log_entry
from domain.views.protection.cases import case_for, case_rounds
from domain.views.rounds.round_view import RoundView, round_view


@dataclass(frozen=True, slots=True)
class Evidence:
    contents: Contents
    rounds: list[RoundView]
    entries: dict[str, list[LogEntry]]  # by aggregate id
    shoe_id: str | None  # set when the whole shoe is the subject
    case: CaseFile | None = None


@needs(Permission.AUDIT)
def round_evidence(casino: Casino, actor: Actor, round_id: str) -> Evidence:
    with casino.query(actor, Permission.AUDIT) as sql:
        cache = AggregateCache(sql)
        _check(casino, actor, sql, [round_id_in(round_id)])
        round_ = get_by_id(cache, Round, round_id)
        title = title_of_round(round_.table, round_.shoe, round_.number)
        return _gather(casino, actor, cache, title, [round_], None)


@needs(Permission.AUDIT)
def shoe_evidence(casino: Casino, actor: Actor, table: str, number: int) -> Evidence:
    with casino.query(actor, Permission.AUDIT) as sql:
        cache = AggregateCache(sql)
        table = get_by_name(cache, Table, table).name
        _check(casino, actor, sql, [Shoe.id_of(table, number)])
        shoe = cache.find(Shoe, Shoe.id_of(table, number))
        if shoe is None:
            raise NotFound(_("Table {table} has no shoe {number}.", table=table, number=number))
        numbers = range(1, min(shoe.rounds, MOST_EVENTS) + 1)
        round_ids = [Round.id_of(table, number, each) for each in numbers]
        _check(casino, actor, sql, round_ids)
        rounds = [cache.get(Round, each) for each in round_ids]
        title = _("Table {table}, shoe {number}", table=table, number=number)
        return _gather(casino, actor, cache, title, rounds, shoe)


@needs(Permission.OVERSEE)
def case_evidence(casino: Casino, actor: Actor, case_id: str) -> Evidence:
    with casino.query(actor, Permission.OVERSEE) as sql:
        context = QueryContext(casino, actor, cache := AggregateCache(sql), sql)
        case = case_for(cache, case_id, context.clearance)
        _check(casino, actor, sql, [case.id, *map(UUID, case.rounds)])
        title = _("Case {id}", id=case.id.hex[:8])
        evidence = _gather(casino, actor, cache, title, case_rounds(cache, case), case)
        return replace(evidence, case=file_of(context, case))


def _gather(
    casino: Casino,
    actor: Actor,
    cache: AggregateCache,
    title: str,
    rounds: list[Round],
    whole: Shoe | Case | None,
) -> Evidence:
    subjects, reader = [whole, *rounds] if whole else rounds, as_now(cache, actor).clearance
    versions = {subject.id.hex: subject.version for subject in subjects}
    if sum(versions.values()) > MOST_EVENTS:
        raise BadValue(
            _("A pack holds at most {most:,} events. Make one for each round.", most=MOST_EVENTS)
        )
    events: list[PackedEvent] = []
    entries = {}
    for subject in subjects:
        own = _packed_events(cache.sql, subject.id)
        told = [log_entry(cache, casino.currency, _logged(event), reader) for event in own]
        if any(entry.concealed for entry in told):
            raise WrongMoment(
                _(
                    "{title} holds a card that is still concealed. Make the pack once it is shown.",
                    title=title,
                )
            )
        events += own
        entries[str(subject.id)] = told
    installation, head = casino.installation, read_head(cache.sql)
    made = utc_text(casino.clock()), actor.name, head.position, head.hash
    manifest = Manifest(title, installation.id, installation.simulated, *made)
    contents = Contents(manifest, versions, sorted(events, key=lambda event: event.position))
    views = [round_view(round_) for round_ in rounds]
    return Evidence(contents, views, entries, str(whole.id) if isinstance(whole, Shoe) else None)


def _check(casino: Casino, actor: Actor, sql: Connection, ids: Iterable[UUID]) -> None:
    """A signature is never lent to an event that does not fit between its neighbours."""
    for identity in ids:
        if fault := broken_link(sql, identity):
            report_fault(casino, fault, actor.name)
            raise DamagedLog(
                _("The log does not verify, so no pack was signed. {fault}", fault=fault.text)
            )


def _packed_events(sql: Connection, identity: UUID) -> list[PackedEvent]:
    events = []
    for position, version, topic, state, previous, own_hash in linked_history(sql, identity.hex):
        text = state.decode()
        stored = position, identity.hex, version, topic, text
        events.append(PackedEvent(*stored, previous or GENESIS, own_hash, frame_in(text)))
    return events


def _logged(event: PackedEvent) -> Logged:
    decoded = MAPPER.to_domain_event(StoredEvent(*event.stored[1:]))
    return Logged(event.position, event.hash, decoded)
