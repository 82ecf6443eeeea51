"""Reading a round's record back from its read row, which may have been damaged."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import cache
from types import UnionType
from typing import Any, cast, get_args, get_origin, get_type_hints, is_typeddict
from uuid import UUID

import orjson

from domain.errors import DamagedRows
from domain.game.cards import RANKS, SUITS
from domain.game.outcome import Winner
from domain.model.round import Round
from domain.model.round_state import Flag, Status
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.views.rounds.record import RoundRecord, round_record

_AMOUNT = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,4})?")
_FACES = {None, *(rank + suit for rank in RANKS for suit in SUITS)}
_STATUSES, _WINNERS, _FLAGS = set(Status), {None, *Winner}, set(Flag)


def record_in(sql: Connection, status: str, text: str) -> RoundRecord:
    """The record of the row with these two columns."""
    if status != Status.OPEN:
        return stored_record(text)
    try:
        identity = UUID(str(text))
    except ValueError as error:
        raise DamagedRows("rounds", "record") from error
    if (round_ := AggregateCache(sql).find(Round, identity)) is None:
        raise DamagedRows("rounds", "record")
    return round_record(round_)


def stored_record(text: str | bytes) -> RoundRecord:
    """The row of a round that is not open holds all of its record."""
    try:
        return _checked(orjson.loads(text))
    except ValueError as error:
        raise DamagedRows("rounds", "record") from error


def _checked(value: object) -> RoundRecord:
    record = cast(RoundRecord, value)
    if not (_test_for(RoundRecord)(value) and _has_known_values(record)):
        raise ValueError("It is not a round's record.")
    for time in record["opened_at"], record["closed_at"]:
        if time is not None:
            datetime.fromisoformat(time)
    return record


def _has_known_values(record: RoundRecord) -> bool:
    amounts = (amount for bet in record["bets"] for amount in (bet["stake"], bet["net"]))
    return (
        record["status"] in _STATUSES
        and record["winner"] in _WINNERS
        and _FLAGS.issuperset(record["flags"])
        and _FACES.issuperset(record["player"] + record["banker"])
        and all(amount is None or _AMOUNT.fullmatch(amount) for amount in amounts)
    )


@cache
def _test_for(kind: Any) -> Callable[[Any], bool]:
    """Whether a value from JSON has this type: a typed dictionary, a list or a plain one."""
    if is_typeddict(kind):
        tests = [(name, _test_for(hint)) for name, hint in get_type_hints(kind).items()]
        return lambda value: (
            type(value) is dict
            and value.keys() >= kind.__required_keys__
            and all(test(value[name]) for name, test in tests if name in value)
        )
    if get_origin(kind) is list:
        item_test = _test_for(get_args(kind)[0])
        return lambda value: type(value) is list and all(map(item_test, value))
    kinds = get_args(kind) if isinstance(kind, UnionType) else (kind,)
    return lambda value: type(value) in kinds
