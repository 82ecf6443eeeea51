"""Serving the site on waitress."""

import errno
import ipaddress
import os
import socket
import sys
import threading
import time
from typing import TYPE_CHECKING

from domain.errors import BadValue
from webadmin.service.processes import wait_for

if TYPE_CHECKING:
    from flask import Flask

_COMMAND_THREADS = 16  # beyond those that streams may hold
_LAST_REPLIES_SECONDS = 0.1  # for those that are finished but not yet sent
_LARGEST_UPLOAD_BYTES = 64 * 1024 * 1024  # each route has its own, smaller limit
# A busy page keeps a thread with news for a screen waiting this long at every turn. But each
# waiting thread also wakes this often: at 0.5 ms, 200 streams that fell behind never caught up.
_SWITCH_INTERVAL_SECONDS = 0.004


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        return socket.create_server((host, port), family=family, backlog=512)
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


def serve_site(app: "Flask", listener: socket.socket, stop: threading.Event) -> None:
    """Until `stop` is set. Requests that have begun are then given time to finish."""
    from waitress.server import create_server

    from webadmin.live import streams as live
    from webadmin.service.channel import ImpatientChannel

    sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)
    server = create_server(
        app,
        sockets=[listener],
        threads=live.MAX_STREAMS + _COMMAND_THREADS,
        connection_limit=live.MAX_STREAMS + 256,
        max_request_body_size=_LARGEST_UPLOAD_BYTES,
        # What a stalled screen may hold. waitress also keeps up to this much of what it has sent.
        outbuf_high_watermark=64 * 1024,
        asyncore_use_poll=True,
        channel_request_lookahead=1,  # so that a stream's end is noticed at once
        clear_untrusted_proxy_headers=False,  # the site heeds them only behind its TLS proxy
        ident="Sabot",
    )
    server.channel_class = ImpatientChannel  # type: ignore[union-attr]  # it has one socket

    def run() -> None:
        try:
            server.run()
        finally:
            stop.set()  # a process that no longer serves must end, so that it is started afresh

    threading.Thread(target=run, name="waitress", daemon=True).start()
    wait_for(stop)
    live.close(app)
    server.task_dispatcher.shutdown()
    time.sleep(_LAST_REPLIES_SECONDS)
