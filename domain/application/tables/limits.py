"""A supervisor's choice among the limits that an admin has approved."""

from typing import NamedTuple

from domain.application.access import Permission
from domain.application.contexts import CommandContext, QueryContext
from domain.application.edits import check_unchanged, fingerprint
from domain.application.tables.settings import follow, profile_text
from domain.application.use_cases import command, query
from domain.errors import BadValue
from domain.game.rules import Rules
from domain.game.stored_rules import stored_rules
from domain.language import _
from domain.model.table import Table
from domain.views.directory import get_by_name


class Choices(NamedTuple):
    own: Rules  # the profile's
    presets: dict[str, Rules]
    seen: str  # for `set_limits`


@query(Permission.VIEW, brief=True)
def choices(context: QueryContext, name: str) -> Choices:
    table = context.table(name)
    text = profile_text(context.cache, table.settings.profile)
    own = stored_rules(text)
    presets = {preset: own.with_preset(preset) for preset in own.presets}
    return Choices(own, presets, fingerprint(table.preset, text))


@command(Permission.SUPERVISE)
def set_limits(
    context: CommandContext,
    name: str,
    preset: str | None,
    keep_minimums: bool = True,
    seen: str | None = None,
) -> None:
    """From the next round. None gives the table its profile's own limits again."""
    table = get_by_name(context.tx, Table, name)
    if preset == table.preset:  # a second tap is not a stale one
        return
    text = profile_text(context.tx, table.settings.profile)
    check_unchanged(seen, _("the limits of {table}", table=table.name), table.preset, text)
    if preset is not None and preset not in stored_rules(text).presets:
        problem = _(
            "The rules of {table} have no preset {name}.", table=table.name, name=repr(preset[:40])
        )
        raise BadValue(problem, "preset")
    follow(context, table, text, preset, keep_minimums)
