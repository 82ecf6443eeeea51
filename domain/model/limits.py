"""The table's limits, and what a supervisor is shown before letting bets pass them."""

from hashlib import sha256

from domain.errors import OutsideLimits
from domain.game.bets import KINDS
from domain.game.drawing import Side
from domain.game.money import Currency
from domain.game.rules import Rules
from domain.model.book import Stakes


def stakes_outside(wanted: Stakes, rules: Rules, currency: Currency) -> list[str]:
    """A sentence for each."""
    breaches = []
    for spot, stake in sorted(wanted.items()):
        offer = rules.bets[spot.kind]
        least, most = currency.minor(offer.minimum), currency.minor(offer.maximum)
        if stake and not least <= stake <= most:
            how, limit = (
                ("below the minimum", least) if stake < least else ("over the maximum", most)
            )
            patron = f", patron {spot.slot}" if spot.slot > 1 else ""
            breaches.append(
                f"Seat {spot.seat}{patron}: {currency.brief(stake)} is {how} of "
                f"{currency.brief(limit)} on {KINDS[spot.kind].label}."
            )
    return breaches


def gap_outside(before: Stakes, wanted: Stakes, rules: Rules, currency: Currency) -> list[str]:
    if rules.max_gap is None:
        return []
    gap, allowed = _gap({**before, **wanted}), currency.minor(rules.max_gap)
    if gap <= max(allowed, _gap(before)):
        return []
    return [
        f"The gap between Player and Banker money would be {currency.brief(gap)}, "
        f"over the limit of {currency.brief(allowed)}."
    ]


def check_approved(breaches: list[str], approver: str | None, approval: str | None) -> None:
    """An `approval` comes from the refusal that the approver read, and covers only that."""
    text = " ".join(breaches)
    needed = sha256(text.encode()).hexdigest()[:32]
    if approver is None:
        raise OutsideLimits(text, "stake", needed)
    if approval not in (None, needed):
        raise OutsideLimits(
            f"The bets have changed, and nothing was approved. {text}", "stake", needed
        )


def _gap(stakes: Stakes) -> int:
    direction = {Side.PLAYER: 1, Side.BANKER: -1, None: 0}
    return abs(sum(direction[KINDS[spot.kind].backs] * stake for spot, stake in stakes.items()))
