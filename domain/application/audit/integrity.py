"""Checks of the log that a person asks for or a page makes, and the alert that any fault raises."""

import logging
import threading
from dataclasses import dataclass, replace
from uuid import UUID

from domain.application.access import Actor, Permission
from domain.application.alerts import raising
from domain.application.casino import Casino
from domain.application.use_cases import needs
from domain.audit.checkpoint import Checkpoint, CheckpointFolder
from domain.audit.keys import Signer
from domain.audit.results import (
    Means,
    Result,
    Scope,
    clear_faults,
    latest_result,
    leave_faults,
    save_result,
    texts_of,
)
from domain.audit.spot_check import broken_link, wrong_play
from domain.audit.verification import Finding, verify_deeply, verify_log
from domain.audit.whereabouts import whereabouts
from domain.clock import utc_text
from domain.errors import BadValue, SabotError, WrongMoment
from domain.language import _
from domain.model.alert import AlertKind
from domain.model.wordings import Alarm
from domain.store.chain import START, Fault
from domain.store.installation import Installation
from domain.store.locks import Lock
from domain.views.alerts import open_alerts

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Integrity:
    results: list[Result]
    running: bool
    checkpoint: Checkpoint | None
    public_key: str | None
    trouble: str | None

    @property
    def faults(self) -> list[str]:
        return list(dict.fromkeys(fault for result in self.results for fault in result.faults))

    @property
    def verifies(self) -> bool:
        return not self.faults and any(result.events is not None for result in self.results)

    @property
    def troubles(self) -> list[str]:
        every = self.trouble, *(result.trouble for result in self.results)
        return list(dict.fromkeys(filter(None, every)))


@needs(Permission.AUDIT)
def integrity(casino: Casino, actor: Actor) -> Integrity:
    casino.permit(actor, Permission.AUDIT)
    announce_faults(casino)
    installation = casino.installation
    checkpoint = key = trouble = None
    running = False
    try:
        running = _is_running(installation)
        key = Signer.of(installation.folder).public_key
        checkpoint = kept_checkpoints(installation).latest()
    except (SabotError, OSError) as error:
        trouble = str(error)
    results = [result for scope in Scope if (result := latest_result(installation, scope))]
    return Integrity(results, running, checkpoint, key, trouble)


@needs(Permission.AUDIT)
def start_check(casino: Casino, actor: Actor, deep: bool) -> threading.Thread:
    """Returns at once. One runs at a time, across processes; its result is recorded."""
    casino.permit(actor, Permission.AUDIT)
    turn = _turn(casino.installation)
    try:
        if not turn.acquire(wait_seconds=0.3):  # a look at the page holds it for an instant
            raise WrongMoment(_("A check is already running. Its result will appear here."))
    except OSError as error:
        raise WrongMoment(_("A check cannot be started: {cause}.", cause=error)) from error

    def check() -> None:
        try:
            _check(casino, Scope.DEEP if deep else Scope.FULL, actor.name)
        finally:
            turn.release()

    thread = threading.Thread(target=check, name="verify", daemon=True)
    thread.start()
    return thread


def _check(casino: Casino, scope: Scope, by: str) -> None:
    installation = casino.installation
    try:
        key = Signer.of(installation.folder).public_key
        try:
            kept = kept_checkpoints(installation).all()
        except BadValue as spoiled:
            finding = Finding(START, [Fault(None, str(spoiled))])
        else:
            finding = verify_log(installation, kept, key)
        if scope is Scope.DEEP:
            finding = verify_deeply(installation, finding, lambda _done: None)
    except (SabotError, OSError) as error:
        record(casino, scope, None, f"The check could not be made: {error}", by)
    else:
        record(casino, scope, finding, by=by)
        if finding.faults:
            raise_alert(casino, finding)


@needs(Permission.VIEW)
def check_shown(casino: Casino, actor: Actor, identity: UUID) -> Fault | None:
    """The first fault in the events of a round or a shoe that is about to be shown."""
    with casino.query(actor, Permission.VIEW) as sql:
        broken = broken_link(sql, identity)
        fault = broken or wrong_play(sql, identity)
    if fault is None:
        return None
    # Looking into a fault means opening its page, which must not undo the closing of its alert.
    known = latest_result(casino.installation, Scope.OTHER)
    if known is None or texts_of([fault])[0] not in known.faults:
        report_fault(casino, fault, actor.name, *([] if broken else [Means.REFEREE]))
    return fault


def report_fault(casino: Casino, fault: Fault, by: str, *found_with: Means) -> None:
    _log.error("Integrity: %s", fault)
    leave_faults(casino.installation, [fault], casino.clock(), by, found_with)
    if not announce_faults(casino):  # as when the folder takes no files
        _alert_to(casino, fault)


def announce_faults(casino: Casino) -> bool:
    """Raise the alert for a fault that was left without one. False if there was none to raise."""
    left = latest_result(casino.installation, Scope.OTHER)
    if not (left and left.unannounced and _alert_to(casino, Fault(*left.unannounced))):
        return False
    save_result(casino.installation, replace(left, unannounced=None))
    return True


def kept_checkpoints(installation: Installation) -> CheckpointFolder:
    return CheckpointFolder(installation.checkpoint_folder, installation.id)


def record(
    casino: Casino,
    scope: Scope,
    finding: Finding | None,
    trouble: str | None = None,
    by: str | None = None,
) -> None:
    at = utc_text(casino.clock())
    if finding:
        faults = texts_of(finding.faults)
        result = Result(scope, at, by, finding.head.position, finding.rounds, faults, trouble)
    else:  # a check that failed to run clears nothing
        earlier = latest_result(casino.installation, scope)
        result = Result(scope, at, by, faults=earlier.faults if earlier else [], trouble=trouble)
    for problem in filter(None, (*result.faults[:1], trouble)):
        _log.error("Integrity: %s", problem)
    save_result(casino.installation, result)
    if finding and not finding.faults and scope is not Scope.RECENT:
        announce_faults(casino)
        clear_faults(casino.installation, [Means.REFEREE] if scope is Scope.DEEP else [])


def raise_alert(casino: Casino, finding: Finding) -> bool:
    return _alert_to(casino, finding.faults[0])


def _alert_to(casino: Casino, fault: Fault) -> bool:
    """Unless one is open already for the same round. False if the database would not take it."""
    try:
        with casino.store.query() as sql:
            where = whereabouts(sql, fault.position)
        # A rewrite is found at a checkpoint's position, and that event is not the one to blame.
        where = where if where and fault.problem.startswith(where.title) else None
        table, round_id = (where.table, where.round_id) if where else (None, None)
        with casino.unchecked() as context:
            raised = open_alerts(context.tx.sql, kinds=[AlertKind.INTEGRITY])
            if (round_id and str(round_id)) not in [alert.round_id for alert in raised]:
                text = Alarm.INTEGRITY(detail=str(fault))
                raising.raise_alert(context, AlertKind.INTEGRITY, text, table, round_id)
    except SabotError as error:
        _log.error("Integrity: the alert could not be stored: %s", error)
        return False
    return True


def _turn(installation: Installation) -> Lock:
    return Lock(installation.folder / "verifying.lock")


def _is_running(installation: Installation) -> bool:
    with _turn(installation) as turn:
        return not turn.acquire(wait_seconds=0.06)
