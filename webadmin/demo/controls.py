"""What the demo's pages need from the simulated casino behind them."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from domain.game.cards import Card
from domain.model.staff import Role
from shoe_driver.simulator.faults import Fault


class Demo(Protocol):
    """Requests call it from many threads. A refusal is a `SabotError`."""

    @property
    def table(self) -> str:
        """The visitor's own table."""

    @property
    def users(self) -> Mapping[Role, str]:
        """Whom a visitor can enter as, in one click."""

    @property
    def supervisor_password(self) -> str:
        """Random, and shown to the visitor so that they can approve on the console."""

    @property
    def supervisor_badge(self) -> tuple[str, str] | None:
        """Its number and PIN, which are shown likewise."""

    def draw(self) -> None:
        """Draw the next card from the visitor's emulated shoe."""

    def draw_chosen(self, card: Card) -> None:
        """Draw this card from it, in place of the next one."""

    def shuffle(self) -> None:
        """Put fresh cards in it."""

    def faults(self) -> Sequence[Fault]:
        """What can go wrong with it."""

    def armed(self) -> Sequence[Fault]:
        """The faults that were injected and have yet to strike."""

    def inject(self, fault: Fault) -> None: ...

    def display_secret(self, table: str) -> str:
        """The secret of a link to that table's display."""
