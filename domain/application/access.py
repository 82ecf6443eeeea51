"""Who may do what."""

import getpass
from dataclasses import dataclass
from enum import Enum, auto

from domain.errors import Forbidden, NotSignedIn
from domain.language import _
from domain.model.matter import Clearance
from domain.model.staff import Role, Staff
from domain.model.wordings import Refusal
from domain.store.aggregate_cache import AggregateCache

SYSTEM_PREFIX = "system"


class Permission(Enum):
    """`Refusal` says what each is for."""

    VIEW = auto()
    AUDIT = auto()
    ANNOTATE = auto()
    DEAL = auto()
    SUPERVISE = auto()
    MANAGE = auto()
    ANSWER = auto()
    PROTECT = auto()
    OVERSEE = auto()
    INVESTIGATE = auto()
    ENROL = auto()
    ACCOUNT = auto()
    PAPERS = auto()
    CAGE = auto()
    COUNT = auto()
    EXPLAIN = auto()
    CLOSE_BOOKS = auto()
    FOLLOW = auto()
    BET = auto()
    TERMINALS = auto()


_OF_THE_FLOOR = {Permission.ACCOUNT, Permission.VIEW, Permission.FOLLOW, Permission.PAPERS}
_TO_READ = _OF_THE_FLOOR | {Permission.AUDIT, Permission.PROTECT, Permission.OVERSEE}
_OF_AUDITORS = _TO_READ | {Permission.ANNOTATE, Permission.EXPLAIN, Permission.CLOSE_BOOKS}
_OF_THE_CAGE = {Permission.CAGE, Permission.COUNT}
_GRANTED: dict[Role | None, set[Permission]] = {
    Role.DEALER: _OF_THE_FLOOR | {Permission.DEAL, Permission.BET},
    Role.SUPERVISOR: set(Permission)
    - _OF_THE_CAGE
    - {Permission.TERMINALS}
    - {Permission.MANAGE, Permission.OVERSEE, Permission.INVESTIGATE, Permission.CLOSE_BOOKS},
    Role.AUDITOR: _OF_AUDITORS,
    Role.SURVEILLANCE: _OF_AUDITORS | {Permission.ANSWER, Permission.INVESTIGATE},
    # A cashier cannot see the tables, and so does not know what a box should hold.
    Role.CASHIER: _OF_THE_CAGE | {Permission.ACCOUNT, Permission.PAPERS, Permission.ENROL},
    Role.DEVICE: {Permission.FOLLOW, Permission.BET, Permission.TERMINALS},
    Role.ADMIN: _OF_THE_FLOOR | {Permission.AUDIT, Permission.MANAGE, Permission.ENROL},
    None: _TO_READ | {Permission.MANAGE, Permission.ENROL},
}


@dataclass(frozen=True, slots=True)
class Actor:
    name: str
    role: Role | None  # None for a command run on the host

    @staticmethod
    def system() -> "Actor":
        try:
            os_user = getpass.getuser()
        except (KeyError, OSError):  # a container's user may have no name
            os_user = "unknown"
        return Actor(f"{SYSTEM_PREFIX}:{os_user}", None)

    def may(self, permission: Permission) -> bool:
        return permission in _GRANTED[self.role]

    @property
    def clearance(self) -> Clearance:
        return Clearance(self.name, self.may(Permission.PROTECT), self.may(Permission.OVERSEE))


# The actor of a command that no user gave. No account has this name, so it may do nothing.
NOBODY = Actor("", Role.DEALER)


def as_now(cache: AggregateCache, actor: Actor) -> Actor:
    """With the role as it is now, which may not be the one that the actor signed in with."""
    if actor.role is None:
        return actor
    staff = cache.find(Staff, Staff.id_of(actor.name))
    if staff is None or not staff.enabled:
        raise NotSignedIn(_("The account {name} is disabled.", name=actor.name))
    return Actor(staff.name, staff.role)


def require(cache: AggregateCache, actor: Actor, permission: Permission) -> None:
    actor = as_now(cache, actor)
    if not actor.may(permission):
        raise Forbidden(Refusal[permission.name](who=actor.name, role=actor.role))


def tables_of(cache: AggregateCache, actor: Actor) -> frozenset[str] | None:
    """A device's, case-folded. None for anybody else, who is not kept to any."""
    staff = cache.find(Staff, Staff.id_of(actor.name)) if actor.role else None
    if staff is None or staff.role is not Role.DEVICE:
        return None
    return frozenset(table.casefold() for table in staff.tables)


def require_table(cache: AggregateCache, actor: Actor, table: str) -> None:
    if (given := tables_of(cache, actor)) is not None and table.casefold() not in given:
        raise Forbidden(Refusal.NOT_ITS_TABLE(who=actor.name, table=table[:40]), "table")
