"""Where the lines of the win-against-theo chart go. templates/reports/chart.html draws them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

from domain.views.reports.chance import Point

WIDTH, HEIGHT = 1200, 340
LEFT, RIGHT, TOP, BOTTOM = 100, 1170, 12, 296
_MOST_STEPS = 6


@dataclass(frozen=True, slots=True)
class Chart:
    """`band`, `theo` and `win` are SVG point lists."""

    band: str
    theo: str
    win: str
    outside: list[tuple[float, float, Point]]
    amounts: list[tuple[float, int]]  # ticks: where, and what
    rounds: list[tuple[float, int]]
    last: Point
    size = WIDTH, HEIGHT
    frame = LEFT, RIGHT, TOP, BOTTOM


def chart_of(points: Sequence[Point]) -> Chart | None:
    if not points:
        return None
    last = points[-1]
    reached = [0, *(v for p in points for v in (p.win, p.theo - p.margin, p.theo + p.margin))]
    step = round_step(max(reached) - min(reached))
    low, high = min(reached) // step * step, (max(reached) // step + 1) * step

    def x(rounds: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * rounds / last.rounds, 1)

    def y(amount: int) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (amount - low) / (high - low), 1)

    def line(amount: Callable[[Point], int]) -> list[str]:
        return [f"{LEFT},{y(0)}", *(f"{x(p.rounds)},{y(amount(p))}" for p in points)]

    above, below = line(lambda p: p.theo + p.margin), line(lambda p: p.theo - p.margin)
    return Chart(
        band=" ".join(above + below[::-1]),
        theo=" ".join(line(lambda p: p.theo)),
        win=" ".join(line(lambda p: p.win)),
        outside=[(x(p.rounds), y(p.win), p) for p in points if p.outside],
        amounts=[(y(amount), amount) for amount in range(low, high + 1, step)],
        rounds=[(x(n), n) for n in range(0, last.rounds + 1, round_step(last.rounds))],
        last=last,
    )


def round_step(span: int) -> int:
    steps = (first * int(10**zeros) for zeros in count() for first in (1, 2, 5))
    return next(step for step in steps if step * _MOST_STEPS >= span)
