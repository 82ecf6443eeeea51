"""Closing the betting by the clock. A bet is refused on the stroke, whether or not this has run."""

from uuid import UUID

from domain.application.casino import Casino
from domain.model.round import Round
from domain.views.rows.round_rows import countdowns_due


def close_due_betting(casino: Casino) -> None:
    """So that screens and the feed hear of it. It takes the write lock only if something is due."""
    with casino.store.query() as sql:
        due = countdowns_due(sql, casino.steady_clock.now().steady)
    if due:
        with casino.unchecked() as context:
            for round_id in due:
                context.tx.get(Round, UUID(round_id)).close_if_time_is_up(context.moment)
