"""What the `sabot` command and the site offer to programs, as plain data."""

import click

from webadmin.cli import sabot


def commands(group=sabot, path="sabot"):
    """Each command's parameters: their names, whether they are required, and their choices."""
    found = {}
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        found[f"{path} {name}"] = {
            spelling: {
                "required": parameter.required,
                "takes_value": not getattr(parameter, "is_flag", False),
                "choices": [str(choice) for choice in getattr(parameter.type, "choices", [])],
            }
            for parameter in command.params
            for spelling in (*parameter.opts, *parameter.secondary_opts)
        }
        if isinstance(command, click.Group):
            found |= commands(command, f"{path} {name}")
    return found


def routes(app):
    return sorted(
        f"{method} {rule.rule}"
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    )
