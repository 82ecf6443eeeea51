"""What a bet pays: exactly, and then rounded as the house says."""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from domain.game.bets import LOSE, PUSH
from domain.game.money import Currency
from domain.game.outcome import Outcome
from domain.game.rules import Rules
from domain.language import _, joined


class Payout(NamedTuple):
    """Amounts are minor units, with the stake left out."""

    line: str  # the winning line, PUSH or LOSE
    net: int  # the patron's gain or loss, after commission
    commission: int


def net_per_unit(rules: Rules, kind: str, line: str) -> Fraction:
    """What a stake of one gains or loses on this line, after commission and before rounding."""
    if line in (PUSH, LOSE):
        return Fraction(0 if line == PUSH else -1)
    odds = Fraction(rules.bets[kind].odds[line])
    if rules.kind(kind).commissioned:
        return odds * (1 - Fraction(rules.commission_percent) / 100)
    return odds


def pay(rules: Rules, currency: Currency, kind: str, stake: int, outcome: Outcome) -> Payout:
    return pay_line(rules, currency, kind, stake, rules.kind(kind).judge(outcome))


def pay_line(rules: Rules, currency: Currency, kind: str, stake: int, line: str) -> Payout:
    if line in (PUSH, LOSE):
        return Payout(line, 0 if line == PUSH else -stake, 0)
    unit = 1 if rules.payout_unit is None else currency.minor(rules.payout_unit)
    gross = _rounded(rules, stake, rules.bets[kind].odds[line], unit)
    if not rules.kind(kind).commissioned:
        return Payout(line, gross, 0)
    net = _rounded(rules, stake, net_per_unit(rules, kind, line), unit)
    return Payout(line, net, gross - net)


def _rounded(rules: Rules, stake: int, odds: Decimal | Fraction, unit: int) -> int:
    numerator, denominator = odds.as_integer_ratio()
    units, remainder = divmod(stake * numerator, denominator * unit)
    return (units + (remainder > 0 and rules.rounding == "up")) * unit


def working(
    rules: Rules, currency: Currency, kind: str, stake: int, payout: Payout, marked: bool = False
) -> str:
    """How a recorded payout was reached, in words."""
    if payout.line in (PUSH, LOSE):
        return _("A push: the stake is returned") if payout.line == PUSH else _("The stake is lost")
    odds = rules.bets[kind].odds[payout.line]
    steps = [_("{stake} at {odds} to 1", stake=currency.shown(stake), odds=f"{odds:f}")]
    if rules.kind(kind).commissioned:
        rate, taken = f"{rules.commission_percent:f}%", currency.shown(payout.commission)
        if marked:
            steps.append(_("less {rate} commission ({amount}, marked)", rate=rate, amount=taken))
        else:
            steps.append(_("less {rate} commission ({amount})", rate=rate, amount=taken))
    if stake * net_per_unit(rules, kind, payout.line) != payout.net:
        steps.append(_("rounded up") if rules.rounding == "up" else _("rounded down"))
    win, net = rules.kind(kind).lines[payout.line], currency.shown(payout.net)
    return _("{win}: {steps} = {net}", win=win, steps=joined(steps, ", "), net=net)
