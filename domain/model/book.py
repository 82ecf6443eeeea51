"""A round's bets: what lies where, and how it came to lie there."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import astuple, dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple, NotRequired, TypedDict, TypeVar

from domain.errors import BadValue, WrongMoment
from domain.game.bets import KINDS
from domain.game.money import MAX_MINOR_UNITS, Currency
from domain.game.rules import PATRONS_PER_SEAT, Rules
from domain.language import _, joined, ngettext
from domain.model.message import Message, facts_of
from domain.model.terminal import terminal_of

MAX_ENTRIES = 2000
_MOST_NAMED = 5
T = TypeVar("T")


class Chair(NamedTuple):
    """Where one patron sits. `slot` tells apart those who share a seat."""

    seat: str
    slot: int = 1

    @property
    def label(self) -> str:
        """As it follows the word "seat"."""
        if terminal := terminal_of(self.seat):
            return _("terminal {number}", number=terminal)
        return _("{seat}, patron {slot}", **self._asdict()) if self.slot > 1 else self.seat


class Seated(TypedDict):
    seat: str
    slot: int
    patron: str
    programme: NotRequired[list[str]]  # its name and its rate


class Mark(TypedDict):
    """Commission that is left owing."""

    seat: str
    slot: int
    amount: int


def listed_marks(marks: Mapping[Chair, int]) -> list[Mark]:
    return [Mark(seat=seat, slot=slot, amount=amount) for (seat, slot), amount in marks.items()]


class Spot(NamedTuple):
    """Where one bet lies."""

    seat: str
    kind: str
    slot: int = 1

    @property
    def chair(self) -> Chair:
        return Chair(self.seat, self.slot)


Stakes = Mapping[Spot, int]
shared_spot = lru_cache(4096)(Spot)  # a floor keeps thousands of rounds, with much the same spots


class Change(TypedDict):
    """Stakes are minor units, and 0 is no bet."""

    seat: str
    kind: str
    slot: int
    before: int
    after: int


def spot_of(change: Change) -> Spot:
    return shared_spot(change["seat"], change["kind"], change["slot"])


def changes_between(before: Stakes, after: Stakes) -> list[Change]:
    return [
        Change(seat=spot.seat, kind=spot.kind, slot=spot.slot, before=old, after=new)
        for spot in sorted({*before, *after})
        if (old := before.get(spot, 0)) != (new := after.get(spot, 0))
    ]


@lru_cache(2048)  # most stakes at a table are its dealer's alone
def _names(*names: str) -> frozenset[str]:
    return frozenset(names)


class Entry(NamedTuple):
    """One accepted request."""

    at: datetime
    by: str | None
    request: str
    changes: list[Change]
    undoes: str | None
    steady: datetime


@dataclass(slots=True)
class Book:
    stakes: dict[Spot, int] = field(default_factory=dict)
    entries: dict[str, Entry] = field(default_factory=dict)  # by idempotency key, oldest first
    refused_keys: frozenset[str] = frozenset()
    last_change_at: datetime | None = None  # steady
    entered_by: dict[Spot, frozenset[str]] = field(default_factory=dict)  # whoever made each stake
    # These name entries by their numbers, which count from 1.
    in_doubt: list[int] = field(default_factory=list)  # they may have come after the first card
    stood: frozenset[int] = frozenset()
    struck: frozenset[int] = frozenset()
    needs_answer: bool = False  # any ruling but a void must say of each in doubt if it stands

    def enter(self, key: str, entry: Entry) -> None:
        self.entries[key] = entry
        for change in entry.changes:
            if entry.by:
                spot = spot_of(change)
                self.entered_by[spot] = _names(entry.by, *self.entered_by.get(spot, ()))
        self.move(entry.changes)
        if entry.changes:
            self.last_change_at = max(entry.steady, self.last_change_at or entry.steady)

    def move(self, changes: Iterable[Change]) -> None:
        for change in changes:
            if change["after"]:
                self.stakes[spot_of(change)] = change["after"]
            else:
                self.stakes.pop(spot_of(change), None)
                self.entered_by.pop(spot_of(change), None)

    def has_served(self, key: str, request: str) -> bool:
        if (entry := self.entries.get(key)) is None:
            return False
        # The first release kept a request in English, which is all that there is to compare then.
        told = facts_of if isinstance(entry.request, Message) else str.encode
        if told(entry.request) != told(request):
            raise WrongMoment(_("That key was already used for a different bet."), "key")
        return True

    def numbered(self, numbers: Collection[int]) -> dict[int, Entry]:
        return {n: entry for n, entry in enumerate(self.entries.values(), 1) if n in numbers}

    def changes_after(self, steady: datetime | None) -> list[int]:
        """The numbers of the entries since then that changed a bet, and have not been struck."""
        if steady is None or self.last_change_at is None or self.last_change_at <= steady:
            return []
        return [
            number
            for number, entry in enumerate(self.entries.values(), 1)
            if entry.changes and entry.steady > steady and number not in self.struck
        ]

    def without(self, numbers: Collection[int]) -> dict[Spot, int]:
        """The stakes as if these entries had never been made."""
        stakes = Counter(self.stakes)
        for entry in self.numbered(numbers).values():
            for change in entry.changes:
                stakes[spot_of(change)] += change["before"] - change["after"]
        return dict(+stakes)

    def struck_chips(self) -> dict[Spot, int]:
        """What the struck entries left lying on the felt, which is no bet and goes back."""
        if not self.struck:
            return {}
        chips: Counter[Spot] = Counter()
        for entry in self.numbered(self.struck).values():
            for change in entry.changes:
                chips[spot_of(change)] += change["after"] - change["before"]
        return dict(+chips)

    def undo_for(self, user: str | None) -> tuple[str, Stakes]:
        """The key of this user's latest entry that still stands, and the stakes that undo it."""
        undone = {entry.undoes for entry in self.entries.values()}
        for key, entry in reversed(self.entries.items()):
            if entry.by != user or entry.undoes or key in undone or not entry.changes:
                continue
            if any(self.stakes.get(spot_of(c), 0) != c["after"] for c in entry.changes):
                raise WrongMoment(
                    _("Somebody else has changed that bet since: it cannot be undone.")
                )
            return key, {spot_of(change): change["before"] for change in entry.changes}
        raise WrongMoment(_("There is nothing to undo."))


