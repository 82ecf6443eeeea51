"""A finding in plain words: what was seen, how often chance does that, and what it has cost."""

from typing import NamedTuple

from domain.game.money import Currency
from domain.language import _, joined
from domain.model.matter import FindingKind
from domain.views.protection.findings import Finding

_RAREST_SAID = 10**12


class Told(NamedTuple):
    seen: str
    chance: str
    cost: str

    @property
    def text(self) -> str:
        return joined(self)


def told(finding: Finding, currency: Currency) -> Told:
    return Told(_seen(finding, currency), _chance(finding), _cost(finding, currency))


def _seen(finding: Finding, currency: Currency) -> str:
    values = {
        "who": joined((subject.label for subject in finding.subjects), _(" and ")),
        "rounds": len(finding.steps),
        "observed": round(finding.observed),
        "expected": round(finding.expected),
    }
    match finding.kind:
        case FindingKind.FIRST_CARD:
            return _(
                "{who} bet on the side that the first card went on to favour in {observed:,} of "
                "{rounds:,} rounds, where guessing gets about {expected:,}.",
                **values,
            )
        case FindingKind.COUNTING:
            return _(
                "{who} placed {share:.0%} of their stakes on {bet} when the cards left favoured "
                "it, "
                "where betting blind would place about {usual:.0%}.",
                share=finding.observed / finding.staked,
                usual=finding.expected / finding.staked,
                bet=finding.bet_label,
                **values,
            )
        case FindingKind.WINNING:
            return _(
                "{who} came out {amount} better than the exact odds give, over {rounds:,} rounds.",
                amount=currency.brief(finding.cost - round(finding.expected)),
                **values,
            )
        case FindingKind.OFFSETTING:
            return _(
                "{who} had matching stakes on opposite sides in {observed:,} of {rounds:,} rounds.",
                **values,
            )
        case FindingKind.RULINGS:
            return _(
                "Under {staff}, {favours:,} of {rounds:,} rulings that changed what {who} was paid "
                "went in that patron's favour.",
                staff=joined(finding.staff, _(" and ")),
                favours=sum(step.cost > 0 for step in finding.steps),
                **values,
            )
        case FindingKind.LATE_BETS:
            return _(
                "{who} tried to bet after the first card in {rounds:,} rounds, and would have "
                "gained in {observed:,} of them.",
                **values,
            )


def _chance(finding: Finding) -> str:
    if finding.chance is None:
        return {
            FindingKind.OFFSETTING: _("Stakes that are chosen apart seldom match for long."),
            FindingKind.RULINGS: _("Honest mistakes fall both ways."),
            FindingKind.LATE_BETS: _("Bets that are merely slow win about half the time."),
        }[finding.kind]
    rarity = int(min(1 / finding.chance, _RAREST_SAID))
    scale = 10 ** (len(str(rarity)) - 2)  # rounded down, so that it stays true
    many = rarity // scale * scale
    if finding.kind is FindingKind.COUNTING:  # whose guarantee is not exact
        return _("Chance does that to about 1 honest patron in {many:,}, or fewer.", many=many)
    return _("Chance does that to at most 1 honest patron in {many:,}.", many=many)


def _cost(finding: Finding, currency: Currency) -> str:
    values = {"amount": currency.brief(abs(finding.cost)), "staked": currency.brief(finding.staked)}
    if finding.kind is FindingKind.LATE_BETS:
        return _("Those bets came to {staked}, and none was paid.", **values)
    if finding.kind is FindingKind.RULINGS and finding.cost > 0:
        return _("The rulings have cost the house {amount}.", **values)
    if finding.cost > 0:
        return _("It has cost the house {amount}, on {staked} staked.", **values)
    return _("So far the house has won {amount} of the {staked} staked.", **values)
