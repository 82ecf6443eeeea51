"""`sabot serve`, and the two processes that it supervises: `sabot floor` and `sabot web`."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

import click

from domain.errors import BadValue, StoreUnavailable
from webadmin.cli.options import casino_in, data_option, say
from webadmin.service.logs import start_logging
from webadmin.service.processes import (
    allow_many_files,
    collect_garbage_seldom,
    lower_thread_priority,
    sabot_with,
    stop_signal,
    supervise,
    switch_threads_often,
    wait_for,
)
from webadmin.service.server import address_of, is_loopback, listen, serve_site

if TYPE_CHECKING:
    import socket

    from domain.application.casino import Casino
    from domain.application.installation import Installation
    from domain.store.database import Claim
    from shoe_driver.last_known import LastKnown

_host_option = click.option("--host", default="127.0.0.1", show_default=True)
_port_option = click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535)
)
_supervised_option = click.option("--supervised", is_flag=True, hidden=True)
_TOLERABLE_CLOCK_LEAD_SECONDS = 0.25
_STARTING_SECONDS = 5  # a first look through the log would take the processor from a starting site
log = logging.getLogger(__name__)


@click.command()
@data_option
@_host_option
@_port_option
@click.option("--floor", "name", default="main", show_default=True, help="This host's floor.")
def serve(data: Path, host: str, port: int, name: str) -> None:
    """Read the shoes and serve the site, in two processes that are restarted if they die."""
    stop, checked = stop_signal(), threading.Event()
    with ExitStack() as stack:
        listener = stack.enter_context(closing(listen(host, port)))
        web_arguments = "web", f"--host={host}", f"--port={listener.getsockname()[1]}"
        pool = stack.enter_context(ThreadPoolExecutor(4))
        stack.callback(checked.set)
        stack.callback(stop.set)
        running = [
            pool.submit(supervise, [*arguments, f"--data={data}"], stop, checked)
            for arguments in (("floor", f"--name={name}"), web_arguments)
        ]
        # What would make a child fail is found now, with one message.
        casino, last_knew = _casino_for_floor(data, name)
        with listener, _claim(casino.installation, name, last_knew):
            start_logging("serve")
            _warn_if_exposed(casino.installation, listener)
            say(f"Sabot is starting at {address_of(listener)}")
        checked.set()
        running += [pool.submit(_at_low_priority, chore, casino, stop) for chore in _CHORES]
        for task in running:
            task.add_done_callback(lambda _: stop.set())
        wait_for(stop)
    casino.close()
    for task in running:
        task.result()
    log.info("Stopped.")


@click.command()
@data_option
@click.option("--name", default="main", show_default=True, help="It reads this floor's tables.")
@_supervised_option
def floor(data: Path, name: str, supervised: bool) -> None:
    """Read the shoes of one floor's tables."""
    from shoe_driver.floor import Floor

    stop = stop_signal(supervised)
    allow_many_files()
    casino, last_knew = _casino_for_floor(data, name)
    with casino, _claim(casino.installation, name, last_knew) as claim:
        start_logging("floor")
        if last_knew:
            log.warning("The database is away. Journalling by the last known settings.")
        else:
            _warn_if_clocks_differ(casino.installation)
        log.info("The floor %r is running.", name)
        collect_garbage_seldom()
        switch_threads_often()
        Floor(casino, name, claim, last_knew).run(stop)
    log.info("Stopped.")


