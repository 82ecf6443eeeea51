"""Serving the site on uvicorn."""

import errno
import ipaddress
import os
import socket
import threading
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from domain.errors import BadValue
from webadmin.service.processes import allow_many_files, switch_threads_often, wait_for

if TYPE_CHECKING:
    from flask import Flask

MAX_STREAMS = 4000
LARGE_FLOOR_TABLES = 150  # that have a live screen
_SPARE_FILES = 512  # for requests and the database, where the system allows too few
_BACKLOG = 2048  # a floor's screens all call again when the server is back
_LAST_REPLIES_SECONDS = 5


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None)
        cause = os.strerror(number) if number and number > 0 else "the host is not known"
        cause = "the port number is in use" if number == errno.EADDRINUSE else cause
        raise BadValue(f"Cannot listen on {host}:{port}: {cause}.") from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def serve_site(
    app: "Flask", listener: socket.socket, stop: threading.Event, for_commands: Sequence[str] = ()
) -> None:
    """Until `stop` is set. Requests that have begun are then given time to finish.

    `for_commands` is the program that a large floor's commands are passed to, if there is one.
    """
    import asyncio

    import uvicorn

    from webadmin.api import is_play_route
    from webadmin.live import streams as live
    from webadmin.service import connection
    from webadmin.service.command_process import CommandProcess
    from webadmin.service.gateway import Gateway

    switch_threads_often()
    files = allow_many_files()
    most_streams = min(MAX_STREAMS, max(files // 2, files - _SPARE_FILES))
    hub, commands = live.hub(app), None
    if for_commands:
        commands = CommandProcess(
            for_commands,
            partial(is_play_route, app),
            lambda: hub.drawings.tables >= LARGE_FLOOR_TABLES,
        )
    config = uvicorn.Config(
        lambda: Gateway(app, most_streams, commands),
        factory=True,
        interface="asgi3",
        http=connection.BoundedConnection,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,  # the site heeds them itself, and only behind its TLS proxy
        headers=[("server", "Sabot")],
        workers=1,
        backlog=_BACKLOG,
        timeout_keep_alive=connection.IDLE_SECONDS,
        timeout_graceful_shutdown=_LAST_REPLIES_SECONDS,
    )
    server = uvicorn.Server(config)

    async def serve() -> None:
        await server.serve([listener])
        if commands:
            await commands.close()

    def run() -> None:
        try:
            asyncio.run(serve())
        finally:
            stop.set()  # a process that no longer serves must end, so that it is started afresh

    # Off the main thread, where uvicorn would take the signals for itself.
    serving = threading.Thread(target=run, name="event loop", daemon=True)
    serving.start()
    wait_for(stop)
    server.should_exit = True
    live.close(app)
    serving.join(_LAST_REPLIES_SECONDS + 1)
