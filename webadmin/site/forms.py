"""Reading a form or a query, and answering a form."""

import re
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple, TypeVar

from flask import flash, redirect, request
from flask.typing import ResponseReturnValue

from domain.application.access import Permission
from domain.errors import BadValue, NotSignedIn, SabotError
from webadmin.site.context import actor, casino
from webadmin.site.error_pages import status_of

Choice = TypeVar("Choice", bound=StrEnum)


class Caution(NamedTuple):
    """An outcome that earns no tick: nothing changed, or what was stored needs a person."""

    destination: str
    message: str


def submit(
    command: Callable[[], str | Caution],
    done: str,
    redraw: Callable[[SabotError], str],
    needs: Permission = Permission.VIEW,
) -> ResponseReturnValue:
    """`command` returns where to go next. If it is refused, the form comes back as it was typed.

    Somebody without the permission that it `needs` never had the form, and gets the plain refusal.
    """
    casino().permit(actor(), needs)
    try:
        outcome = command()
    except NotSignedIn:
        raise
    except SabotError as problem:
        return redraw(problem), status_of(problem)
    if isinstance(outcome, Caution):
        flash(outcome.message, "attention")
        return redirect(outcome.destination, 303)
    flash(done)
    return redirect(outcome, 303)


def saved(changed: bool, destination: str) -> str | Caution:
    return destination if changed else Caution(destination, "Nothing was changed.")


def typed(name: str) -> str:
    return request.form.get(name, "")


def choice(kind: type[Choice], name: str, text: str) -> Choice:
    if text not in list(kind):
        raise BadValue(f"The {name} must be one of {', '.join(kind)}.", name)
    return kind(text)


def query_number(name: str) -> int | None:
    text = request.args.get(name, "")
    if text and not re.fullmatch("[0-9]{1,15}", text):
        raise BadValue(f"In the address, {name} must be a whole number.", name)
    return int(text) if text else None
