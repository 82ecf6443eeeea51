"""Reading a form or a query, and answering a form."""

import re
from collections.abc import Callable
from enum import StrEnum
from typing import TypeVar

from flask import flash, redirect, request
from flask.typing import ResponseReturnValue

from domain.errors import BadValue, SabotError, WrongMoment
from webadmin.error_pages import status_of

Choice = TypeVar("Choice", bound=StrEnum)


def submit(
    command: Callable[[], str], done: str, redraw: Callable[[SabotError], str]
) -> ResponseReturnValue:
    """`command` returns where to go next. If it is refused, the form comes back as it was typed."""
    try:
        destination = command()
    except (BadValue, WrongMoment) as problem:
        return redraw(problem), status_of(problem)
    flash(done)
    return redirect(destination, 303)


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
