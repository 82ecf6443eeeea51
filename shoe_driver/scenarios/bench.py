"""Dealing a script, or cards as they are typed, to any program that listens."""

import time
from collections.abc import Callable, Iterator
from typing import IO

from domain.errors import BadValue
from domain.game.cards import Card
from domain.game.drawing import Place, next_place
from domain.saved_text import decode
from shoe_driver.scenarios.notation import faces_in
from shoe_driver.scenarios.script import Hand, Scenario
from shoe_driver.scenarios.scripted_shoe import ScriptedShoe
from shoe_driver.simulator.bench import PACES_BETWEEN_HANDS, await_listener, send_draw
from shoe_driver.simulator.outlets import Outlet

_LONGEST_LINE = 1024


def deal_script(scenario: Scenario, outlet: Outlet, pace_seconds: float) -> Iterator[Hand]:
    """Yields each hand once it is sent. Bets, rulings and expectations are not the shoe's."""
    shoe = ScriptedShoe(scenario.protocol, scenario.codes, scenario.faces_late)
    await_listener(outlet)
    outlet.send(shoe.power_on())
    for round_ in scenario.rounds:
        for draws in (shoe.burn(round_.burn), shoe.deal(round_.hand)):
            for draw in draws:
                send_draw(outlet, pace_seconds, draw.data, draw.unplugged)
        yield round_.hand
        if round_ is not scenario.rounds[-1]:
            time.sleep(PACES_BETWEEN_HANDS * pace_seconds)


def deal_typed(
    shoe: ScriptedShoe,
    typed: IO[bytes],
    outlet: Outlet,
    pace_seconds: float,
    on_mistake: Callable[[str], None],
) -> Iterator[Hand]:
    """Each card goes where the rules say. A line with a mistake deals nothing."""
    await_listener(outlet)
    outlet.send(shoe.power_on())
    layout: dict[Place, Card | None] = {}
    for card in _typed_cards(typed, on_mistake):
        hand, place = Hand(layout, layout, {}), next_place(layout) or Place.P1
        layout[place] = card
        data, is_complete = shoe.draw(hand, place).data, next_place(layout) is None
        send_draw(outlet, pace_seconds, data + (shoe.finish(hand) if is_complete else b""))
        if is_complete:
            yield hand
            layout = {}
    if layout:
        yield Hand(layout, layout, {})


def _typed_cards(typed: IO[bytes], on_mistake: Callable[[str], None]) -> Iterator[Card]:
    for number, line in enumerate(iter(lambda: typed.readline(_LONGEST_LINE), b""), 1):
        if len(line) == _LONGEST_LINE:
            raise BadValue(f"Line {number} is longer than {_LONGEST_LINE:,} bytes.")
        try:
            faces = faces_in(decode(line, errors="replace").partition("#")[0])
            if None in faces:
                raise BadValue("the next card's place depends on each face, so give them all.")
        except BadValue as error:
            on_mistake(f"Line {number}: {error}")
        else:
            yield from filter(None, faces)
