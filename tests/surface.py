"""What the `sabot` command, the site and the Python packages offer to programs, as plain data."""

import inspect
import pkgutil
from enum import Enum
from importlib import import_module

import click

from domain.application.casino import Casino
from domain.model.base import Aggregate
from webadmin.app import create_app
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


def python_names():
    """Lines such as `module:Class.method(first, optional=)`, for all that is promised."""
    promised = {
        "domain.game": lambda _thing: True,
        "shoe_driver.protocols": lambda _thing: True,
        "domain.model": lambda thing: inspect.isclass(thing) and issubclass(thing, Aggregate),
        "domain.application": lambda thing: thing is Casino or _takes_a_casino(thing),
    }
    lines = [_line("webadmin.app:create_app", create_app)]
    for package, is_promised in promised.items():
        inside = pkgutil.walk_packages(import_module(package).__path__, f"{package}.")
        for module in map(import_module, [package, *(each.name for each in inside)]):
            for name, thing in _public(module):
                if getattr(thing, "__module__", None) == module.__name__ and is_promised(thing):
                    lines += _lines(f"{module.__name__}:{name}", thing)
    return sorted(lines)


def _public(owner):
    return [(name, thing) for name, thing in vars(owner).items() if not name.startswith("_")]


def _takes_a_casino(thing):
    return inspect.isfunction(thing) and list(inspect.signature(thing).parameters)[:1] == ["casino"]


def _lines(path, thing):
    # An aggregate is made by its own methods, and an enumeration is never made.
    is_made = not (inspect.isclass(thing) and issubclass(thing, Aggregate | Enum))
    yield _line(path, thing) if is_made else path
    for name, _member in _public(thing) if inspect.isclass(thing) else ():
        yield _line(f"{path}.{name}", getattr(thing, name))


def _line(path, thing):
    if not (callable(thing) and (inspect.isroutine(thing) or inspect.isclass(thing))):
        return path
    named = (p for p in inspect.signature(thing).parameters.values() if "VAR" not in p.kind.name)
    return f"{path}({', '.join(p.name + '=' * (p.default is not p.empty) for p in named)})"
