"""Declaring a command or a query with the permission that it needs.

The function is written with a context as its first argument, and is called with a casino and an
actor in its place: `slips.confirm_slip(casino, actor, 7)`.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar, cast

from domain.application.access import Actor, Permission
from domain.application.contexts import CommandContext, QueryContext
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection

if TYPE_CHECKING:
    from domain.application.casino import Casino

P = ParamSpec("P")
R = TypeVar("R")
C = TypeVar("C")
UseCase = TypeVar("UseCase", bound=Callable[..., object])
Body = Callable[Concatenate[C, P], R]
Declared = Callable[Concatenate["Casino", Actor, P], R]

_CALLER = [
    inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in ("casino", "actor")
]
_permissions: dict[Callable[..., object], Permission] = {}


def permission_for(use_case: Callable[..., object]) -> Permission:
    """So that a route can refuse before it reads the request, and the API can list the roles."""
    return _permissions[use_case]


def may_use(actor: Actor, use_case: Callable[..., object]) -> bool:
    """By the role that the actor signed in with. The use case itself looks at the present one."""
    return actor.may(permission_for(use_case))


def check_may_use(casino: "Casino", actor: Actor, use_case: Callable[..., object]) -> None:
    casino.permit(actor, permission_for(use_case))


def needs(permission: Permission) -> Callable[[UseCase], UseCase]:
    """For a use case of several steps, which calls `Casino.command` or `query` by itself."""

    def declare(use_case: UseCase) -> UseCase:
        _permissions[use_case] = permission
        return use_case

    return declare


def command(permission: Permission) -> Callable[[Body[CommandContext, P, R]], Declared[P, R]]:
    """It runs in one transaction, under the write lock."""
    return _run_inside(lambda casino, actor: casino.command(actor, permission), permission)


def query(
    permission: Permission, brief: bool = False
) -> Callable[[Body[QueryContext, P, R]], Declared[P, R]]:
    """It sees one unchanging state of the store.

    A `brief` one takes its turn at the aggregates that the process keeps, and must return none.
    """

    @contextmanager
    def reading(casino: "Casino", actor: Actor) -> Iterator[QueryContext]:
        if brief:
            with casino.read(actor, permission) as cache:
                yield QueryContext(casino, actor, cache, cache.sql)
        else:
            with casino.query(actor, permission) as sql:
                yield QueryContext(casino, actor, AggregateCache(sql), sql)

    return _run_inside(reading, permission)


def rows_query(permission: Permission, view: Body[Connection, P, R]) -> Declared[P, R]:
    """A view of the read rows that needs nothing more than a permission."""

    def body(context: QueryContext, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return view(context.sql, *args, **kwargs)

    return query(permission)(body)


def _run_inside(
    context_for: Callable[["Casino", Actor], AbstractContextManager[C]], permission: Permission
) -> Callable[[Body[C, P, R]], Declared[P, R]]:
    def declare(body: Body[C, P, R]) -> Declared[P, R]:
        @wraps(body)
        def run(casino: "Casino", actor: Actor, *args: Any, **kwargs: Any) -> R:
            with context_for(casino, actor) as context:
                return body(context, *args, **kwargs)

        written = inspect.signature(body)
        own = list(written.parameters.values())[1:]
        vars(run)["__signature__"] = written.replace(parameters=[*_CALLER, *own])
        return needs(permission)(cast(Declared[P, R], run))

    return declare
