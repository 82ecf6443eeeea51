"""What is looked for in play: a false shuffle, stray cards, a large payout, many corrections."""

from collections import Counter

from domain.application.alerts.raising import raise_alert_once
from domain.application.contexts import CommandContext
from domain.game.shuffle import FACTORY_RUN, REPEATED_RUN, cards_of, factory_run, order_of, runs
from domain.model.alert import AlertKind
from domain.model.base import id_for
from domain.model.book import Chair
from domain.model.doubts import Doubt
from domain.model.round import Round
from domain.model.round_state import Flag
from domain.model.shoe import Shoe
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import round_page

MANY_CORRECTIONS = 5  # to one dealer's rounds of one gaming day


def watch_shuffle(context: CommandContext, shoe: Shoe, round_: Round) -> None:
    """Looks only at the runs that end in this round."""
    own = order_of(shoe.counts[round_.number].cards)
    earlier = shoe.order_before(round_.number, REPEATED_RUN - 1)
    where = f"Shoe {shoe.number}, round {round_.number}"
    if run := factory_run(earlier[-FACTORY_RUN + 1 :] + own):
        text = f"{where}: {_spelt(run)} came in factory order. The cards may be unshuffled."
        raise_alert_once(
            context,
            id_for("factory", shoe.id),
            AlertKind.FACTORY_ORDER,
            text,
            shoe.table,
            round_.id,
        )
    if repeat := context.casino.recent_shoes.find(context.tx, runs(earlier + own, REPEATED_RUN)):
        run, table, number = repeat
        text = f"{where}: {_spelt(run)} came in the same order as in shoe {number} at {table}."
        raise_alert_once(
            context, id_for("repeat", shoe.id), AlertKind.REPEATED_RUN, text, shoe.table, round_.id
        )


def watch_cards(context: CommandContext, round_: Round) -> None:
    about = round_.table, round_.id
    if text := round_.holds.get(Doubt.IMPOSSIBLE_CARD):
        raise_alert_once(
            context, id_for("impossible", round_.id), AlertKind.IMPOSSIBLE_CARD, text, *about
        )
    if round_.deal.extras and not round_.conceals_faces:
        several = len(round_.deal.extras) > 1
        what = "More than one extra card was" if several else "An extra card was"
        text = f"{what} drawn in round {round_.number}."
        raise_alert_once(
            context, id_for("extra", round_.id, several), AlertKind.EXTRA_CARD, text, *about
        )


def watch_payouts(context: CommandContext, round_: Round) -> None:
    won: Counter[Chair] = Counter()
    for spot, payout in round_.payouts.items():
        won[spot.chair] += max(0, payout.net)
    for chair, amount in won.items():
        if amount and amount >= context.casino.installation.large_payout:
            text = (
                f"Seat {chair.seat} won {round_.currency.shown(amount)} in round {round_.number}."
            )
            identity = id_for("payout", round_.id, *chair, amount)
            raise_alert_once(
                context, identity, AlertKind.LARGE_PAYOUT, text, round_.table, round_.id
            )


def watch_corrections(context: CommandContext, round_: Round) -> None:
    if round_.dealer is None:
        return
    wanted = RoundFilter(
        dealer=round_.dealer,
        from_day=round_.gaming_day,
        to_day=round_.gaming_day,
        flag=Flag.CORRECTED,
    )
    stored = round_page(context.tx.sql, wanted, limit=MANY_CORRECTIONS).records
    if len({str(round_.id), *(record["id"] for record in stored)}) >= MANY_CORRECTIONS:
        text = (
            f"{MANY_CORRECTIONS} of the rounds that {round_.dealer} dealt on "
            f"{round_.gaming_day} have been corrected."
        )
        identity = id_for("corrections", round_.dealer, round_.gaming_day)
        raise_alert_once(
            context, identity, AlertKind.MANY_CORRECTIONS, text, round_.table, round_.id
        )


def _spelt(run: str) -> str:
    return " ".join(map(str, cards_of(run)))
