"""A table as its console, its display and the floor see it: a value, safe to keep and share."""

from collections.abc import Set
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from uuid import UUID

from sqlalchemy import bindparam

from domain.game.cards import Card
from domain.game.roads import Result
from domain.game.rules import Rules
from domain.game.stored_rules import stored_rules
from domain.model.alert import AlertKind
from domain.model.round import Round
from domain.model.round_events import BetsChanged, BettingClosed, CardDrawn, Ruled, TerminalTaken
from domain.model.round_state import Status
from domain.model.shoe import Count, Shoe
from domain.model.situation import LinkView, Situation
from domain.model.table import Settings, Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.histories import latest_of
from domain.views.alerts import count_open, open_alerts
from domain.views.directory import get_by_id, get_by_name
from domain.views.money.debts import Owing, owing_at
from domain.views.money.trays import TrayView, tray_view
from domain.views.rounds.round_view import RoundView, round_view
from domain.views.tables.limits import LimitsView, limits_view
from domain.views.tables.prompt import Prompt, prompt_for

_HELD_ROUNDS_SHOWN = 5
_ANY_BET = latest_of("topic", bindparam("round"), [BetsChanged.TOPIC, Ruled.TOPIC], most=1)
_OF_BETS = {BetsChanged.TOPIC, TerminalTaken.TOPIC}
_WITHIN_A_ROUND = {*_OF_BETS, BettingClosed.TOPIC, CardDrawn.TOPIC}


@dataclass(frozen=True, slots=True)
class ShoeView:
    number: int
    batch: str | None
    start_recorded: bool  # if not, `cards_left` is only an upper bound
    cards_in_all: int
    cards_left: int
    burned: int
    burning: bool
    turned_card: Card | None
    rounds: int
    cut_card_out: bool
    is_finished: bool  # the latest round is the last
    results: list[Result]


@dataclass(frozen=True, slots=True)
class TableView:
    name: str
    settings: Settings
    rules: Rules  # of the round being played, or else of the next
    limits: LimitsView
    dealer: str | None
    manual_entry: bool
    link: LinkView
    shoe: ShoeView | None
    round: RoundView | None  # the latest of this shoe
    prompt: Prompt
    takes_bets: bool
    betting_obstacle: str | None
    can_move_on: bool  # to the next round, or to a new shoe
    can_repeat: bool
    closed_since_round: bool
    supervisor_called: bool
    held_count: int
    awaiting_ruling: list[RoundView]  # held rounds, doubtful extra cards and proposals
    open_alerts: int
    urgent_alerts: int
    tray: TrayView
    owing: list[Owing]  # what rulings have left to pay or collect

    @property
    def seats_taken(self) -> int:
        """By a seated patron, or by a bet of the latest round, for which nobody need be seated."""
        bets = self.round.bets if self.round and not self.closed_since_round else ()
        return len({*(chair.seat for chair in self.tray.seated), *(bet.seat for bet in bets)})


