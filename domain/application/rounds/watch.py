"""Reactions: a false shuffle, stray cards, a large payout or many corrections raise an alert."""

from collections import Counter

from domain.application.alerts.raising import raise_alert_once
from domain.application.contexts import CommandContext
from domain.game.cards import code_of
from domain.game.shuffle import FACTORY_RUN, REPEATED_RUN, cards_of, factory_run, order_of, runs
from domain.model.alert import AlertKind
from domain.model.base import Event, id_for
from domain.model.book import Chair
from domain.model.doubts import Doubt
from domain.model.round import Round
from domain.model.round_state import Flag
from domain.model.shoe import Shoe
from domain.model.wordings import Alarm
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import round_page

MANY_CORRECTIONS = 5  # to one dealer's rounds of one gaming day


def watch_shuffle(context: CommandContext, shoe: Shoe, round_: Round) -> None:
    """Looks only at the runs that end in this round."""
    own = order_of(shoe.counts[round_.number].cards)
    earlier = shoe.order_before(round_.number, REPEATED_RUN - 1)
    where, about = {"shoe": shoe.number, "round": round_.number}, (shoe.table, round_.id)
    if run := factory_run(earlier[-FACTORY_RUN + 1 :] + own):
        text = Alarm.FACTORY_ORDER(cards=_codes(run), **where)
        raise_alert_once(context, id_for("factory", shoe.id), AlertKind.FACTORY_ORDER, text, *about)
    if repeat := context.casino.recent_shoes.find(context.tx, runs(earlier + own, REPEATED_RUN)):
        run, table, number = repeat
        text = Alarm.REPEATED_RUN(cards=_codes(run), other=number, table=table, **where)
        raise_alert_once(context, id_for("repeat", shoe.id), AlertKind.REPEATED_RUN, text, *about)


def watch_cards(context: CommandContext, round_: Round, _event: Event) -> None:
    about = round_.table, round_.id
    if text := round_.holds.get(Doubt.IMPOSSIBLE_CARD):
        raise_alert_once(
            context, id_for("impossible", round_.id), AlertKind.IMPOSSIBLE_CARD, text, *about
        )
    if round_.deal.extras and not round_.conceals_faces:
        several = len(round_.deal.extras) > 1
        text = (Alarm.EXTRA_CARDS if several else Alarm.EXTRA_CARD)(round=round_.number)
        raise_alert_once(
            context, id_for("extra", round_.id, several), AlertKind.EXTRA_CARD, text, *about
        )


def watch_payouts(context: CommandContext, round_: Round, _event: Event) -> None:
    won: Counter[Chair] = Counter()
    for spot, payout in round_.payouts.items():
        won[spot.chair] += max(0, payout.net)
    own = round_.rules.large_payout
    large = round_.currency.minor(own) if own else context.casino.installation.large_payout
    for chair, amount in won.items():
        if amount and amount >= large:
            text = Alarm.LARGE_PAYOUT(
                seat=chair.seat, amount=round_.currency.plain(amount), round=round_.number
            )
            identity = id_for("payout", round_.id, *chair, amount)
            raise_alert_once(
                context, identity, AlertKind.LARGE_PAYOUT, text, round_.table, round_.id
            )


def watch_corrections(context: CommandContext, round_: Round, _event: Event) -> None:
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
        text = Alarm.CORRECTIONS(
            count=MANY_CORRECTIONS, who=round_.dealer, day=str(round_.gaming_day)
        )
        identity = id_for("corrections", round_.dealer, round_.gaming_day)
        raise_alert_once(
            context, identity, AlertKind.MANY_CORRECTIONS, text, round_.table, round_.id
        )


def _codes(run: str) -> list[str | None]:
    return [code_of(card) for card in cards_of(run)]
