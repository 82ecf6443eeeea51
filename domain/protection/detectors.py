"""The six detectors, run over one shoe."""

from collections.abc import Callable, Iterator, Sequence

from domain.protection.counting import counting
from domain.protection.knowledge import first_card, winning
from domain.protection.patterns import late_bets, offsetting, rulings
from domain.protection.shoe_play import Bettor, Dealt
from domain.protection.thresholds import Thresholds
from domain.protection.trail import Trail


def trails_in(
    dealt: Dealt, bettors: Sequence[Bettor], member_of: Callable[[str], str], limits: Thresholds
) -> Iterator[Trail]:
    for bettor in bettors:
        for detector in (first_card, winning, counting):
            yield from detector(dealt, bettor)
    yield from offsetting(dealt, bettors, limits)
    yield from rulings(dealt, bettors, member_of)
    yield from late_bets(dealt, member_of)