@click.command()
@data_option
@_host_option
@_port_option
@_supervised_option
@click.option("--for-commands", hidden=True)  # the fingerprint that its web process started with
def web(data: Path, host: str, port: int, supervised: bool, for_commands: str | None) -> None:
    """Serve the site and the API."""
    from webadmin.app import create_app

    stop = stop_signal(supervised)
    if for_commands:
        _answer_commands(data, for_commands)
        return
    with casino_in(data) as casino, closing(listen(host, port)) as listener:
        start_logging("web")
        _warn_if_clocks_differ(casino.installation)
        app = create_app(casino)
        copy = sabot_with("web", f"--for-commands={_fingerprint(data)}", f"--data={data}")
        collect_garbage_seldom(draws_pages=True)
        with ThreadPoolExecutor(len(_CHORES)) as pool:
            if not supervised:  # otherwise `serve` does these
                _warn_if_exposed(casino.installation, listener)
                for chore in _CHORES:
                    pool.submit(chore, casino, stop)
            log.info("Serving at %s", address_of(listener))
            try:
                serve_site(app, listener, stop, copy)
            finally:
                stop.set()
    log.info("Stopped.")


def _fingerprint(data: Path) -> str:
    """Of the release and the settings, as they now are on disk."""
    from importlib.metadata import version

    from domain.application.installation.settings_file import read_settings

    return sha256(repr((version("sabot-baccarat"), read_settings(data))).encode()).hexdigest()


def _answer_commands(data: Path, fingerprint: str) -> None:
    """It outlasts a signal to the whole service, and ends once its web process has finished."""
    from webadmin.app import create_app_for_play
    from webadmin.service.command_process import answer_commands

    if fingerprint != _fingerprint(data):
        raise BadValue("Sabot or its settings have changed since it started. Restart it.")
    with casino_in(data) as casino:
        start_logging("commands")
        casino.store.database.leave_upkeep_to_others()  # or a queue of dealers would wait for it
        app = create_app_for_play(casino)
        collect_garbage_seldom()
        answer_commands(app)


def _at_low_priority(chore: Callable[..., None], *given: object) -> None:
    """Not in `web`, where a thread that is kept waiting could hold the interpreter's lock."""
    lower_thread_priority()
    chore(*given)


def _keep_checkpoints(casino: "Casino", stop: threading.Event) -> None:
    from domain.application.audit.checkpoints import keep_checkpoints

    keep_checkpoints(casino, stop, _STARTING_SECONDS)


def _keep_watch(casino: "Casino", stop: threading.Event) -> None:
    if not casino.installation.analyse_play:
        stop.wait()  # the service ends when any of its tasks does
    elif not stop.wait(_STARTING_SECONDS):
        from domain.application.protection.analyst import keep_watch

        keep_watch(casino, stop)


_CHORES = _keep_checkpoints, _keep_watch


def _casino_for_floor(data: Path, name: str) -> tuple["Casino", "LastKnown | None"]:
    """A shoe never resends, so a floor starts even while the database is away."""
    from domain.application.installation.opening import installation_with
    from shoe_driver.feed import open_casino
    from shoe_driver.last_known import LastKnown

    try:
        return casino_in(data), None
    except StoreUnavailable:
        if (last_knew := LastKnown.read(data, name)) is None:
            raise
        return open_casino(installation_with(data, last_knew.facts)), last_knew


@contextmanager
def _claim(
    installation: "Installation", name: str, last_knew: "LastKnown | None"
) -> Iterator["Claim"]:
    from shoe_driver.last_known import AwaitedClaim

    with installation.floor_lock(name):
        claim = (
            AwaitedClaim(installation, name) if last_knew else installation.claim_among_hosts(name)
        )
        with closing(claim):
            yield claim


def _warn_if_clocks_differ(installation: "Installation") -> None:
    lead = installation.database.clock_lead_seconds()
    if abs(lead) > _TOLERABLE_CLOCK_LEAD_SECONDS:
        log.warning(
            "This host's clock is %+.2f s from the database's. Bets are judged late by comparing "
            "the hosts' clocks: synchronise them.",
            lead,
        )


def _warn_if_exposed(installation: "Installation", listener: "socket.socket") -> None:
    if not is_loopback(listener) and not installation.behind_tls_proxy:
        log.warning(
            "Serving beyond loopback without TLS: passwords and bets cross the network in the "
            "clear. Put a TLS proxy in front, and set behind_tls_proxy in sabot.toml."
        )
