"""Money: an integer of minor units inside, a decimal string outside, and never a float."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from domain.errors import BadValue
from domain.game.currencies import DECIMAL_PLACES, signs_of
from domain.language import _
from domain.saved_text import half_width

# Keeps the largest payout, and the sum of very many, inside a 64-bit database integer.
MAX_MINOR_UNITS = 10**13
_TYPED = re.compile(r"(?P<whole>\d+|[1-9]\d{0,2}(,\d{3})+)?(\.(?P<fraction>\d+))?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Currency:
    code: str
    digits: int

    @staticmethod
    def named(code: str) -> "Currency":
        """A currency in use today. An installation's own comes from its store instead."""
        if code.upper() not in DECIMAL_PLACES:
            raise BadValue(
                _(
                    "{code} is not a currency in use: give an ISO 4217 code such as USD.",
                    code=repr(code[:40]),
                )
            )
        return Currency(code.upper(), DECIMAL_PLACES[code.upper()])

    def minor(self, amount: Decimal) -> int:
        """An amount in minor units. One that is finer than the currency is refused."""
        scaled = amount.scaleb(self.digits)
        if scaled != scaled.to_integral_value():
            raise self._too_precise(amount)
        if scaled > MAX_MINOR_UNITS:
            most = self.shown(MAX_MINOR_UNITS)
            raise BadValue(_("{sum} is too large: the most is {most}.", sum=amount, most=most))
        return int(scaled)

    def parse(self, typed: str) -> int:
        """An amount as people type it: `1,000`, ` 25 `, `25.5`, `$25`."""
        text = half_width(typed).strip()
        if len(text) > 30:
            raise BadValue(_("That amount is too long."))
        if not _TYPED.fullmatch(text):
            text = _signs_around(self.code).sub("", " ".join(text.split()))
        if text.startswith("-"):
            raise BadValue(_("An amount cannot be negative."))
        match = _TYPED.fullmatch(text)
        if not text or not match:
            like = self.shown(125000)
            raise BadValue(
                _("{text} is not an amount: type it like {like}.", text=repr(typed), like=like)
            )
        if len(match["fraction"] or "") > self.digits:
            raise self._too_precise(text)
        if self.digits == 3 and text.count(",") == 1 and "." not in text:
            raise BadValue(
                _("{sum} is ambiguous in {code}: leave out the comma.", sum=text, code=self.code)
            )
        return self.minor(Decimal(text.replace(",", "")))

    def plain(self, minor: int) -> str:
        """For programs: `1250.00`."""
        return f"{Decimal(minor).scaleb(-self.digits):f}"

    def from_plain(self, text: str) -> int:
        """The inverse of `plain`, for Sabot's own records. What people type goes to `parse`."""
        return int(Decimal(text).scaleb(self.digits))

    def shown(self, minor: int) -> str:
        """For people: `1,250.00`."""
        return f"{Decimal(minor).scaleb(-self.digits):,f}"

    def brief(self, minor: int) -> str:
        """For a glance: `1,250`, but `12.50`."""
        return self.shown(minor).removesuffix("." + "0" * self.digits)

    def _too_precise(self, amount: Decimal | str) -> BadValue:
        values = {"sum": amount, "code": self.code, "digits": self.digits}
        if self.digits:  # no currency has just one
            return BadValue(
                _("{sum} is too precise: {code} has {digits} decimal places.", **values)
            )
        return BadValue(_("{sum} is too precise: {code} has no decimal places.", **values))


@cache
def _signs_around(code: str) -> re.Pattern[str]:
    signs = sorted(signs_of(code), key=len, reverse=True)
    # `Rs.50` is not half a rupee, and `5K` is not five kina.
    before = "|".join(re.escape(sign) + r"(?!\.)" * sign[-1].isalpha() for sign in signs)
    after = "|".join(re.escape(sign) for sign in signs if sign not in ("K", "M"))
    return re.compile(rf"^(?:(?:{before}) ?){{1,2}}|(?: ?(?:{after})){{1,2}}$", re.IGNORECASE)
