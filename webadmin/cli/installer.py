"""The installer's commands: find a port, hear what a shoe says, and stand in for a shoe."""

import json
import math
import signal
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

import click

from domain.clock import system_clock, utc_text
from domain.errors import BadValue
from webadmin.cli.options import codes_option, line_option, protocol_option, say

if TYPE_CHECKING:
    from domain.game.drawing import Layout
    from domain.model.reader import Reader
    from shoe_driver.listener import Listener
    from shoe_driver.protocols import Decoded, Protocol
    from shoe_driver.scenarios.script import Scenario
    from shoe_driver.simulator.outlets import Outlet

Codes = Mapping[str, str]
# Given the outlet and the pace, it yields each hand's cards and faults once they are sent.
Deal = Callable[["Outlet", float], Iterator[tuple["Layout", Iterable[str]]]]

_BYTES_BEFORE_HINT = 64
_BYTES_A_LINE = 16


class _Number(click.FloatRange):
    name = "number"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        number: float = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
def ports(as_json: bool) -> None:
    """List this host's serial ports."""
    from shoe_driver.ports import serial_ports

    found = serial_ports()
    if as_json:
        click.echo(json.dumps([{"port": port, "description": text} for port, text in found]))
    elif not found:
        say("No serial port found. Reach a serial server as socket://HOST:PORT.")
    else:
        width = max(len(port) for port, _ in found)
        for port, text in found:
            click.echo(f"{port:{width}}  {text}".rstrip())


@click.command()
@click.argument("url")
@protocol_option(required=False)
@line_option
@codes_option
@click.option("--seconds", type=_Number(0, min_open=True), help="Stop after this long.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a reading.")
@click.option("--raw", is_flag=True, help="Print the bytes as they come. It needs no protocol.")
def listen(
    url: str,
    protocol: str | None,
    line: str | None,
    codes: Path | None,
    seconds: float | None,
    as_json: bool,
    raw: bool,
) -> None:
    """Print what the shoe on a port says, until Ctrl-C. Nothing is stored."""
    from domain.model.readings import LinkDown, LinkUp
    from shoe_driver.code_table import load_codes
    from shoe_driver.diagnosis import hint
    from shoe_driver.listener import Listener
    from shoe_driver.ports import make_reader
    from shoe_driver.reader_file import load_protocol

    if protocol is None and not raw:
        raise BadValue("Give --protocol, or --raw to see the bytes.")
    spoken = load_protocol("barcode" if protocol is None else protocol)
    reader = make_reader(url, spoken, line, load_codes(codes) if codes else None)
    listener = Listener(reader, partial(_print_bytes, as_json)) if raw else Listener(reader)
    advice = None if protocol else ""
    with suppress(KeyboardInterrupt), closing(_batches(listener, reader, seconds)) as batches:
        for batch in batches:
            for decoded in batch:
                if protocol or isinstance(decoded.reading, LinkUp | LinkDown):
                    _print_reading(decoded, as_json)
            if advice is None and len(listener.sample) >= _BYTES_BEFORE_HINT:
                advice = _advise(hint(listener.sample, reader))
    if advice is None:
        _advise(hint(listener.sample, reader))


def _batches(
    listener: "Listener", reader: "Reader", seconds: float | None
) -> Generator[list["Decoded"]]:
    """A port that has once been open is tried again. One that never opens is an error."""
    from domain.model.readings import LinkDown, LinkUp

    opened = False
    with closing(listener.batches(seconds)) as batches:
        for batch in batches:
            for reading, _frame in batch:
                if isinstance(reading, LinkDown) and not opened:
                    raise BadValue(f"Cannot listen to {reader.port}: {reading.cause}.")
                opened = opened or isinstance(reading, LinkUp)
            yield batch
    if not opened:
        raise BadValue(f"Cannot listen to {reader.port}: it did not open in time.")


