"""Keeping the analysis up to date with one shoe.

A *thread* is the trails of one matter under the same staff. A trail's *place* is its key in the
thread, and sorts in order of time.
"""

import json
from collections.abc import Callable, Iterator

import numpy as np
import orjson
from sqlalchemy import bindparam, delete, insert, select

from domain.clock import utc_text
from domain.model.matter import FindingKind, Matter
from domain.protection.detectors import trails_in
from domain.protection.shoe_play import Bettor, Dealt, bettors_at, expectation
from domain.protection.standing import Mark, Standing
from domain.protection.thresholds import Thresholds
from domain.protection.trail import Trail, advance
from domain.store.analysis import found, players, trails
from domain.store.database import Connection
from domain.store.statements import Expression, Upsert, named_rows
from domain.views.protection.findings import Step, steps_in

_trail = trails.c
_of_shoe: dict[str, Expression] = {"table_name": bindparam("table_name"), "shoe": bindparam("shoe")}
_of_thread, _place = (
    _trail.thread == bindparam("thread"),
    bindparam("place", type_=_trail.place.type),
)
_IN_SHOE = select(*_trail["thread", "place", "weights", "steps"]).filter_by(**_of_shoe)
_IN_ORDER = select(trails).where(_of_thread).order_by(_trail.place).limit(1)
_NEXT, _NTH = _IN_ORDER.where(_trail.place > _place), _IN_ORDER.offset(bindparam("skipped"))
_BEFORE = select(_trail.place, _trail.standing).where(_of_thread, _trail.place < _place)
_BEFORE = _BEFORE.order_by(_trail.place.desc()).limit(1)
_PUT, _DROP = Upsert(trails), delete(trails).where(_of_thread, _trail.place == _place)
_ADD_PLAYER, _DROP_PLAYERS = insert(players), delete(players).filter_by(**_of_shoe)
_PUT_FOUND = Upsert(found, only=["standing", "table_name", "at", "began"])
_DROP_FOUND = delete(found).filter_by(thread=bindparam("thread"))

_DIGITS = 6  # more would differ with how many rounds' odds were worked out at once
_Stored = tuple[str, bytes, bytes]  # a trail's place, weights and steps


def analyse_shoe(
    rows: Connection,
    table: str,
    shoe: int,
    dealt: Dealt | None,
    member_of: Callable[[str], str],
    limits: Thresholds,
) -> None:
    """Whatever was known of the shoe is replaced, so a correction is followed as a round is."""
    where = {"table_name": table, "shoe": shoe}
    old = {thread: tuple(stored) for thread, *stored in rows.execute(_IN_SHOE, where)}
    new: dict[str, _Stored] = {}
    rows.execute(_DROP_PLAYERS, where)
    if dealt:
        bettors = bettors_at(dealt, member_of)
        rows.execute_many(_ADD_PLAYER, (where | each for each in _players(dealt, bettors)))
        for trail in trails_in(dealt, bettors, member_of, limits):
            thread = json.dumps([trail.matter.fields(), trail.staff])
            new[thread] = _stored(trail, dealt, table, shoe)
    for thread in sorted({*old, *new}):
        before, after = old.get(thread), new.get(thread)
        if before == after:
            continue
        if before:
            rows.execute(_DROP, {"thread": thread, "place": before[0]})
        if after:
            columns = dict(zip(("place", "weights", "steps"), after, strict=True))
            rows.execute(_PUT, where | columns | {"thread": thread, "standing": b""})
        _add_up(rows, thread, min(each[0] for each in (before, after) if each), limits)


def _players(dealt: Dealt, bettors: list[Bettor]) -> Iterator[dict[str, object]]:
    worth = {bettor.subject: expectation(dealt, bettor) for bettor in bettors}
    named = set(worth)
    for round_ in dealt.rounds:
        named.update(round_.seated, (bet.subject for bet in (*round_.bets, *round_.late_bets)))
        named.update(favour.subject for favour in round_.favours)
    return ({"subject": subject, "expectation": worth.get(subject, 0)} for subject in named)


def _stored(trail: Trail, dealt: Dealt, table: str, shoe: int) -> _Stored:
    rounds = [dealt.rounds[row] for row in trail.rows]
    by_ruling = trail.matter.kind is FindingKind.RULINGS
    times = [(by_ruling and round_.ruled_at) or round_.closed_at for round_ in rounds]
    figures = trail.observed, trail.expected.round(_DIGITS), trail.staked, trail.cost
    steps = [[round_.number for round_ in rounds], times, *(each.tolist() for each in figures)]
    place = f"{utc_text(rounds[0].closed_at)} {shoe} {table}"
    return place, orjson.dumps(trail.weights.round(_DIGITS).tolist()), orjson.dumps(steps)


def _add_up(rows: Connection, thread: str, place: str, limits: Thresholds) -> None:
    """Add up the thread's trails again from this place on. Usually that is only its last trail."""
    fields, staff = json.loads(thread)
    matter, standing, key = Matter.from_fields(fields), Standing(), {"thread": thread, "place": ""}
    for earlier, stored in rows.execute(_BEFORE, key | {"place": place}):
        key["place"], standing = earlier, Standing.read(stored)
    while following := named_rows(rows, _NEXT, key):
        (row,) = following
        steps, weights = steps_in(row), np.array(orjson.loads(row["weights"]))
        standing = advance(standing, matter.kind, weights, len(steps), steps[-1].at, limits)
        rows.execute(_PUT, row | {"standing": standing.stored()})
        key["place"] = row["place"]
    if standing.until is None:
        rows.execute(_DROP_FOUND, key)
        return
    first, latest = (_step_at(rows, thread, mark) for mark in (standing.since, standing.until))
    finding = {
        "id": matter.id,
        "matter": json.dumps(fields),
        "staff": json.dumps(staff),
        "is_announced": 0,
    }
    now = {"standing": standing.stored(), "table_name": latest.table, "at": utc_text(latest.at)}
    rows.execute(_PUT_FOUND, key | finding | now | {"began": utc_text(first.at)})


def _step_at(rows: Connection, thread: str, mark: Mark) -> Step:
    (row,) = named_rows(rows, _NTH, {"thread": thread, "skipped": mark.shoe - 1})
    return steps_in(row)[mark.step]
