"""Chips that a ruling left to be paid or collected, which no pay sheet has moved."""

from dataclasses import dataclass
from datetime import datetime
from typing import NotRequired, TypedDict

from domain.model.book import Chair


class Due(TypedDict):
    seat: str
    slot: int
    amount: int  # positive: pay the patron. Negative: collect.
    rolling: NotRequired[bool]  # given only if it is in rolling chips


def due_of(chair: Chair, amount: int, rolling: bool) -> Due:
    due = Due(seat=chair.seat, slot=chair.slot, amount=amount)
    if rolling:
        due["rolling"] = True
    return due


@dataclass(frozen=True, slots=True)
class Debt:
    number: int  # counted from 1 in its round
    seat: str
    slot: int
    patron: str | None
    amount: int
    since: datetime
    is_stake: bool  # it is the patron's own bet, still on the felt, and not the tray's to pay
    rolling: bool = False
    cleared_at: datetime | None = None
    cleared_by: str | None = None
    # These two are set if it was written off, and the chips never moved.
    asked_by: str | None = None
    reason: str | None = None
