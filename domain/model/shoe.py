"""One filling of the dealing shoe: its burn, its cut card and an account of every card."""

from collections import Counter
from datetime import datetime
from functools import cache
from typing import NamedTuple
from uuid import UUID

from domain.errors import WrongMoment
from domain.game.cards import DECK, Card, code_of, face_of
from domain.game.drawing import PLACES
from domain.game.outcome import Winner
from domain.game.roads import Result
from domain.game.rules_file import spelt_out
from domain.game.shuffle import order_of
from domain.game.stored_rules import stored_rules
from domain.language import _
from domain.model.base import Aggregate, Created, Event, Moment, Sourced, id_for
from domain.model.deal import Fate
from domain.model.doubts import Stock
from domain.model.round_state import RoundState

_result = cache(Result)  # there are twelve, and a floor keeps tens of thousands


class Count(NamedTuple):
    """One round's share of the shoe. A face that is unknown or concealed is None."""

    dealt: tuple[Card | None, ...] = ()
    extra: tuple[Card | None, ...] = ()
    result: Result | None = None

    @staticmethod
    def of(round_: RoundState) -> "Count":
        deal, visible, outcome = round_.deal, round_.visible, round_.outcome
        dealt = [visible[place] for place in PLACES if place in visible]
        extra = [] if round_.conceals_faces else [*deal.spoiled, *deal.queue]
        extra += [
            card.face if card.fate is Fate.BURNED else None
            for card in deal.extras
            if card.fate in (None, Fate.BURNED) and not round_.conceals_faces
        ]
        result = None
        if outcome:
            result = Result(outcome.winner, outcome.player.pair, outcome.banker.pair)
        return Count(tuple(dealt), tuple(extra), result)

    @property
    def cards(self) -> tuple[Card | None, ...]:
        return self.dealt + self.extra


class Shoe(Aggregate):
    TOPIC = "Shoe"

    def __init__(
        self, table: str, number: int, rules: str, start_recorded: bool, batch: str | None
    ) -> None:
        self.table = table
        self.number = number
        self.rules = stored_rules(rules)
        self.start_recorded = start_recorded  # if not, some cards may have left it unseen
        self.batch = batch
        self.burned: list[Card | None] = []
        self.burning = start_recorded and self.rules.burn != 0
        self.turned_card_keyed = False
        self.rounds = 0
        self.counts: dict[int, Count] = {}
        self.spent: Counter[Card | None] = Counter()
        self.last_round: int | None = None  # known once the cut card is out
        self.gaps = 0
        self.last_gap_at: datetime | None = None  # steady
        self.ended_at: datetime | None = None

    @staticmethod
    def id_of(table: str, number: int) -> UUID:
        return id_for("shoe", table.casefold(), number)

    @classmethod
    def start(
        cls, table: str, number: int, rules: str, recorded: bool, batch: str | None, moment: Moment
    ) -> "Shoe":
        return cls._begin(
            Started,
            cls.id_of(table, number),
            moment,
            table=table,
            number=number,
            rules=spelt_out(rules),
            start_recorded=recorded,
            batch=batch,
        )

    @property
    def cards_left(self) -> int:
        """Without the cards of a round that is still being dealt."""
        return max(0, self.rules.decks * len(DECK) - self.spent.total())

    @property
    def burn_size(self) -> int | None:
        return self.rules.cards_to_burn(self.burned[0] if self.burned else None)

    @property
    def is_finished(self) -> bool:
        """Its last round has been opened."""
        return self.last_round is not None and self.rounds >= self.last_round

    @property
    def results(self) -> list[Result]:
        return [count.result for _, count in sorted(self.counts.items()) if count.result]

    @property
    def ended(self) -> bool:
        return self.ended_at is not None

    @property
    def order(self) -> str:
        """Every card so far, in the order in which they left."""
        dealt = (face for _, count in sorted(self.counts.items()) for face in count.cards)
        return order_of([*self.burned, *dealt])

    def order_before(self, number: int, length: int) -> str:
        """The last few cards before this round."""
        order = ""
        while len(order) < length and (number := number - 1) >= 0:
            cards = self.counts.get(number, Count()).cards if number else self.burned
            order = order_of(cards) + order
        return order[-length:]

    def stock_for(self, number: int) -> Stock | None:
        if not self.start_recorded:
            return None
        if number not in self.counts:
            return Stock(self.cards_left, self.rules.decks, self.spent)
        own = self.counts[number].cards
        return Stock(self.cards_left + len(own), self.rules.decks, self.spent - Counter(own))

    def name_batch(self, batch: str, moment: Moment) -> None:
        if batch != self.batch:
            self._record(BatchNamed, moment, before=self.batch, after=batch)

    def burn(self, face: Card | None, moment: Moment, remaining: int | None = None) -> None:
        """`remaining` is the shoe's own count, which is believed before the house's rule."""
        size = self.rules.cards_to_burn(self.burned[0] if self.burned else face)
        if remaining is None and size is not None:
            remaining = size - len(self.burned) - 1
        done = self.rounds > 0 or (remaining is not None and remaining <= 0)
        self._record(CardBurned, moment, face=code_of(face), done=done)

    def key_turned_card(self, face: Card, moment: Moment) -> None:
        """The card that sets the size of the burn was unread."""
        if not (self.burning and self.burned and self.burn_size is None):
            raise WrongMoment(_("The burn is not waiting for a card to be keyed."))
        done = len(self.burned) >= (self.rules.cards_to_burn(face) or 0)
        self._record(TurnedCardKeyed, moment, face=face.code, done=done)

    def reach_cut_card(self, in_round: int, moment: Moment) -> None:
        if self.last_round is None:
            last = in_round + (self.rules.cut_card == "one_more")
            self._record(CutCardReached, moment, last_round=last)

    def open_round(self, moment: Moment) -> int:
        self._record(RoundBegun, moment, number=self.rounds + 1)
        return self.rounds

    def count(self, round_: RoundState, moment: Moment) -> bool:
        """Returns whether the count has changed."""
        count = Count.of(round_)
        if count == self.counts.get(round_.number, Count()):
            return False
        self._record(
            RoundCounted,
            moment,
            number=round_.number,
            dealt=[code_of(face) for face in count.dealt],
            extra=[code_of(face) for face in count.extra],
            winner=count.result and count.result.winner,
            player_pair=bool(count.result and count.result.player_pair),
            banker_pair=bool(count.result and count.result.banker_pair),
        )
        return True

    def notice_gap(self, cause: str, moment: Moment) -> None:
        self._record(GapNoticed, moment, cause=cause)

    def end(self, moment: Moment) -> None:
        self._record(Ended, moment, cards_left=self.cards_left)


