"""The one ledger of what moves chips into a tray or out of it, apart from bets.

Trays, counts, reports, the API and the pages all follow `LEDGER`.
"""

from collections.abc import Mapping
from datetime import date, datetime
from typing import NamedTuple
from uuid import UUID

from domain.language import Labelled, _
from domain.model.base import Aggregate
from domain.model.book import Chair

IN, OUT = 1, -1


class Flow(Labelled):
    DROP = "drop", _("Drop")
    FILL = "fill", _("Fill")
    CREDIT = "credit", _("Credit")
    MARKER = "marker", _("Markers issued")
    REPAYMENT = "repayment", _("Markers repaid")


class Listing(NamedTuple):
    """How the pages list a movement's entries."""

    name: str  # in addresses: the list's anchor, and /<name>/<id>/void
    title: str
    when_empty: str | None = None  # without it, an empty list is left out


class Movement(NamedTuple):
    """Chips go to or from the cage on a slip, and to or from a patron by an entry in a listing."""

    sign: int  # whether the chips go in or out
    figure: str  # the name of its total in reports, the API and signed days, which never changes
    heading: str  # over that total
    slip: str | None = None  # the title of its slip
    listing: Listing | None = None
    optional: bool = False  # if so, pages and files leave its total out until a house uses it


_BUY_INS = Listing(
    "buy-ins", _("Buy-ins"), _("None in this period. The dealer enters them on the console.")
)
_MARKERS = Listing("markers", _("Markers issued"))
_REPAYMENTS = Listing("repayments", _("Markers repaid"))
LEDGER = {
    Flow.FILL: Movement(IN, "fills", _("Fills"), slip=_("Fill")),
    Flow.CREDIT: Movement(OUT, "credits", _("Credits"), slip=_("Credit")),
    Flow.DROP: Movement(OUT, "drop", _("Drop"), listing=_BUY_INS),
    Flow.MARKER: Movement(OUT, "markers_issued", _("Markers issued"), None, _MARKERS, True),
    Flow.REPAYMENT: Movement(IN, "markers_repaid", _("Markers repaid"), None, _REPAYMENTS, True),
}
SLIP_FLOWS = tuple(flow for flow, movement in LEDGER.items() if movement.slip)
LISTINGS = {flow: movement.listing for flow, movement in LEDGER.items() if movement.listing}


class LedgerEntry(NamedTuple):
    """Chips that moved between a tray and a patron. Once made, only `void_reason` changes."""

    id: UUID
    flow: Flow
    gaming_day: date
    at: datetime
    table: str
    period: int  # of the tray
    dealer: str
    chair: Chair
    patron: str
    amount: int
    void_reason: str | None
    marker: int | None = None  # its number


class Entered(Aggregate):
    """The record behind one or more entries, which the reports then sum and the pages list."""

    table: str

    @property
    def entries(self) -> list[LedgerEntry]:
        raise NotImplementedError


def net_into_tray(flows: Mapping[Flow, int]) -> int:
    return sum(LEDGER[flow].sign * amount for flow, amount in flows.items())


def by_figure(flows: Mapping[Flow, int]) -> dict[str, int]:
    return {movement.figure: flows.get(flow, 0) for flow, movement in LEDGER.items()}
