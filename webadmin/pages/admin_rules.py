"""Rules profiles."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from domain.application.access import Permission
from domain.application.edits import fingerprint
from domain.application.tables import settings as tables
from domain.errors import BadValue, SabotError
from domain.game.rules_file import BUILT_IN, parse_rules
from domain.model.profile import Profile
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.views.directory import everyone, get_by_name
from domain.views.log.significant import LogFilter, significant_page
from webadmin.site.context import actor, casino
from webadmin.site.forms import Caution, query_number, saved, submit, typed

blueprint = Blueprint("admin_rules", __name__, url_prefix="/admin/rules")


@blueprint.get("")
def every_profile(problem: SabotError | None = None) -> str:
    with casino().read(actor(), Permission.AUDIT) as cache:
        texts = {name: tables.profile_text(cache, name) for name in tables.profile_names(cache.sql)}
        followers = _followers(cache)
    return render_template(
        "admin/profiles.html",
        profiles={name: parse_rules(text) for name, text in texts.items()},
        followers=followers,
        built_in=BUILT_IN,
        draft=texts.get(request.args.get("copy", ""), 'extends = "standard"\n'),
        problem=problem,
    )


@blueprint.post("")
def add() -> ResponseReturnValue:
    def command() -> str:
        name = " ".join(typed("name").split())
        with casino().read(actor(), Permission.MANAGE) as cache:
            if name.isprintable() and cache.find(Profile, Profile.id_of(name)):
                raise BadValue(f"There is already a profile named {name!r}.", "name")
        stored = tables.save_profile(casino(), actor(), name, typed("rules"), fingerprint(None))
        return url_for(".profile", name=stored)

    return submit(
        command,
        "The profile is added. Choose it in a table's settings.",
        every_profile,
        Permission.MANAGE,
    )


@blueprint.get("/<name>")
def profile(name: str, problem: SabotError | None = None) -> str:
    with casino().read(actor(), Permission.AUDIT) as cache:
        text, followers = tables.profile_text(cache, name), _followers(cache)
        wanted = LogFilter(aggregate=Profile.id_of(name))
        history = significant_page(cache.sql, casino().currency, wanted, query_number("before"))
    rules = parse_rules(text)
    return render_template(
        "admin/profile.html",
        rules=rules,
        text=text,
        seen=fingerprint(text),
        is_built_in=name in BUILT_IN,
        followers=followers.get(rules.name, []),
        history=history,
        problem=problem,
    )


@blueprint.post("/<name>")
def change(name: str) -> ResponseReturnValue:
    def present() -> tuple[str, str]:
        with casino().read(actor(), Permission.MANAGE) as cache:
            stored = get_by_name(cache, Profile, name)
            return stored.name, stored.rules

    def command() -> str | Caution:
        stored, before = present()
        tables.save_profile(casino(), actor(), stored, typed("rules"), request.form.get("seen"))
        return saved(present()[1] != before, url_for(".profile", name=stored))

    done = "The rules are saved. Tables follow them from their next round."
    return submit(command, done, lambda problem: profile(name, problem), Permission.MANAGE)


def _followers(cache: AggregateCache) -> dict[str, list[str]]:
    """Profile -> the tables that follow it."""
    followers: dict[str, list[str]] = {}
    for table in everyone(cache, Table):
        followers.setdefault(table.settings.profile, []).append(table.name)
    return followers
