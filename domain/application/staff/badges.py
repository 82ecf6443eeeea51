"""A badge and a PIN, which stand in for a name and a password at somebody's screen."""

import re

from werkzeug.security import generate_password_hash

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.staff.sessions import authenticate, judge_secret
from domain.application.staff.tokens import tell_pit
from domain.application.use_cases import command, needs
from domain.errors import BadValue, WrongMoment
from domain.language import _
from domain.model.base import clean_text
from domain.model.staff import Staff
from domain.model.swipe import card_number
from domain.model.wordings import Alarm
from domain.saved_text import half_width
from domain.store import credentials
from domain.views.directory import get_by_name

_PIN = re.compile("[0-9]{4,6}")  # shorter than any password, so that one field can take either


def is_pin(secret: str) -> bool:
    return bool(_PIN.fullmatch(secret))


def second_at_the_screen(casino: Casino, name_or_badge: str, secret: str) -> Actor:
    """Check a name and its password, or a badge and its PIN."""
    if not is_pin(secret):
        return authenticate(casino, name_or_badge, secret)
    badge = _as_kept(casino, name_or_badge)
    with casino.store.query() as sql:
        name, hashed = credentials.badge_holder(sql, badge) or (None, None)
    # An unknown badge is counted under a name that no user can have.
    return judge_secret(casino, name or f"/{badge}", secret, hashed, by_badge=True)


def check_may_take_screen(relief: Actor, secret: str) -> None:
    """A hand-over signs the relief in, and a PIN is too weak to open the back office."""
    if is_pin(secret) and (relief.may(Permission.AUDIT) or relief.may(Permission.CAGE)):
        text = _(
            "A badge does not open the back office. {name} takes over with their password.",
            name=relief.name,
        )
        raise BadValue(text, "password")


@needs(Permission.MANAGE)
def set_badge(casino: Casino, actor: Actor, name: str, badge: str, pin: str) -> None:
    """It takes the place of the user's last one, and lifts a lock-out."""
    casino.permit(actor, Permission.MANAGE)
    badge, hashed = _as_kept(casino, clean_text(card_number(badge), "badge", 40)), _hash_pin(pin)
    with casino.command(actor, Permission.MANAGE) as context:
        staff, holder = (
            get_by_name(context.tx, Staff, name),
            credentials.badge_holder(context.tx.sql, badge),
        )
        if holder and holder[0] != staff.name:
            raise BadValue(_("{name} has that badge. Take it away first.", name=holder[0]), "badge")
        staff.note_new_badge(True, context.moment)
        tell_pit(context, staff, Alarm.SUPERVISOR_BADGE)
        credentials.save_badge(context.tx.sql, staff.name, badge, hashed)


@command(Permission.MANAGE)
def remove_badge(context: CommandContext, name: str) -> None:
    staff = get_by_name(context.tx, Staff, name)
    if credentials.has_badge(context.tx.sql, staff.name):
        staff.note_new_badge(False, context.moment)
        credentials.delete_badge(context.tx.sql, staff.name)


@needs(Permission.ACCOUNT)
def change_own_pin(casino: Casino, actor: Actor, password: str, pin: str) -> None:
    """So that the admin who gave out the badge no longer knows it."""
    hashed = _hash_pin(pin)
    authenticate(casino, actor.name, password)
    with casino.command(actor, Permission.ACCOUNT) as context:
        if not credentials.has_badge(context.tx.sql, actor.name):
            raise WrongMoment(_("You have no badge. An admin gives them out."))
        get_by_name(context.tx, Staff, actor.name).note_new_badge(True, context.moment)
        credentials.save_pin_hash(context.tx.sql, actor.name, hashed)


def _as_kept(casino: Casino, typed: str) -> str:
    """With the installation's id, so that a badge has another hash in each."""
    return f"{casino.installation.id} {' '.join(card_number(half_width(typed)).split()).upper()}"


def _hash_pin(pin: str) -> str:
    if not is_pin(pin):
        raise BadValue(_("A PIN has 4 to 6 digits."), "pin")
    return generate_password_hash(pin)
