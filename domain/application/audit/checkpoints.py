"""Signing the head of a log that verifies: on request, and at intervals while the service runs."""

import logging
import threading
import time
from datetime import datetime, timedelta

from domain.application.access import Actor
from domain.application.audit.integrity import (
    announce_faults,
    kept_checkpoints,
    raise_alert,
    record,
)
from domain.application.casino import Casino
from domain.audit.checkpoint import Checkpoint
from domain.audit.keys import Signer
from domain.audit.results import Scope, latest_result, leave_faults
from domain.audit.verification import Finding, verify_log
from domain.clock import Clock
from domain.errors import BadValue, DamagedLog, SabotError
from domain.store.chain import START, Fault, Head, Progress
from domain.store.installation import Installation
from domain.store.raw_log import head_at

FULL_CHECK_EVERY = timedelta(days=1)
_LOOK_FOR_FAULTS_SECONDS = 2

_log = logging.getLogger(__name__)


def sign_head(installation: Installation, clock: Clock, progress: Progress) -> Checkpoint:
    """A signature is never lent to a log that is broken or goes against a kept checkpoint."""
    signer = Signer.of(installation.folder)
    kept = kept_checkpoints(installation).all()
    finding = verify_log(installation, kept, signer.public_key, progress)
    if finding.faults:
        leave_faults(installation, finding.faults, clock(), Actor.system().name)
        raise DamagedLog(f"The log does not verify, so it was not signed. {finding.faults[0]}")
    return Checkpoint.signed(installation.id, finding.head, clock(), signer)


def keep_checkpoints(casino: Casino, stop: threading.Event, delay_seconds: float = 0) -> None:
    """Runs until `stop` is set, even in the middle of a long check."""

    def give_way(_: int) -> None:
        if stop.is_set():
            raise _Stopped

    keeper, turn_due = Keeper(casino, give_way), time.monotonic()
    interval = casino.installation.checkpoint_interval.total_seconds()
    stop.wait(delay_seconds)
    while not stop.is_set():
        is_due = time.monotonic() >= turn_due
        try:
            announce_faults(casino)
            if is_due:
                keeper.take_turn()
        except _Stopped:
            return
        except Exception:  # noqa: BLE001 - the watch must outlive whatever a damaged store raises
            _log.exception("Integrity: the check failed unexpectedly")
        if is_due:
            turn_due = time.monotonic() + interval
        stop.wait(min(_LOOK_FOR_FAULTS_SECONDS, turn_due - time.monotonic()))


class _Stopped(Exception):
    pass


class Keeper:
    """Remembers the head that it last proved, so that emptying the folder hides no rewrite."""

    def __init__(self, casino: Casino, progress: Progress = lambda _: None) -> None:
        self._casino = casino
        self._progress = progress
        self._folder = kept_checkpoints(casino.installation)
        self._proven: Checkpoint | None = None
        self._full_check_at: datetime | None = None
        self._alerted = False

    def take_turn(self) -> None:
        casino, scope = self._casino, self._scope()
        try:
            signer = Signer.of(casino.installation.folder)
            finding = self._verify(scope, signer)
        except (SabotError, OSError) as error:
            record(casino, scope, None, f"The check could not be made: {error}")
            return
        if finding.faults:
            self._full_check_at = None
            record(casino, scope, finding)
            self._alerted = self._alerted or raise_alert(casino, finding)
            return
        self._alerted = False
        self._proven = Checkpoint.signed(
            casino.installation.id, finding.head, casino.clock(), signer
        )
        trouble = self._keep(self._proven)
        if scope is Scope.FULL:
            self._full_check_at = casino.clock()
            record(casino, Scope.FULL, finding)
        record(casino, Scope.RECENT, finding, trouble)

    def _scope(self) -> Scope:
        if self._full_check_at is None:
            return Scope.FULL
        full = latest_result(self._casino.installation, Scope.FULL)
        other = latest_result(self._casino.installation, Scope.OTHER)
        is_doubted = (full and full.faults) or (other and not other.found_with)
        is_due = abs(self._casino.clock() - self._full_check_at) >= FULL_CHECK_EVERY
        return Scope.FULL if is_due or is_doubted else Scope.RECENT

    def _verify(self, scope: Scope, signer: Signer) -> Finding:
        checkpoints = [self._proven] if self._proven else []
        after = START
        if scope is Scope.FULL:
            try:
                checkpoints += self._folder.all()
            except BadValue as spoiled:  # or spoiling one file would end the watch with no alert
                return Finding(START, [Fault(None, str(spoiled))])
        elif self._proven:
            after = self._before(self._proven.position)
        installation = self._casino.installation
        return verify_log(installation, checkpoints, signer.public_key, self._progress, after)

    def _before(self, position: int) -> Head:
        """Start one event early, so that the signed event itself is checked again."""
        with self._casino.store.query() as sql:
            return head_at(sql, position - 1)

    def _keep(self, checkpoint: Checkpoint) -> str | None:
        try:
            latest = self._folder.latest()
            if latest is None or latest.head != checkpoint.head:
                self._folder.add(checkpoint)
        except (SabotError, OSError) as error:
            return f"No checkpoint could be written to {self._folder.path}: {error}"
        return None
