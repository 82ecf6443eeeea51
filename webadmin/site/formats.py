"""How templates write money and time.

    125000 | money      1,250.00        moment | local            2026-03-01 21:04:05 HKT
    125000 | brief      1,250           moment | clock            21:04:05
    125000 | signed     +1,250.00       moment | clock(ms=true)   21:04:05.120
    gaming_day | day    2026-03-01      moment | local_day        2026-03-01

A date is written as the reader's locale writes it. A clock has 24 hours in every language.

An amount is minor units, or the decimal string of a round record. A moment is a datetime, or the
UTC text of a record. Either may be None.
"""

from datetime import datetime
from decimal import Decimal

from babel.numbers import format_compact_decimal
from flask import Flask

from domain.application.installation import Installation
from domain.game.outcome import Winner
from domain.language import current_catalogue, day_text, locale_of, pgettext
from domain.model.alert import AlertKind
from domain.model.ledger import LEDGER
from domain.model.round_state import Flag, Status
from domain.model.slip import SlipStatus
from domain.model.staff import Role
from domain.model.tray import Purpose
from domain.views.money.debts import moves_of
from domain.views.tables.limits import span_of

Amount = int | str | None
Time = datetime | str | None
NOTHING = "–"
# For a code that comes from a row or a record: `Status(record.status).label`.
_LABELLED = (AlertKind, Flag, Purpose, Role, SlipStatus, Status, Winner)
_INITIALS = {
    Winner.BANKER: pgettext("Banker's initial", "B"),
    Winner.PLAYER: pgettext("Player's initial", "P"),
    Winner.TIE: pgettext("a tie's initial", "T"),
}


def compact(whole_units: Decimal) -> str:
    """For the face of a chip. English counts in thousands, and Chinese in tens of thousands."""
    locale = locale_of(current_catalogue())
    return format_compact_decimal(whole_units, locale=locale, fraction_digits=9)


def register(app: Flask, installation: Installation) -> None:
    currency, zone = installation.currency, installation.timezone

    def minor(amount: int | str) -> int:
        return amount if isinstance(amount, int) else currency.from_plain(amount)

    def money(amount: Amount) -> str:
        return NOTHING if amount is None else currency.shown(minor(amount)).replace("-", "−")

    def brief(amount: Amount) -> str:
        return NOTHING if amount is None else currency.brief(minor(amount)).replace("-", "−")

    def signed(amount: Amount) -> str:
        return ("+" if amount is not None and minor(amount) > 0 else "") + money(amount)

    def here(moment: datetime | str) -> datetime:
        parsed = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
        return parsed.astimezone(zone)

    def clock(moment: Time, ms: bool = False) -> str:
        if moment is None:
            return NOTHING
        return here(moment).time().isoformat("milliseconds" if ms else "seconds")

    def local(moment: Time, ms: bool = False) -> str:
        if moment is None:
            return NOTHING
        return f"{day_text(here(moment).date())} {clock(moment, ms)} {here(moment).tzname()}"

    app.add_template_filter(day_text, "day")
    app.add_template_filter(lambda moment: day_text(here(moment).date()), "local_day")
    app.add_template_filter(lambda moment: here(moment).tzname(), "zone")
    app.add_template_filter(lambda rules, main=True: span_of(rules, currency, main), "span")
    app.jinja_env.globals.update(
        {kind.__name__: kind for kind in _LABELLED},
        ledger=LEDGER,
        flow_headings={movement.figure: movement.heading for movement in LEDGER.values()},
        initials=_INITIALS,
        moves_of=moves_of,
    )
    for function in (minor, money, brief, signed, compact, clock, local):
        app.add_template_filter(function)
