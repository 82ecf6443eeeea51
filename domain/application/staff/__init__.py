"""Staff, and how they prove who they are."""

from domain.application.staff.accounts import add_user, change_user, reset_password
from domain.application.staff.tokens import add_display_link, add_token, grants, revoke
from domain.store.credentials import Grant, GrantKind

__all__ = [
    "Grant",
    "GrantKind",
    "add_display_link",
    "add_token",
    "add_user",
    "change_user",
    "grants",
    "reset_password",
    "revoke",
]
