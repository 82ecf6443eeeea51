"""A supervisor's choice among the limits that an admin has approved."""

from domain.application.access import Permission
from domain.application.contexts import CommandContext
from domain.application.tables.settings import follow, profile_text
from domain.application.use_cases import command
from domain.errors import BadValue
from domain.game.stored_rules import stored_rules
from domain.language import _
from domain.model.table import Table
from domain.views.directory import get_by_name


@command(Permission.SUPERVISE)
def set_limits(
    context: CommandContext, name: str, preset: str | None, keep_minimums: bool = True
) -> None:
    """From the next round. None gives the table its profile's own limits again."""
    table = get_by_name(context.tx, Table, name)
    text = profile_text(context.tx, table.settings.profile)
    if preset is not None and preset not in stored_rules(text).presets:
        problem = _(
            "The rules of {table} have no preset {name}.", table=table.name, name=repr(preset[:40])
        )
        raise BadValue(problem, "preset")
    follow(context, table, text, preset, keep_minimums)
