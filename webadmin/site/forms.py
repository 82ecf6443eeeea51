"""Answering a form."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple
from urllib.parse import urldefrag

from flask import Blueprint, Response, flash, redirect, url_for
from flask.typing import ResponseReturnValue

from domain.application.failures import has_stored_events
from domain.errors import BadValue, NotSignedIn, SabotError
from domain.language import _
from webadmin.schemas.fields import Request
from webadmin.schemas.page_requests import from_form
from webadmin.site.context import permit
from webadmin.site.error_pages import status_of
from webadmin.site.language import translated

View = Callable[..., ResponseReturnValue]


class Notice(NamedTuple):
    """What a form did. It earns a tick only if something was stored, and needs nobody."""

    text: str
    unchanged: str = _("Nothing was changed.")  # said instead, if no event was stored
    to: str | None = None  # by default, back to the form's page
    needs_attention: bool = False


class Pages(Blueprint):
    """The pages of one subject, with their forms."""

    def form(
        self,
        path: str,
        use_case: Callable[..., object],
        takes: type[Request],
        page: Callable[..., str | Response],
    ) -> Callable[[Callable[..., Notice | str]], View]:
        """The view is given the form's values and the URL's parts, and returns a notice or a page.

        If it is refused, `page` is drawn with the `problem`, and shows what was typed. Somebody
        whose role may not use the `use_case` never had the form, and gets the plain refusal.
        """
        of_the_page = inspect.signature(page).parameters

        def declare(view: Callable[..., Notice | str]) -> View:
            @wraps(view)
            def answer(**url_parts: Any) -> ResponseReturnValue:
                permit(use_case)
                here = {name: part for name, part in url_parts.items() if name in of_the_page}
                try:
                    outcome = view(from_form(takes), **url_parts)
                except NotSignedIn:
                    raise
                except SabotError as problem:
                    if problem.field == "approver":  # a form has their name and password apart
                        problem = BadValue(problem.message, "password")
                    return page(**here, problem=problem), status_of(problem)
                if isinstance(outcome, str):
                    return outcome
                return _tell(outcome, outcome.to or url_for(f".{page.__name__}", **here))

            return self.post(path)(answer)

        return declare


def _tell(notice: Notice, destination: str) -> ResponseReturnValue:
    if not has_stored_events():
        flash(translated(notice.unchanged), "attention")
        return redirect(urldefrag(destination).url, 303)  # the top, where that is said
    flash(translated(notice.text), "attention" if notice.needs_attention else "message")
    return redirect(destination, 303)
