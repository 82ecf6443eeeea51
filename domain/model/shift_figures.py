"""A table's figures for one shift, from the counts of its tray and of its boxes.

win = closer - opener + credits - fills + box count + markers issued - markers repaid
    = win by bets + tray variance + box variance + uncollected commission
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from domain.clock import utc_text
from domain.model.ledger import by_figure
from domain.model.tray import Purpose, Tray


class Period(NamedTuple):
    """One between two counts of a tray."""

    number: int
    ended_at: str
    was_open: bool
    opener: int
    closer: int
    flows: Mapping[str, int]  # by the ledger's figures
    counted_win: int
    win: int | None  # by bets, if they were keyed
    uncollected: int  # commission that was waived, or is newly owed
    variance: int

    @staticmethod
    def of(tray: Tray) -> "Period | None":
        count, opener = tray.count, tray.opening_value
        if count is None or opener is None:
            return None
        return Period(
            tray.number,
            utc_text(count.timestamp),
            count.purpose != Purpose.OPEN,
            opener,
            count.total,
            by_figure(tray.flows),
            tray.counted_win or 0,
            tray.win if tray.keyed else None,
            tray.waived + tray.more_owed,
            count.variance,
        )


class BoxCount(NamedTuple):
    periods: range
    total: int | None


class ShiftFigures(NamedTuple):
    """Minor units, and the house's. None until it is counted, or where bets were not keyed."""

    opener: int | None = None
    closer: int | None = None
    fills: int | None = None
    credits: int | None = None
    markers_issued: int | None = None
    markers_repaid: int | None = None
    cash_keyed: int | None = None
    box_count: int | None = None
    counted_drop: int | None = None
    win: int | None = None
    win_by_bets: int | None = None
    difference: int | None = None  # the sum of the next three
    tray_variance: int | None = None
    box_variance: int | None = None
    commission: int | None = None


def figures_of(periods: Sequence[Period], boxes: Iterable[BoxCount]) -> ShiftFigures | None:
    """The periods are in order. None if the table stood closed, and its tray did not change."""
    periods = [p for p in periods if p.was_open or p.counted_win or p.variance]
    if not periods:
        return None

    def moved(figure: str) -> int:
        return sum(period.flows[figure] for period in periods)

    counted = [box for box in boxes if box.total is not None]
    cash, issued = moved("drop"), moved("markers_issued")
    figures = ShiftFigures(
        periods[0].opener,
        periods[-1].closer,
        moved("fills"),
        moved("credits"),
        issued,
        moved("markers_repaid"),
        cash,
    )
    if all(period.win is not None for period in periods):
        figures = figures._replace(
            win_by_bets=sum(period.win or 0 for period in periods),
            tray_variance=sum(period.variance for period in periods),
            commission=-sum(period.uncollected for period in periods),
        )
    if not all(any(p.number in box.periods for box in counted) for p in periods if p.was_open):
        return figures
    in_boxes = sum(box.total or 0 for box in counted)
    win = sum(period.counted_win for period in periods) + in_boxes - cash
    return figures._replace(
        box_count=in_boxes,
        counted_drop=in_boxes + issued,
        win=win,
        difference=None if figures.win_by_bets is None else win - figures.win_by_bets,
        box_variance=in_boxes - cash,
    )
