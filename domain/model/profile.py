"""A named rules profile that tables follow. Each change is a new version."""

from uuid import UUID

from domain.game.rules_file import spelt_out
from domain.model.base import Aggregate, Created, Event, Moment, id_for


class Profile(Aggregate):
    TOPIC = "Profile"

    def __init__(self, name: str, rules: str) -> None:
        self.name = name
        self.rules = rules  # TOML

    @staticmethod
    def id_of(name: str) -> UUID:
        return id_for("profile", name.casefold())

    @classmethod
    def add(cls, name: str, rules: str, moment: Moment) -> "Profile":
        return cls._begin(Added, cls.id_of(name), moment, name=name, rules=spelt_out(rules))

    def change(self, rules: str, moment: Moment) -> None:
        if (rules := spelt_out(rules)) != self.rules:
            self._record(Changed, moment, before=self.rules, after=rules)


class Added(Created):
    TOPIC = "Profile.Added"
    name: str
    rules: str


class Changed(Event):
    TOPIC = "Profile.Changed"
    before: str
    after: str

    def apply(self, profile: Profile) -> None:
        profile.rules = self.after
