"""Where the lines of game protection's charts go. templates/protection/charts.html draws them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from domain.application.protection.edges import EdgeLine, EdgePoint
from domain.model.matter import FindingKind
from domain.views.protection.findings import Finding
from webadmin.drawing.chart import round_step

_MOST_POINTS = 200
_IN_MONEY = (FindingKind.COUNTING, FindingKind.WINNING, FindingKind.RULINGS)
_RADII = 3, 8  # of the smallest bet's mark, and of the largest


@dataclass(frozen=True, slots=True)
class Frame:
    """Puts figures on a chart whose axes are `0..length` and `low..high`."""

    length: int
    low: int
    high: int
    step: int
    size = 560, 220
    edges = 92, 544, 10, 180  # left, right, top and bottom

    @staticmethod
    def around(length: int, values: Iterable[float]) -> "Frame":
        reached = [0, *values]
        least, most = math.floor(min(reached)), math.ceil(max(reached))
        step = round_step(most - least)
        return Frame(max(1, length), least // step * step, (most // step + 1) * step, step)

    def x(self, along: int) -> float:
        left, right, _top, _bottom = self.edges
        return round(left + (right - left) * along / self.length, 1)

    def y(self, value: float) -> float:
        _left, _right, top, bottom = self.edges
        return round(bottom - (bottom - top) * (value - self.low) / (self.high - self.low), 1)

    def line(self, points: Iterable[tuple[int, float]]) -> str:
        return " ".join(f"{self.x(along)},{self.y(value)}" for along, value in points)

    @property
    def values(self) -> range:
        return range(self.low, self.high + 1, self.step)

    @property
    def rounds(self) -> range:
        return range(0, self.length + 1, round_step(self.length))


@dataclass(frozen=True, slots=True)
class FindingChart:
    """What the patron did and what chance would give, each added up round by round."""

    frame: Frame
    theirs: str  # SVG point lists
    by_chance: str
    gap: str
    is_money: bool


def finding_chart(finding: Finding) -> FindingChart:
    steps = finding.steps
    theirs = _thinned([step.observed for step in steps])
    by_chance = _thinned([step.expected for step in steps])
    frame = Frame.around(len(steps), (value for _along, value in theirs + by_chance))
    gap, is_money = frame.line(theirs + by_chance[::-1]), finding.kind in _IN_MONEY
    return FindingChart(frame, frame.line(theirs), frame.line(by_chance), gap, is_money)


def _thinned(values: Sequence[float]) -> list[tuple[int, float]]:
    sums = list(enumerate(accumulate(values, initial=0)))
    return [*sums[: -1 : math.ceil(len(sums) / _MOST_POINTS)], sums[-1]]


@dataclass(frozen=True, slots=True)
class EdgeChart:
    """In percent, with the house's side above the axis."""

    bet: EdgeLine
    frame: Frame
    line: str
    marks: list[tuple[float, float, float, EdgePoint]]  # where, and how large


def edge_chart(bet: EdgeLine) -> EdgeChart:
    percents = [(point.number, 100 * point.house_edge) for point in bet.points]
    frame = Frame.around(percents[-1][0], (value for _number, value in percents))
    largest, (least, most) = max(point.staked for point in bet.points), _RADII
    marks = [
        (
            frame.x(number),
            frame.y(value),
            round(max(least, most * math.sqrt(p.staked / largest)), 1),
            p,
        )
        for p, (number, value) in zip(bet.points, percents, strict=True)
        if p.staked
    ]
    return EdgeChart(bet, frame, frame.line(percents), marks)