@click.command()
@click.argument("url")
@protocol_option("barcode (the default), or a TOML file that defines a reader.", required=False)
@line_option
def learn(url: str, protocol: str | None, line: str | None) -> None:
    """Draw a deck's 52 cards as prompted, and get its code table on standard output."""
    from domain.model.readings import LinkDown, LinkUp
    from shoe_driver.diagnosis import in_words
    from shoe_driver.learning import ORDER, Lesson
    from shoe_driver.listener import Listener
    from shoe_driver.ports import make_reader
    from shoe_driver.reader_file import load_protocol

    spoken = load_protocol(protocol or "barcode")
    if not spoken.takes_codes:
        raise BadValue(f"The {protocol} protocol names its cards itself, and takes no code table.")
    # The definition is not checked against any codes, since there are none yet.
    reader = make_reader(url, "barcode", line or spoken.line)
    reader = replace(reader, protocol=spoken.name, definition=dict(spoken.definition))
    lesson = Lesson(spoken)
    with suppress(KeyboardInterrupt), closing(_batches(Listener(reader), reader, None)) as batches:
        for decoded in chain.from_iterable(batches):
            if isinstance(decoded.reading, LinkDown):
                say(f"{in_words(decoded.reading)}.")
            news = "Connected." if isinstance(decoded.reading, LinkUp) else lesson.hear(decoded)
            if lesson.wanted is None:
                say(f"{news} That is the whole deck.")
                break
            if news:
                say(f"{news} Draw {lesson.wanted} ({lesson.learnt + 1} of {len(ORDER)}).")
    if lesson.wanted:
        raise BadValue(
            f"Stopped after {lesson.learnt} of {len(ORDER)} cards, so there is no table."
        )
    click.echo(lesson.table(), nl=False)
    if odd := lesson.odd_ones():
        say(f"Check {', '.join(map(str, odd))}: hardly any other code is of that length.")


def _print_bytes(as_json: bool, data: bytes) -> None:
    from shoe_driver.protocols.notation import written

    at = utc_text(system_clock())
    if as_json:
        click.echo(json.dumps({"at": at, "reading": "Bytes", "frame": data.hex()}))
        return
    for start in range(0, len(data), _BYTES_A_LINE):
        part = data[start : start + _BYTES_A_LINE]
        click.echo(f"{at[11:]}  {part.hex(' ').upper():48}  {written(part)}")


def _advise(advice: str | None) -> str:
    if advice:
        say(f"Hint: {advice}")
    return advice or ""


def _print_reading(decoded: "Decoded", as_json: bool) -> None:
    from shoe_driver import diagnosis

    at, frame = utc_text(system_clock()), decoded.frame
    if as_json:
        click.echo(
            json.dumps({"at": at, **diagnosis.as_json(decoded.reading), "frame": frame.hex()})
        )
        return
    is_text = frame.isascii() and frame.decode().isprintable()
    raw = frame.decode() if is_text else frame.hex(" ").upper()
    click.echo(f"{at[11:]}  {diagnosis.in_words(decoded.reading):48}  {raw}".rstrip())


