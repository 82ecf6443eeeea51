"""What the demo's pages need from the simulated casino behind them."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple, Protocol

from domain.application.books.count_room import BoxContents
from domain.game.cards import Card
from domain.game.drawing import Place
from domain.model.staff import Role
from shoe_driver.simulator.faults import Fault


class Tasks(NamedTuple):
    """What has been left for visitors, with what they would see if they stood there."""

    held_table: str
    held_round: str
    unread_card: Card
    day: date  # which waits to be closed
    short_table: str  # one of whose boxes is short on that day
    boxes: Sequence[BoxContents]  # which wait to be counted


class Demo(Protocol):
    """Requests call it from many threads. A refusal is a `SabotError`."""

    @property
    def table(self) -> str:
        """The visitor's own table."""

    @property
    def watched_table(self) -> str:
        """A table that is being dealt, whose display the start page offers."""

    @property
    def users(self) -> Mapping[Role, str]:
        """Whom a visitor can enter as, in one click."""

    @property
    def supervisor_password(self) -> str:
        """Random, and shown to the visitor so that they can approve on the console."""

    @property
    def supervisor_badge(self) -> tuple[str, str] | None:
        """The badge's number and PIN, which the visitor is also shown."""

    @property
    def second_cashier(self) -> tuple[str, str]:
        """A name and a password, with which the visitor can witness a count."""

    @property
    def tasks(self) -> Tasks: ...

    def wait_for_findings(self) -> None:
        """Wait until the history has been analysed, which goes on while the site opens."""

    def count_boxes(self) -> None:
        """Have the simulated cashiers count the boxes of `tasks` that still wait."""

    def draw(self) -> None:
        """Draw the next card from the visitor's emulated shoe."""

    def draw_chosen(self, card: Card) -> None:
        """Draw this card from it, in place of the next one."""

    def faulty_hand(self) -> Mapping[Place, Card]:
        """The real cards of the last hand that a fault struck, which a dealer would see."""

    def shuffle(self) -> None:
        """Put fresh cards in it."""

    def faults(self) -> Sequence[Fault]:
        """What can go wrong with it."""

    def armed(self) -> Sequence[Fault]:
        """The faults that were injected and have yet to strike."""

    def inject(self, fault: Fault) -> None: ...

    def display_secret(self, table: str) -> str:
        """The secret of a link to that table's display."""
