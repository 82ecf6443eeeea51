"""Looking at rules profiles, and saving one that is meant to be new or meant to exist."""

from domain.application.access import Permission
from domain.application.contexts import CommandContext, QueryContext
from domain.application.tables.settings import profile_names, profile_text, save_profile
from domain.application.use_cases import command, query, rows_query
from domain.errors import BadValue
from domain.language import _
from domain.model.base import clean_name
from domain.model.profile import Profile
from domain.model.table import Table
from domain.views.directory import everyone, get_by_name

names = rows_query(Permission.AUDIT, profile_names)


@query(Permission.AUDIT, brief=True)
def text(context: QueryContext, name: str) -> str:
    return profile_text(context.cache, name)


@query(Permission.AUDIT, brief=True)
def followers(context: QueryContext) -> dict[str, list[str]]:
    """Profile -> the tables that follow it."""
    found: dict[str, list[str]] = {}
    for table in everyone(context.cache, Table):
        found.setdefault(table.settings.profile, []).append(table.name)
    return found


@command(Permission.MANAGE)
def add(context: CommandContext, name: str, toml: str) -> str:
    name = clean_name(name)
    if context.tx.find(Profile, Profile.id_of(name)):
        raise BadValue(_("There is already a profile named {name}.", name=repr(name)), "name")
    return save_profile(context.casino, context.actor, name, toml)


@command(Permission.MANAGE)
def change(context: CommandContext, name: str, toml: str, seen: str | None) -> str:
    name = get_by_name(context.tx, Profile, name).name
    return save_profile(context.casino, context.actor, name, toml, seen)