@click.command()
@protocol_option(required=False)
@click.option(
    "--script",
    type=click.Path(allow_dash=True, path_type=Path),
    metavar="FILE",
    help="Deal a scenario's cards and faults. With -, deal cards as they are typed.",
)
@click.option("--listen", "address", metavar="HOST:PORT", help="Serve TCP; port 0 is any free one.")
@click.option("--pty", is_flag=True, help="Make a pseudo-terminal.")
@click.option("--seed", type=int, help="The same seed deals the same cards.")
@click.option("--rules", default="standard", metavar="R", help="For the decks, burn and cut card.")
@click.option("--pace", type=_Number(0, 3600), default=0.5, help="Seconds a card.  [default: 0.5]")
@click.option("--rounds", type=click.IntRange(1, 10**9), help="Stop after this many hands.")
@click.option(
    "--faces",
    type=click.Choice(["early", "late"]),
    default="early",
    help="Where the shoe names places: with each draw (the default), or just before the result.",
)
@click.option("--faults", type=_Number(0, 1), default=0.0, help="The share of hands with a fault.")
@codes_option
def shoe(
    protocol: str | None,
    script: Path | None,
    address: str | None,
    pty: bool,
    seed: int | None,
    rules: str,
    pace: float,
    rounds: int | None,
    faces: str,
    faults: float,
    codes: Path | None,
) -> None:
    """Run an emulated shoe for any program to connect to.

    It prints its address, and deals only while something listens.
    """
    from shoe_driver.code_table import load_codes
    from shoe_driver.ports import split_address
    from shoe_driver.reader_file import load_protocol
    from shoe_driver.scenarios.script_file import load_scenario
    from shoe_driver.simulator.outlets import PtyOutlet, TcpOutlet

    if protocol is None and script is None:
        raise BadValue("Give --protocol, or a --script to deal.")
    if pty == (address is not None):
        raise BadValue("Give either --listen HOST:PORT or --pty.")
    if script and (faults or seed is not None or rules != "standard"):
        raise BadValue(
            "With --script nothing is left to chance: drop --seed, --faults and --rules."
        )
    spoken, deck = load_protocol(protocol or "angel"), load_codes(codes) if codes else {}
    scenario = None
    if script and script != Path("-"):
        scenario = load_scenario(script, spoken if protocol else None, codes=deck)
        spoken = scenario.protocol
    if codes and not spoken.takes_codes:
        raise BadValue(f"The {spoken.name} protocol takes no code table.")
    if scenario:
        deal = _scripted(replace(scenario, faces_late=scenario.faces_late or faces == "late"))
    elif script:
        deal = _typed(spoken, deck, faces == "late")
    else:
        deal = _shuffled(spoken, deck, faces == "late", rules, Random(seed), faults)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a pty's link is removed
    outlet = PtyOutlet() if address is None else TcpOutlet(*split_address(address))
    with suppress(KeyboardInterrupt), closing(outlet):
        click.echo(outlet.url)
        say(f"Waiting for a listener. The protocol is {protocol or spoken.name}.")
        for number, (layout, troubles) in enumerate(islice(deal(outlet, pace), rounds), 1):
            say(f"Hand {number}: {_hand_in_words(layout, troubles)}")


def _shuffled(
    protocol: "Protocol", codes: Codes, faces_late: bool, rules: str, rng: Random, faults: float
) -> Deal:
    from domain.game.rules_file import load_rules
    from shoe_driver.simulator.bench import deal_hands
    from shoe_driver.simulator.shoe import EmulatedShoe

    house = load_rules(rules)
    if not protocol.gives_places:
        # With no dealer to say "new shoe", a listener would take burn cards for a hand.
        house = replace(house, burn=0)
    emulated = EmulatedShoe(protocol, house, rng, codes, faces_late)
    return lambda outlet, pace: (
        (hand.layout, hand.faults) for hand in deal_hands(emulated, outlet, pace, faults, rng)
    )


def _scripted(scenario: "Scenario") -> Deal:
    from shoe_driver.scenarios.bench import deal_script

    return lambda outlet, pace: (
        (hand.layout, hand.faults) for hand in deal_script(scenario, outlet, pace)
    )


def _typed(protocol: "Protocol", codes: Codes, faces_late: bool) -> Deal:
    from shoe_driver.scenarios.bench import deal_typed
    from shoe_driver.scenarios.scripted_shoe import ScriptedShoe

    def on_mistake(text: str) -> None:
        if not sys.stdin.isatty():  # nobody is there to type it again
            raise BadValue(text)
        say(f"{text} Nothing on that line was dealt.")

    emulated = ScriptedShoe(protocol, codes, faces_late)
    return lambda outlet, pace: (
        (hand.layout, ())
        for hand in deal_typed(emulated, sys.stdin.buffer, outlet, pace, on_mistake)
    )


def _hand_in_words(layout: "Layout", troubles: Iterable[str]) -> str:
    from domain.game.drawing import PLACES_OF
    from shoe_driver.scenarios.notation import faces_text
    from shoe_driver.simulator.faults import Fault

    sides = [
        f"{side.title()} {faces_text(layout[p] for p in places if p in layout)}".strip()
        for side, places in PLACES_OF.items()
    ]
    faults = "".join(f" [{each.label}]" for each in troubles if isinstance(each, Fault))
    return f"{', '.join(sides)}{faults}"
