"""Rules profiles."""

from flask import render_template, request, url_for

from domain.application.audit.queries import significant_events
from domain.application.edits import fingerprint
from domain.application.tables import profiles
from domain.errors import SabotError
from domain.game.rules_file import BUILT_IN, parse_rules
from domain.language import _
from domain.model.profile import Profile
from domain.views.log.significant import LogFilter
from webadmin.schemas.fields import Values
from webadmin.schemas.page_requests import PageQuery, from_address
from webadmin.schemas.tables import NewProfile, ProfileEdit
from webadmin.site.context import run
from webadmin.site.forms import Notice, Pages

blueprint = Pages("admin_rules", __name__, url_prefix="/admin/rules")


@blueprint.get("")
def every_profile(problem: SabotError | None = None) -> str:
    texts = {name: run(profiles.text, name) for name in run(profiles.names)}
    return render_template(
        "admin/profiles.html",
        profiles={name: parse_rules(text) for name, text in texts.items()},
        followers=run(profiles.followers),
        built_in=BUILT_IN,
        draft=texts.get(request.args.get("copy", ""), 'extends = "standard"\n'),
        problem=problem,
    )


@blueprint.form("", profiles.add, NewProfile, every_profile)
def add(given: Values) -> Notice:
    page = url_for(".profile", name=run(profiles.add, given["name"], given["rules"]))
    return Notice(_("The profile is added. Choose it in a table's settings."), to=page)


@blueprint.get("/<name>")
def profile(name: str, problem: SabotError | None = None) -> str:
    text = run(profiles.text, name)
    rules, changes = parse_rules(text), LogFilter(aggregate=Profile.id_of(name))
    return render_template(
        "admin/profile.html",
        rules=rules,
        text=text,
        seen=fingerprint(text),
        is_built_in=name in BUILT_IN,
        followers=run(profiles.followers).get(rules.name, []),
        history=run(significant_events, changes, from_address(PageQuery)["before"]),
        problem=problem,
    )


@blueprint.form("/<name>", profiles.change, ProfileEdit, profile)
def change(given: Values, name: str) -> Notice:
    run(profiles.change, name, given["rules"], given["seen"])
    return Notice(_("The rules are saved. Tables follow them from their next round."))
