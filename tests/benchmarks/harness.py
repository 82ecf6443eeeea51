"""What every benchmark shares: its sizes, its figures, and taking turns with its baseline."""

from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import mkdtemp


@dataclass(frozen=True)
class Run:
    scratch: Path  # removed at the end
    cache: Path  # simulated stores, which may outlive the run
    quick: bool  # small sizes: the figures show only that the benchmark works
    rounds: int  # in the larger of the two stores that show growth
    release: Path | None = None  # the source of an older release, to measure beside this one

    def size(self, full, quick):
        return quick if self.quick else full

    def new_folder(self):
        return Path(mkdtemp(dir=self.scratch))


@dataclass(frozen=True)
class Figure:
    """`value` against `baseline`. With no baseline, the target bounds the value itself."""

    name: str
    unit: str
    value: float
    baseline: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    note: str = ""

    @property
    def judged(self):
        return self.value if self.baseline is None else self.value / self.baseline

    @property
    def met(self):
        """None for a figure that has no target."""
        if self.at_least is not None:
            return self.judged >= self.at_least
        return None if self.at_most is None else self.judged <= self.at_most

    def __str__(self):
        text, unit = f"{self.name}: {_number(self.value)} {self.unit}", f" {self.unit}"
        if self.baseline is not None:
            text, unit = f"{text} against {_number(self.baseline)} = {self.judged:.3f}x", "x"
        if self.met is not None:
            bound = f"<= {self.at_most}" if self.at_least is None else f">= {self.at_least}"
            text += f" (target {bound}{unit})"
        verdict = {True: "met", False: "MISSED", None: ""}[self.met]
        return f"{verdict:7}{text}" + (f"\n{'':9}{self.note}" if self.note else "")


class Unsound(Exception):
    """The work was not done right, so its speed means nothing."""


def require(condition, problem):
    if not condition:
        raise Unsound(problem)


def interleaved(turns, *measures):
    """The median of each measure. They take turns, after one turn to warm up."""
    samples = [[measure() for measure in measures] for _ in range(turns + 1)]
    return [median(column) for column in zip(*samples[1:], strict=True)]


def _number(value):
    return f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.1f}"
