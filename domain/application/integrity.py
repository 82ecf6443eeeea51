"""The latest results of the service's own checks, and checks that a person asks for.

Results are files, so that a damaged or absent database cannot keep them from being told. Each
scope has its own, so that a light check never hides what a deeper one found.
"""

import json
import logging
import threading
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from domain.application import alerts
from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.application.installation import Installation
from domain.application.verification import Finding, verify_deeply, verify_log
from domain.clock import utc_text
from domain.errors import SabotError, WrongMoment
from domain.model.alert import AlertKind
from domain.store.checkpoint import Checkpoint, CheckpointFolder
from domain.store.files import read_short_text, write_whole
from domain.store.keys import Signer

_log = logging.getLogger(__name__)


class Scope(StrEnum):
    RECENT = "recent"  # the chain since the last checkpoint
    FULL = "full"  # the whole chain, through every kept checkpoint
    DEEP = "deep"  # that, every settlement, and the read rows


@dataclass(frozen=True, slots=True)
class Result:
    scope: str
    at: str
    by: str | None = None  # None when the service checked by itself
    events: int | None = None  # None when the check could not be made
    rounds: int | None = None
    faults: list[str] = field(default_factory=list)
    trouble: str | None = None  # what kept the check, or its checkpoint, from being made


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


def integrity(casino: Casino, actor: Actor) -> Integrity:
    casino.permit(actor, Permission.AUDIT)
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


def start_check(casino: Casino, actor: Actor, deep: bool) -> threading.Thread:
    """Returns at once. One runs at a time, across processes; its result is recorded."""
    casino.permit(actor, Permission.AUDIT)
    turn = _turn(casino.installation)
    try:
        turn.acquire(timeout=0.3)  # a look at the page holds it for an instant
    except Timeout:
        raise WrongMoment("A check is already running. Its result will appear here.") from None
    except OSError as error:
        raise WrongMoment(f"A check cannot be started: {error}.") from error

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
        finding = verify_log(installation, kept_checkpoints(installation).all(), key)
        if scope is Scope.DEEP:
            finding = verify_deeply(installation, finding, lambda _: None)
    except (SabotError, OSError) as error:
        record(casino, scope, None, f"The check could not be made: {error}", by)
    else:
        record(casino, scope, finding, by=by)
        if finding.faults:
            raise_alert(casino, finding)


def kept_checkpoints(installation: Installation) -> CheckpointFolder:
    return CheckpointFolder(installation.checkpoint_folder, installation.id)


def record(
    casino: Casino,
    scope: Scope,
    finding: Finding | None,
    trouble: str | None = None,
    by: str | None = None,
) -> None:
    at, path = utc_text(casino.clock()), _result_file(casino.installation, scope)
    if finding:
        faults = [str(fault) for fault in finding.faults[:20]]
        result = Result(scope, at, by, finding.head.position, finding.rounds, faults, trouble)
    else:  # a check that failed to run clears nothing
        earlier = latest_result(casino.installation, scope)
        result = Result(scope, at, by, faults=earlier.faults if earlier else [], trouble=trouble)
    for problem in filter(None, (*result.faults[:1], trouble)):
        _log.error("Integrity: %s", problem)
    try:
        write_whole(path, json.dumps(asdict(result)).encode())
    except OSError as error:
        _log.error("Integrity: the result could not be saved: %s", error)


def latest_result(installation: Installation, scope: Scope) -> Result | None:
    try:
        return Result(**json.loads(read_short_text(_result_file(installation, scope), "a result")))
    except FileNotFoundError:
        return None
    except (SabotError, OSError, ValueError, TypeError) as error:
        _log.error("Integrity: the last %s result cannot be read: %s", scope, error)
        return None


def raise_alert(casino: Casino, finding: Finding) -> bool:
    """Unless one is open already. False if the database would not take it."""
    try:
        with casino.unchecked() as work:
            if not work.tx.sql.execute(
                "SELECT 1 FROM alerts WHERE kind = ? AND closing_note IS NULL",
                (AlertKind.INTEGRITY.value,),
            ):
                text = f"The log does not verify. {finding.faults[0]}"
                alerts.sound(work, AlertKind.INTEGRITY, text)
    except SabotError as error:
        _log.error("Integrity: the alert could not be stored: %s", error)
        return False
    return True


def _result_file(installation: Installation, scope: Scope) -> Path:
    return installation.folder / f"verified-{scope}.json"


def _turn(installation: Installation) -> BaseFileLock:
    return FileLock(installation.folder / "verifying.lock", thread_local=False)


def _is_running(installation: Installation) -> bool:
    try:
        with _turn(installation).acquire(timeout=0.06):
            return False
    except Timeout:
        return True