class Started(Created):
    TOPIC = "Shoe.Started"
    table: str
    number: int
    rules: str
    start_recorded: bool
    batch: str | None


class BatchNamed(Event):
    TOPIC = "Shoe.BatchNamed"
    before: str | None
    after: str

    def apply(self, shoe: Shoe) -> None:
        shoe.batch = self.after


class CardBurned(Sourced):
    TOPIC = "Shoe.CardBurned"
    face: str | None
    done: bool

    def apply(self, shoe: Shoe) -> None:
        shoe.burned.append(face_of(self.face))
        shoe.spent[face_of(self.face)] += 1
        shoe.burning = not self.done


class TurnedCardKeyed(Event):
    TOPIC = "Shoe.TurnedCardKeyed"
    face: str
    done: bool

    def apply(self, shoe: Shoe) -> None:
        shoe.burned[0], shoe.turned_card_keyed = face_of(self.face), True
        shoe.spent.update({None: -1, shoe.burned[0]: 1})
        shoe.burning = not self.done


class CutCardReached(Sourced):
    TOPIC = "Shoe.CutCardReached"
    last_round: int

    def apply(self, shoe: Shoe) -> None:
        shoe.last_round = self.last_round


class RoundBegun(Event):
    TOPIC = "Shoe.RoundBegun"
    number: int

    def apply(self, shoe: Shoe) -> None:
        shoe.rounds, shoe.burning = self.number, False


class RoundCounted(Event):
    """Replaces any earlier count of the same round."""

    TOPIC = "Shoe.RoundCounted"
    number: int
    dealt: list[str | None]
    extra: list[str | None]
    winner: str | None
    player_pair: bool
    banker_pair: bool

    def apply(self, shoe: Shoe) -> None:
        pairs = self.player_pair, self.banker_pair
        result = _result(Winner(self.winner), *pairs) if self.winner else None
        count = Count(tuple(map(face_of, self.dealt)), tuple(map(face_of, self.extra)), result)
        if earlier := shoe.counts.get(self.number):
            shoe.spent.subtract(earlier.cards)
        shoe.spent.update(count.cards)
        shoe.counts[self.number] = count


class GapNoticed(Event):
    """Cards may have left the shoe unseen."""

    TOPIC = "Shoe.GapNoticed"
    cause: str

    def apply(self, shoe: Shoe) -> None:
        shoe.gaps += 1
        shoe.last_gap_at = self.steady


class Ended(Event):
    TOPIC = "Shoe.Ended"
    cards_left: int

    def apply(self, shoe: Shoe) -> None:
        shoe.ended_at = self.timestamp
