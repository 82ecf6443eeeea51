"""Staff, and how they prove who they are."""

from domain.application.staff.accounts import add_user, change_user, reset_password
from domain.application.staff.tokens import add_display_link, add_token, grants, revoke

__all__ = [
    "add_display_link",
    "add_token",
    "add_user",
    "change_user",
    "grants",
    "reset_password",
    "revoke",
]
