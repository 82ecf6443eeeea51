"""The latest result of each kind of check.

Results are files, so that a damaged or absent database cannot keep them from being told, and so
that a command which only reads the store can leave one. Each scope has its own, so that a light
check never hides what a deeper one found.
"""

import json
import logging
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from domain.audit.verification import Finding
from domain.clock import utc_text
from domain.errors import SabotError
from domain.store.chain import Fault
from domain.store.files import read_short_text, write_whole
from domain.store.installation import Installation

MOST_FAULTS = 20
_LONGEST_FAULT = 500  # so that a result stays a short text, whatever a forged event holds

_log = logging.getLogger(__name__)


class Scope(StrEnum):
    RECENT = "recent"  # the chain since the last checkpoint
    FULL = "full"  # the whole chain, through every kept checkpoint
    DEEP = "deep"  # that, every settlement, and the read rows
    OTHER = "other"  # faults met by a page, an evidence pack or a command


class Means(StrEnum):
    """What a check can have besides the chain. A fault that took one to find takes it to clear."""

    REFEREE = "referee"
    OUTSIDE_CHECKPOINT = "outside_checkpoint"


@dataclass(frozen=True, slots=True)
class Result:
    scope: str
    at: str
    by: str | None = None  # None when the service checked by itself
    events: int | None = None  # None when the check could not be made, or was of a few events
    rounds: int | None = None
    faults: list[str] = field(default_factory=list)
    trouble: str | None = None  # what kept the check, or its checkpoint, from being made
    found_with: list[str] = field(default_factory=list)  # of `Means`
    unannounced: tuple[int | None, str] | None = None  # a fault whose alert is still to be raised


def texts_of(faults: Sequence[Fault]) -> list[str]:
    return [str(fault)[:_LONGEST_FAULT] for fault in faults[:MOST_FAULTS]]


def save_result(installation: Installation, result: Result) -> None:
    try:
        write_whole(_file(installation, result.scope), json.dumps(asdict(result)).encode())
    except OSError as error:
        _log.error("Integrity: the result could not be saved: %s", error)


def latest_result(installation: Installation, scope: Scope) -> Result | None:
    try:
        return Result(**json.loads(read_short_text(_file(installation, scope), "a result")))
    except FileNotFoundError:
        return None
    except (SabotError, OSError, ValueError, TypeError) as error:
        _log.error("Integrity: the last %s result cannot be read: %s", scope, error)
        return None


def leave_faults(
    installation: Installation,
    faults: Sequence[Fault],
    at: datetime,
    by: str,
    found_with: Collection[Means] = (),
) -> None:
    """For the service and the Integrity page to pick up. The store is not touched."""
    earlier = latest_result(installation, Scope.OTHER) or Result(Scope.OTHER, "")
    result = Result(
        Scope.OTHER,
        utc_text(at),
        by,
        faults=list(dict.fromkeys([*texts_of(faults), *earlier.faults]))[:MOST_FAULTS],
        found_with=sorted({*earlier.found_with, *found_with}),
        unannounced=(faults[0].position, faults[0].problem[:_LONGEST_FAULT]),
    )
    save_result(installation, result)


def clear_faults(installation: Installation, passed_with: Collection[Means] = ()) -> None:
    """The whole log has passed a check. Faults that it could have found again are withdrawn."""
    left = latest_result(installation, Scope.OTHER)
    # One that nobody has heard of yet stays, or putting an edit back would hide that it was made.
    if left and not left.unannounced and set(left.found_with) <= set(passed_with):
        try:
            _file(installation, Scope.OTHER).unlink(missing_ok=True)
        except OSError as error:
            _log.error("Integrity: an old result could not be removed: %s", error)


def leave_finding(
    installation: Installation, finding: Finding, at: datetime, by: str, with_checkpoints: bool
) -> None:
    """What `sabot verify` found: faults are left, and a pass withdraws those that it could see."""
    means = [Means.OUTSIDE_CHECKPOINT] * with_checkpoints
    means += [Means.REFEREE] * (finding.rounds is not None)
    if finding.faults:
        leave_faults(installation, finding.faults, at, by, means)
    else:
        clear_faults(installation, means)


def _file(installation: Installation, scope: str) -> Path:
    return installation.folder / f"verified-{scope}.json"
