"""Numbered terminals, whose bets lie in a round's book as a seat's do, but are never chips.

Their money stays in the caller's wallets, so no tray, pay sheet, mark or debt includes it.
"""

from typing import NamedTuple

MOST_TERMINALS = 300
LONGEST_COUNTDOWN_SECONDS = 300
COUNTDOWN = "system:countdown"  # who closes the betting when its time is up
# A seat's name has at most four characters, so none can be taken for a terminal's.
TERMINAL_PREFIX = "terminal-"
_NUMBERS = {f"{TERMINAL_PREFIX}{number}": number for number in range(1, MOST_TERMINALS + 1)}


class TerminalUser(NamedTuple):
    device: str
    reference: str  # the device's own, for its patron


class AtTerminal(NamedTuple):
    seat: str
    reference: str
    patron: str | None  # if they are a member


def seat_of_terminal(number: int) -> str:
    return f"{TERMINAL_PREFIX}{number}"


def terminal_of(seat: str) -> int | None:
    return _NUMBERS.get(seat)
