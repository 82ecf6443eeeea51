"""Rules profiles."""

from marshmallow import fields

from domain.application.tables import profiles
from domain.application.tables import settings as tables
from domain.game.rules_file import BUILT_IN, parse_rules
from domain.views.tables.house_edges import house_edges
from webadmin.api.replies import Reply, listing
from webadmin.api.routes import Routes
from webadmin.schemas.fields import Values, about
from webadmin.schemas.tables import ProfileText
from webadmin.site.context import run

routes = Routes("profiles", "The rules profiles that tables follow.")


class ProfileSummary(Reply):
    name = fields.String()
    built_in = fields.Boolean(metadata=about("A built-in profile cannot be changed."))


class Profile(ProfileSummary):
    rules = fields.String(metadata=about("TOML, with every setting written out."))
    house_edges = fields.Dict(
        fields.String(), fields.Float(), metadata=about("By kind of bet, as fractions of one.")
    )
    warnings = fields.List(fields.String(), metadata=about("Such as odds that favour the patron."))


@routes.get("/profiles", profiles.names, listing("profiles", ProfileSummary))
def list_profiles() -> dict[str, object]:
    """Every profile's name."""
    return {"profiles": [_summary(name) for name in run(profiles.names)]}


@routes.get("/profiles/<name>", profiles.text, Profile)
def get_profile(name: str) -> dict[str, object]:
    """A profile as it is now."""
    text = run(profiles.text, name)
    edges, warnings = house_edges(text)
    details = {"rules": text, "house_edges": edges, "warnings": warnings}
    return _summary(parse_rules(text).name) | details


@routes.put("/profiles/<name>", tables.save_profile, Profile, ProfileText)
def save_profile(given: Values, name: str) -> dict[str, object]:
    """Add a profile or change it. Its tables follow from their next round."""
    return get_profile(run(tables.save_profile, name, given["rules"]))


def _summary(name: str) -> dict[str, object]:
    return {"name": name, "built_in": name in BUILT_IN}