def in_words(changes: Iterable[Change], currency: Currency, own_labels: Mapping[str, str]) -> str:
    told = []
    for change in changes:
        spot, before, after = spot_of(change), change["before"], change["after"]
        label = own_labels.get(spot.kind) or KINDS[spot.kind].label
        bet = _("seat {seat}, {bet}", seat=spot.chair.label, bet=label)
        values = {"bet": bet, "before": currency.shown(before), "after": currency.shown(after)}
        if before and after:
            told.append(_("{bet} {before} changed to {after}", **values))
        else:
            told.append(
                _("{bet} {after}", **values) if after else _("{bet} {before} removed", **values)
            )
    return joined(told, "; ") if told else _("no change")


def timed_bets(entries: Collection[Entry], currency: Currency, rules: Rules) -> dict[str, Any]:
    """The first few of them, as a message keeps them."""
    named = [
        [entry.at.astimezone(UTC).isoformat(), entry.changes]
        for entry in list(entries)[:_MOST_NAMED]
    ]
    terms = {"currency": astuple(currency), "labels": list(rules.own_labels.items())}
    return terms | {"named": named, "more": len(entries) - len(named)}


def with_their_times(bets: Mapping[str, Any]) -> str:
    told = [
        _(
            "{changes} at {time} UTC",
            changes=in_words(changes, Currency(*bets["currency"]), dict(bets["labels"])),
            time=f"{datetime.fromisoformat(at):%H:%M:%S}",
        )
        for at, changes in bets["named"]
    ]
    more = bets["more"] and ngettext("and {count} more", "and {count} more", bets["more"])
    return joined([*told, more], "; ")


def check_chair(chair: Chair, rules: Rules) -> None:
    if chair.seat not in rules.seats:
        seats = ", ".join(rules.seats)
        raise BadValue(
            _("There is no seat {seat!r}. The seats are {seats}.", seat=chair.seat, seats=seats),
            "seat",
        )
    if not 1 <= chair.slot <= PATRONS_PER_SEAT:
        raise BadValue(
            _("A seat has slots 1 to {patrons_per_seat}.", patrons_per_seat=PATRONS_PER_SEAT),
            "slot",
        )


def on_the_felt(amounts: Mapping[Spot, T]) -> dict[Spot, T]:
    return {spot: amount for spot, amount in amounts.items() if not terminal_of(spot.seat)}


def check_spots(stakes: Stakes, rules: Rules, terminals: Container[str] = ()) -> None:
    """`terminals` are the seats that may be named beside the rules' own."""
    for spot, stake in stakes.items():
        if spot.seat not in terminals or spot.slot != 1:
            check_chair(spot.chair, rules)
        if spot.kind not in rules.bets:
            kinds = ", ".join(rules.bets)
            raise BadValue(
                _(
                    "{kind!r} is not offered here. The bets are {kinds}.",
                    kind=spot.kind,
                    kinds=kinds,
                ),
                "kind",
            )
        if not 0 <= stake <= MAX_MINOR_UNITS:
            raise BadValue(_("That stake is negative or too large."), "stake")
