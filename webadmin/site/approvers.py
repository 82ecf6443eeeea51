"""A second person, who gives their own credentials at somebody's screen."""

from domain.application.access import Actor
from domain.application.staff import badges
from domain.errors import BadValue, Forbidden, NotSignedIn
from domain.language import _
from webadmin.schemas.fields import Values
from webadmin.site.context import casino


class WrongPassword(Forbidden):
    """Not a 401: the caller's own token or session is still good."""

    code = "wrong_password"


def holder_of(credentials: Values, field: str) -> Actor:
    try:
        return badges.second_at_the_screen(casino(), credentials["name"], credentials["password"])
    except NotSignedIn as refusal:
        raise WrongPassword(refusal.message, field) from refusal


def approver(given: Values) -> Actor | None:
    return holder_of(given["approver"], "approver") if given["approver"] else None


def second_person(given: Values) -> Actor:
    if second := approver(given):
        return second
    raise BadValue(_("This takes two people: give the other's credentials."), "approver")
