"""Who sits at a table: for its dealer, and for those who may read patrons' details."""

from domain.application.access import Actor, Permission, as_now
from domain.application.casino import Casino
from domain.model.book import Chair
from domain.model.table import Table
from domain.views.directory import named
from domain.views.money.patrons import Identity, identity


def sitters(casino: Casino, actor: Actor, name: str) -> dict[Chair, Identity]:
    """To anybody else, they are all anonymous."""
    with casino.read(actor, Permission.VIEW) as space:
        table = named(space, Table, name)
        may_know = table.dealer.now == actor.name or as_now(space, actor).may(Permission.AUDIT)
        return {
            chair: identity(space.sql, s.patron) if may_know else Identity(s.patron, None, "")
            for chair, s in sorted(table.seated.items())
        }