def table_view(cache: AggregateCache, name: str, now: datetime) -> TableView:
    table = get_by_name(cache, Table, name)
    situation = Situation(cache, table)
    round_, link = situation.round, situation.link(now)
    obstacle = situation.betting_obstacle(now, link)
    playing = round_ if round_ and not round_.is_closed else None
    counts, kinds = count_open(cache.sql, table.name), [AlertKind.PROPOSAL, AlertKind.CALL]
    alerts = open_alerts(cache.sql, table.name, kinds=kinds) if counts.open else []
    doubted = situation.extras_in_doubt()
    awaiting = table.held[:_HELD_ROUNDS_SHOWN]
    awaiting += [a.round_id for a in alerts if a.kind is AlertKind.PROPOSAL and a.round_id]
    awaiting += [str(doubted.id)] if doubted and doubted.is_closed else []
    rounds = [get_by_id(cache, Round, identity) for identity in dict.fromkeys(awaiting)]
    return TableView(
        name=table.name,
        settings=table.settings,
        rules=playing.rules if playing else stored_rules(table.rules.now),
        limits=limits_view(table, playing.rules if playing else None),
        dealer=table.dealer.now,
        manual_entry=bool(table.manual_entry.now),
        link=link,
        shoe=_shoe_view(situation.shoe, round_) if situation.shoe else None,
        round=round_view(round_) if round_ else None,
        prompt=prompt_for(situation, obstacle),
        takes_bets=bool(playing and playing.takes_bets and not obstacle),
        betting_obstacle=obstacle,
        can_move_on=situation.unfinished is None and doubted is None,
        can_repeat=table.settings.keyed
        and bool(situation.last_bets(partial(_may_have_bets, cache))),
        closed_since_round=bool(round_ and situation.has_closed_since(round_)),
        supervisor_called=any(alert.kind is AlertKind.CALL for alert in alerts),
        held_count=len(table.held),
        awaiting_ruling=[round_view(r) for r in rounds if r.holds or r.proposal or r is doubted],
        open_alerts=counts.open,
        urgent_alerts=counts.urgent,
        tray=tray_view(cache, table),
        owing=owing_at(cache, table.name),
    )


def after_cards_and_bets(
    cache: AggregateCache, earlier: TableView, topics: Set[str]
) -> TableView | None:
    """Far quicker than `table_view`. `topics` are of all the table's events since `earlier`.

    None unless the same round is in play, which a dealer opened and nothing stands in the way of.
    """
    if not topics <= _WITHIN_A_ROUND or earlier.betting_obstacle or earlier.awaiting_ruling:
        return None
    if not (earlier.round and earlier.shoe):
        return None
    situation = Situation(cache, get_by_name(cache, Table, earlier.name))
    shoe, round_ = situation.shoe, situation.round
    if not (shoe and round_ and round_.opened_by and round_.status is Status.OPEN):
        return None
    if (round_.shoe, round_.number) != (earlier.round.shoe, earlier.round.number):
        return None
    has_cards, has_bets = CardDrawn.TOPIC in topics, not topics.isdisjoint(_OF_BETS)
    shoe_view = earlier.shoe
    if has_cards:
        shoe_view = replace(shoe_view, cards_left=_cards_left(shoe, round_))
    return replace(
        earlier,
        shoe=shoe_view,
        round=round_view(
            round_,
            cards_as_in=None if has_cards else earlier.round,
            bets_as_in=None if has_bets else earlier.round,
        ),
        prompt=prompt_for(situation, None),
        takes_bets=round_.takes_bets,
        can_move_on=situation.unfinished is None,
    )


def _may_have_bets(cache: AggregateCache, round_id: UUID) -> bool:
    """After free hands, loading each of them would push the floor's rounds out of the cache."""
    return cache.keeps(round_id) or bool(cache.sql.execute(_ANY_BET, {"round": round_id.hex}))


def _cards_left(shoe: Shoe, latest: Round | None) -> int:
    uncounted = 0
    if latest:
        counted = shoe.counts.get(latest.number, Count())
        uncounted = len(Count.of(latest).cards) - len(counted.cards)
    return max(0, shoe.cards_left - uncounted)


def _shoe_view(shoe: Shoe, latest: Round | None) -> ShoeView:
    turned = shoe.burned[0] if shoe.burned and shoe.rules.burn == "turned_card" else None
    return ShoeView(
        number=shoe.number,
        batch=shoe.batch,
        start_recorded=shoe.start_recorded,
        cards_in_all=52 * shoe.rules.decks,
        cards_left=_cards_left(shoe, latest),
        burned=len(shoe.burned),
        burning=shoe.burning,
        turned_card=turned,
        rounds=shoe.rounds,
        cut_card_out=shoe.last_round is not None,
        is_finished=shoe.is_finished,
        results=shoe.results,
    )
