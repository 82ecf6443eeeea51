"""The columns of a list of staff."""

from collections.abc import Mapping
from typing import NamedTuple

from domain.files.lists import Layout, one_of
from domain.language import _
from domain.model.base import clean_name
from domain.model.staff import Role

_ROLES = {role.value: role for role in Role}
_ROLE_WORDS = _("a role: write one of {roles}", roles=", ".join(_ROLES))
_SWITCH = dict.fromkeys(("yes", "true", "1"), True) | dict.fromkeys(("no", "false", "0"), False)
_SWITCH_WORDS = _("yes or no")


class ListedUser(NamedTuple):
    name: str
    role: Role
    enabled: bool | None


def _user(cells: Mapping[str, str]) -> tuple[str, ListedUser]:
    name, role = clean_name(cells["name"]), one_of(cells["role"], _ROLES, _ROLE_WORDS)
    enabled = one_of(cells["enabled"], _SWITCH, _SWITCH_WORDS) if cells.get("enabled") else None
    return name.casefold(), ListedUser(name, role, enabled)


STAFF = Layout(
    columns={"name": ("user", "username"), "role": (), "enabled": ()},
    required=["name", "role"],
    most_rows=2000,
    parse=_user,
    refuses_secrets=True,
)
