"""Reading the forms that move chips: a count by denomination, and a second person's signature."""

import re
from collections import Counter

from flask import request

from domain.application.access import Actor, Permission
from domain.application.staff import sessions
from domain.errors import BadValue, NotSignedIn
from domain.views.money.trays import SMALL_CHANGE
from webadmin.site.context import actor, casino
from webadmin.site.forms import typed


def whole_number(name: str) -> int:
    text = typed(name).strip()
    if not re.fullmatch(r"[0-9]{1,13}|[0-9]{1,3}(,[0-9]{3}){1,3}", text):
        raise BadValue(f"{text[:30]!r} is not a whole number.", name)
    return int(text.replace(",", ""))


def amount(name: str) -> int:
    try:
        return casino().currency.parse(typed(name))
    except BadValue as error:
        raise BadValue(str(error), name) from error


def typed_chips(form: str) -> dict[int, int] | None:
    """From the fields `<form>-<denomination>`. None if all of them are blank."""
    chips: Counter[int] = Counter()
    for name in request.form:
        if (field := re.fullmatch(f"{form}-([0-9]{{1,14}})", name)) and typed(name).strip():
            denomination = int(field[1])
            chips[denomination] += (amount if denomination == SMALL_CHANGE else whole_number)(name)
    return dict(chips) if chips else None


def second_person() -> Actor:
    casino().permit(actor(), Permission.DEAL)
    try:
        return sessions.authenticate(casino(), typed("signer"), typed("password"))
    except NotSignedIn as error:
        raise BadValue(str(error), "password") from error


def asker_and_supervisor() -> tuple[Actor, Actor]:
    """Either of the two may be the one whose screen this is."""
    other = second_person()
    return (actor(), other) if other.may(Permission.SUPERVISE) else (other, actor())
