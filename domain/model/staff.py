"""A member of staff, or a device that acts like one. Secrets stay outside the log."""

from uuid import UUID

from domain.language import Labelled, _
from domain.model.base import Aggregate, Created, Event, Moment, id_for


class Role(Labelled):
    DEALER = "dealer", _("Dealer")
    SUPERVISOR = "supervisor", _("Supervisor")
    AUDITOR = "auditor", _("Auditor")
    ADMIN = "admin", _("Admin")
    SURVEILLANCE = "surveillance", _("Surveillance")
    CASHIER = "cashier", _("Cashier")
    DEVICE = "device", _("Device")


class Staff(Aggregate):
    TOPIC = "Staff"

    def __init__(self, name: str, role: str) -> None:
        self.name = name
        self.role = Role(role)
        self.enabled = True
        self.tables: list[str] = []  # the only ones at which it works, if it is a device

    @staticmethod
    def id_of(name: str) -> UUID:
        return id_for("staff", name.casefold())

    @classmethod
    def add(cls, name: str, role: Role, moment: Moment) -> "Staff":
        return cls._begin(Added, cls.id_of(name), moment, name=name, role=role)

    def change_role(self, role: Role, moment: Moment) -> None:
        if role is not self.role:
            self._record(RoleChanged, moment, before=self.role, after=role)

    def set_enabled(self, enabled: bool, moment: Moment) -> None:
        if enabled != self.enabled:
            self._record(EnabledSet, moment, before=self.enabled, after=enabled)

    def set_tables(self, tables: list[str], moment: Moment) -> None:
        if tables != self.tables:
            self._record(TablesSet, moment, before=self.tables, after=tables)

    def note_new_password(self, moment: Moment) -> None:
        self._record(PasswordSet, moment)

    def note_new_badge(self, has_badge: bool, moment: Moment) -> None:
        self._record(BadgeSet, moment, has_badge=has_badge)


class Added(Created):
    TOPIC = "Staff.Added"
    name: str
    role: str


class RoleChanged(Event):
    TOPIC = "Staff.RoleChanged"
    before: str
    after: str

    def apply(self, staff: Staff) -> None:
        staff.role = Role(self.after)


class EnabledSet(Event):
    TOPIC = "Staff.EnabledSet"
    before: bool
    after: bool

    def apply(self, staff: Staff) -> None:
        staff.enabled = self.after


class TablesSet(Event):
    TOPIC = "Staff.TablesSet"
    before: list[str]
    after: list[str]

    def apply(self, staff: Staff) -> None:
        staff.tables = self.after


class PasswordSet(Event):
    TOPIC = "Staff.PasswordSet"


class BadgeSet(Event):
    """A badge or its PIN was given, changed or taken away. Both are kept outside the log."""

    TOPIC = "Staff.BadgeSet"
    has_badge: bool
