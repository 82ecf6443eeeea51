"""Rolling chips: they can be bet but not cashed, and those that are lost earn a rebate.

Every bet of a patron on a programme is in rolling chips. A loser is taken. A winner keeps its
stake, and is paid in cash chips.
"""

from collections import Counter
from collections.abc import Container, Mapping
from fractions import Fraction
from typing import NamedTuple

from domain.model.book import Chair, Spot


class Programme(NamedTuple):
    """As it stood when the patron joined."""

    name: str
    rate: str  # a percentage


def rolling_lost(nets: Mapping[Spot, int], rolling: Container[Chair]) -> Counter[Chair]:
    lost: Counter[Chair] = Counter()
    for spot, net in nets.items():
        if net < 0 and spot.chair in rolling:
            lost[spot.chair] -= net
    return lost


def share_of(rate: str) -> Fraction:
    return Fraction(rate) / 100


def rebate_on(volume: int, rate: str) -> int:
    """Rounded down to the minor unit."""
    return int(volume * share_of(rate))
