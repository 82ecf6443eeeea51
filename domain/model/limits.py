"""The table's limits, and what a supervisor is shown before letting bets pass them."""

import json
from hashlib import sha256

from domain.errors import OutsideLimits
from domain.game.drawing import Side
from domain.game.money import Currency
from domain.game.rules import Rules
from domain.language import _, joined
from domain.model.book import Stakes
from domain.model.message import facts_of
from domain.model.wordings import Breach


def stakes_outside(
    wanted: Stakes, rules: Rules, currency: Currency, kept: Stakes | None = None
) -> list[str]:
    """A sentence for each. `kept` has the lower minimums that seated patrons were left."""
    breaches: list[str] = []
    for spot, stake in sorted(wanted.items()):
        offer = rules.bets[spot.kind]
        least, most = currency.minor(offer.minimum), currency.minor(offer.maximum)
        least = min(least, (kept or {}).get(spot, least))
        if stake and not least <= stake <= most:
            breach, limit = (Breach.MINIMUM, least) if stake < least else (Breach.MAXIMUM, most)
            amounts = {"stake": currency.plain(stake), "limit": currency.plain(limit)}
            bet = rules.own_labels.get(spot.kind, spot.kind)
            breaches.append(breach(chair=list(spot.chair), bet=bet, **amounts))
    return breaches


def totals_outside(before: Stakes, wanted: Stakes, rules: Rules, currency: Currency) -> list[str]:
    """The limits on the table as a whole. A change that brings a total down never breaks them."""
    breaches = _gap_outside(before, wanted, rules, currency)
    for kind in sorted({spot.kind for spot in wanted}):
        if (cap := rules.bets[kind].cap) is None:
            continue
        was, total = (_total(stakes, kind) for stakes in (before, {**before, **wanted}))
        if total > max(was, currency.minor(cap)):
            amounts = {"stake": currency.plain(total), "limit": currency.plain(currency.minor(cap))}
            breaches.append(Breach.CAP(bet=rules.own_labels.get(kind, kind), **amounts))
    return breaches


def _total(stakes: Stakes, kind: str) -> int:
    return sum(stake for spot, stake in stakes.items() if spot.kind == kind)


def _gap_outside(before: Stakes, wanted: Stakes, rules: Rules, currency: Currency) -> list[str]:
    if rules.max_gap is None:
        return []
    gap, allowed = _gap({**before, **wanted}, rules), currency.minor(rules.max_gap)
    if gap <= max(allowed, _gap(before, rules)):
        return []
    return [Breach.GAP(stake=currency.plain(gap), limit=currency.plain(allowed))]


def check_approved(breaches: list[str], approver: str | None, approval: str | None) -> None:
    """An `approval` comes from the refusal that the approver read, and covers only that."""
    text = joined(breaches)
    needed = sha256(json.dumps(facts_of(breaches)).encode()).hexdigest()[:32]
    if approver is None:
        raise OutsideLimits(text, "stake", needed)
    if approval not in (None, needed):
        raise OutsideLimits(
            _("The bets have changed, and nothing was approved. {text}", text=text), "stake", needed
        )


def _gap(stakes: Stakes, rules: Rules) -> int:
    direction = {Side.PLAYER: 1, Side.BANKER: -1, None: 0}
    return abs(
        sum(direction[rules.kind(spot.kind).backs] * stake for spot, stake in stakes.items())
    )
