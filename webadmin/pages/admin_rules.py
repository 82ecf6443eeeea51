"""Rules profiles."""

from flask import Response, render_template, request, url_for

from domain.application.audit.queries import significant_events
from domain.application.edits import fingerprint
from domain.application.tables import profiles
from domain.errors import SabotError
from domain.game.bets import KINDS
from domain.game.rules_file import BUILT_IN, parse_rules, rules_text
from domain.game.rules_schema import MOST_CHIPS, MOST_PRESETS, MOST_SEATS
from domain.language import _, joined
from domain.model.profile import Profile
from domain.views.log.significant import LogFilter
from domain.views.tables.house_edges import house_edges
from webadmin.schemas.fields import Values
from webadmin.schemas.page_requests import Edit, PageQuery, from_address
from webadmin.schemas.rules_form import TypedRules, fields_of
from webadmin.schemas.tables import NewProfile, ProfileEdit
from webadmin.site.context import casino, run
from webadmin.site.forms import Notice, Pages
from webadmin.site.listing import Column, at_hand, wants_file, whole

blueprint = Pages("admin_rules", __name__, url_prefix="/admin/rules")


@blueprint.get("")
def every_profile(problem: SabotError | None = None) -> str | Response:
    every = {name: parse_rules(run(profiles.text, name)) for name in run(profiles.names)}
    followers = run(profiles.followers)
    columns: list[Column[str]] = [
        Column("name", _("Name"), str),
        Column("decks", _("Decks"), lambda name: every[name].decks, "number"),
        Column("kinds_of_bet", _("Kinds of bet"), lambda name: len(every[name].bets), "number"),
        Column("reveal", _("Faces"), lambda name: every[name].reveal),
        Column("tables", _("Tables"), lambda name: len(followers.get(name, [])), "number"),
    ]
    listed = at_hand("rules", "admin_rules.every_profile", columns)
    if wants_file():
        return listed.file(whole(list(every)))
    return render_template(
        "admin/profiles.html",
        shown=listed.show(whole(list(every)), {}, from_address(PageQuery)["after"]),
        profiles=every,
        followers=followers,
        built_in=BUILT_IN,
        problem=problem,
    )


@blueprint.form("", profiles.add, NewProfile, every_profile)
def add(given: Values) -> Notice:
    toml = given["rules"]
    if given["copy"] and not toml.strip():
        toml = run(profiles.text, given["copy"])
    name = run(profiles.add, given["name"], toml)
    return _saved(name, _("The profile is added. Choose it in a table's settings."))


@blueprint.get("/<name>")
def profile(name: str, problem: SabotError | None = None, draft: str | None = None) -> str:
    """The edges are those of the `draft`, if there is one. A form that was refused has none."""
    text = run(profiles.text, name)
    rules, changes = parse_rules(text), LogFilter(aggregate=Profile.id_of(name))
    return render_template(
        "admin/profile.html",
        rules=rules,
        text=text,
        shown=fields_of(rules, casino().currency),
        kinds=KINDS,
        most={"seats": MOST_SEATS, "chips": MOST_CHIPS, "presets": MOST_PRESETS},
        draft=parse_rules(draft) if draft else None,
        edges=None if problem else house_edges(draft or text),
        seen=fingerprint(text),
        is_built_in=name in BUILT_IN,
        followers=run(profiles.followers).get(rules.name, []),
        history=run(significant_events, changes, from_address(PageQuery)["before"]),
        problem=problem,
    )


@blueprint.get("/<name>/toml")
def download(name: str) -> Response:
    headers = {"Content-Disposition": "attachment; filename=rules.toml"}
    return Response(run(profiles.text, name), mimetype="application/toml", headers=headers)


@blueprint.form("/<name>", profiles.change, ProfileEdit, profile)
def change(given: Values, name: str) -> Notice:
    run(profiles.change, name, given["rules"], given["seen"])
    return _saved(name, _("The rules are saved. Tables follow them from their next round."))


@blueprint.form("/<name>/form", profiles.change, Edit, profile)
def change_by_form(given: Values, name: str) -> Notice | str:
    text = run(profiles.text, name)
    stored = parse_rules(text)
    typed = TypedRules(request.form, casino().currency).rules(stored.name)
    if "preview" in request.form:
        return profile(name, draft=rules_text(typed))
    # The same rules may be spelt otherwise, as 0.50 for 0.5. A second tap is not a stale one.
    if typed == stored and list(typed.presets) == list(stored.presets):
        return Notice(_("Nothing was changed."))
    run(profiles.change, name, rules_text(typed), given["seen"])
    return _saved(name, _("The rules are saved. Tables follow them from their next round."))


def _saved(name: str, text: str) -> Notice:
    warnings = house_edges(run(profiles.text, name)).warnings
    page = url_for(".profile", name=name)
    return Notice(joined([text, *warnings]), to=page, needs_attention=bool(warnings))
