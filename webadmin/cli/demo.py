"""`sabot demo`."""

import logging
import secrets
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TypeVar

import click

from domain.errors import BadValue
from webadmin.cli.options import say
from webadmin.service.logs import start_logging
from webadmin.service.processes import stop_signal, supervise
from webadmin.service.server import address_of, listen, serve_site

T = TypeVar("T")
_USUAL_PORT = 8000
_CONNECT_SECONDS = 10


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="8000, or any free one if that is not.")
@click.option("--seed", type=int, help="The same seed gives the same cards and bets.")
@click.option("--rules", default="standard", help="For your own table: a profile, or a TOML file.")
def demo(port: int | None, seed: int | None, rules: str) -> None:
    """A simulated casino with some history, served on loopback. Nothing is kept."""
    from domain.application.audit.checkpoints import keep_checkpoints
    from domain.game.money import Currency
    from domain.game.rules_file import load_rules
    from webadmin.demo.casino import DemoCasino

    load_rules(rules).check_currency(Currency.named("USD"))
    with ExitStack() as stack:
        try:
            listener = listen("127.0.0.1", _USUAL_PORT if port is None else port)
        except BadValue:
            if port is not None:
                raise
            listener = listen("127.0.0.1", 0)
        stack.enter_context(closing(listener))
        stop = stop_signal()
        start_logging("demo", logging.WARNING)
        say("Dealing a few evenings of history…")
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sabot-demo-")))
        casino = DemoCasino(folder, secrets.randbelow(10**6) if seed is None else seed, rules)
        stack.enter_context(closing(casino))

        def start(chore: Callable[[T, threading.Event], object], subject: T) -> None:
            running = threading.Thread(target=chore, args=(subject, stop))
            running.start()
            stack.callback(running.join)
            stack.callback(stop.set)

        start(supervise, ["floor", f"--data={folder}"])
        from webadmin.app import create_app  # which loads while the floor starts

        app = create_app(casino.casino, casino)
        start(keep_checkpoints, casino.casino)
        if not casino.wait_until_connected(_CONNECT_SECONDS):
            say("The floor has not connected to every shoe yet.")
        casino.start_dealing(stop)
        start(DemoCasino.keep_watch, casino)
        click.echo(f"The demo is at {address_of(listener)}  (Ctrl-C stops it)")
        serve_site(app, listener, stop)
