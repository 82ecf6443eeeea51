"""The one ledger of what moves chips into a tray or out of it, apart from bets.

Trays, counts, reports, the API and the pages all follow `LEDGER`.
"""

from collections.abc import Mapping
from typing import NamedTuple

from domain.language import Labelled, _

IN, OUT = 1, -1


class Flow(Labelled):
    DROP = "drop", _("Drop")
    FILL = "fill", _("Fill")
    CREDIT = "credit", _("Credit")


class Movement(NamedTuple):
    sign: int  # whether the chips go in or out
    figure: str  # the name of its total in reports, the API and signed days, which never changes
    heading: str  # over that total
    slip: str | None = None  # the title of its slip, if it is made on one
    listed_in: str = "slips"  # the read table of its entries, which its total links to


LEDGER = {
    Flow.FILL: Movement(IN, "fills", _("Fills"), slip=_("Fill")),
    Flow.CREDIT: Movement(OUT, "credits", _("Credits"), slip=_("Credit")),
    Flow.DROP: Movement(OUT, "drop", _("Drop"), listed_in="buy_ins"),
}
SLIP_FLOWS = tuple(flow for flow, movement in LEDGER.items() if movement.slip)


def net_into_tray(flows: Mapping[Flow, int]) -> int:
    return sum(LEDGER[flow].sign * amount for flow, amount in flows.items())


def by_figure(flows: Mapping[Flow, int]) -> dict[str, int]:
    return {movement.figure: flows.get(flow, 0) for flow, movement in LEDGER.items()}
