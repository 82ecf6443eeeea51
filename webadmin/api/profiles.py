"""Rules profiles."""

from marshmallow import Schema, fields

from domain.application.access import Permission
from domain.application.tables import settings as tables
from domain.game.rules_file import BUILT_IN, parse_rules
from webadmin.api.callers import Call
from webadmin.api.routes import Routes
from webadmin.api.values import Reply, Text, about, listing

routes = Routes("profiles", "The rules profiles that tables follow.")


class ProfileText(Schema):
    rules = Text(64 * 1024, required=True, metadata=about("TOML. What it leaves out is standard."))


class ProfileSummary(Reply):
    name = fields.String()
    built_in = fields.Boolean(metadata=about("A built-in profile cannot be changed."))


class Profile(ProfileSummary):
    rules = fields.String(metadata=about("TOML, with every setting written out."))


@routes.get("/profiles", Permission.AUDIT, listing("profiles", ProfileSummary))
def list_profiles(call: Call) -> dict[str, object]:
    """Every profile's name."""
    with call.casino.query(call.actor, Permission.AUDIT) as sql:
        return {"profiles": [_summary(name) for name in tables.profile_names(sql)]}


@routes.get("/profiles/<name>", Permission.AUDIT, Profile)
def get_profile(call: Call, name: str) -> dict[str, object]:
    """A profile as it is now."""
    with call.casino.read(call.actor, Permission.AUDIT) as cache:
        text = tables.profile_text(cache, name)
    return {**_summary(parse_rules(text).name), "rules": text}


@routes.put("/profiles/<name>", Permission.MANAGE, Profile, ProfileText)
def save_profile(call: Call, name: str) -> dict[str, object]:
    """Add a profile or change it. Its tables follow from their next round."""
    return get_profile(call, tables.save_profile(call.casino, call.actor, name, call["rules"]))


def _summary(name: str) -> dict[str, object]:
    return {"name": name, "built_in": name in BUILT_IN}
