"""A table's readings are stored in the order of its journal, and so each of them only once."""

from domain.model.base import Aggregate
from domain.model.round import Round
from domain.model.round_events import CardDrawn
from domain.model.table import LinkChanged
from domain.store.chain import Fault
from domain.store.database import Row
from domain.views.tables.stored_readings import journal_position_in

_AGAIN = "It was made from a part of the journal that had been stored already."


class JournalOrder:
    """It is shown the events of one aggregate after another, in the order of their beginnings.

    One commit may hold many readings, grouped by aggregate. So the order holds within each
    aggregate, and from one round's first card to the next round's, but not along the whole log.
    """

    def __init__(self) -> None:
        self._first_cards: dict[str, int] = {}  # by table
        self._first_card: tuple[int, int] | None = None  # its event, and its journal position
        self._last: tuple[int, bool] = -1, False
        self._fault: Fault | None = None

    def see(self, row: Row) -> None:
        event, _, _, topic, state = row
        if (position := journal_position_in(state)) is None:
            return
        link_is_up = topic == LinkChanged.TOPIC and b'"problem":null' in state
        if position < self._last[0] or (link_is_up and self._last == (position, True)):
            self._fault = self._fault or Fault(event, _AGAIN)
        self._last = position, link_is_up
        if topic == CardDrawn.TOPIC:
            self._first_card = self._first_card or (event, position)

    def conclude(self, aggregate: Aggregate | None) -> Fault | None:
        """All of this aggregate's events have been shown."""
        fault = self._fault
        if isinstance(aggregate, Round) and self._first_card:
            table, (event, position) = str(aggregate.table), self._first_card
            if position < self._first_cards.get(table, 0):
                fault = fault or Fault(event, _AGAIN)
            self._first_cards[table] = position
        self._first_card, self._last, self._fault = None, (-1, False), None
        return fault
