"""A user's own choice of language, which follows them from screen to screen."""

from domain.application.access import Permission
from domain.application.contexts import CommandContext, QueryContext
from domain.application.use_cases import command, query
from domain.store import languages


@command(Permission.ACCOUNT)
def choose_language(context: CommandContext, tag: str) -> None:
    languages.save_language(context.tx.sql, context.actor.name, tag)


@query(Permission.ACCOUNT)
def own_language(context: QueryContext) -> str | None:
    return languages.language_of(context.sql, context.actor.name)
