"""Child processes that are restarted when they die, and that never outlive their parent."""

import gc
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

_RESTART_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.2, 10.0
_STEADY_SECONDS = 5
_STOP_SECONDS = 15
_FILES_WANTED = 8192
_YOUNG_OBJECTS = 100
_SWITCH_INTERVAL_SECONDS = 0.001
_NICENESS = 10
# glibc would give each of many threads a heap, and what one frees is of no use to the others.
_ONE_HEAP = {"MALLOC_ARENA_MAX": "1"}
_WAITS = "SABOT_WAITS_FOR_PARENT"
log = logging.getLogger(__name__)


def stop_signal(supervised: bool = False) -> threading.Event:
    """Set on SIGTERM or Ctrl-C and, in a supervised child, when the parent has gone.

    A supervised child first waits here until its parent lets it begin.
    """
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # From another thread, since the interrupted one may hold the event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    if supervised:
        if _WAITS in os.environ and not os.read(sys.stdin.fileno(), 1):
            sys.exit()
        threading.Thread(target=_watch_parent, args=(stop,), daemon=True).start()
    return stop


def allow_many_files() -> int:
    """A table takes up to seven descriptors, and the usual soft limit is 1,024 or fewer.

    Returns how many this process can count on.
    """
    if sys.platform == "win32":
        return _FILES_WANTED
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _FILES_WANTED if hard == resource.RLIM_INFINITY else min(_FILES_WANTED, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return wanted


def collect_garbage_seldom(draws_pages: bool = False) -> None:
    """Call it once the program is loaded.

    A collection stops every thread. A full one walks the caches, for 0.3 s with 200 tables, so it
    is put off. Only templates leave much for it to find. Young ones are kept small, and so brief.
    """
    gc.freeze()
    # With -1, each young collection takes in the middle generation, and so sees an object once.
    gc.set_threshold(_YOUNG_OBJECTS, -1, 150_000 if draws_pages else 1_000_000)


def switch_threads_often() -> None:
    """A card waits its turn at the interpreter a dozen times, by default for up to 5 ms each."""
    sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)


def lower_thread_priority() -> None:
    """Gives this thread a tenth of the usual share of a processor that others want too.

    Elsewhere than on Linux, that would hold for the whole process, and for its later children.
    """
    if sys.platform == "linux":
        os.nice(_NICENESS)


def wait_for(stop: threading.Event) -> None:
    while not stop.wait(0.5):  # on Windows, Ctrl-C does not interrupt an endless wait
        pass


def _watch_parent(stop: threading.Event) -> None:
    """The parent holds the other end of standard input, however it comes to die."""
    while os.read(sys.stdin.fileno(), 1024):
        pass
    stop.set()
    time.sleep(_STOP_SECONDS)
    log.error("This process did not stop in time, and ends itself.")
    os._exit(1)  # a dead parent cannot kill it, and it would keep its port or its claim


def sabot_with(*arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", "webadmin.cli", *arguments]


def supervise(
    arguments: Sequence[str], stop: threading.Event, checked: threading.Event | None = None
) -> None:
    """Keep `sabot ARGUMENTS --supervised` running until `stop` is set.

    Until `checked` is set, the child only loads its code, which takes most of a second.
    """
    command = sabot_with(*arguments, "--supervised")
    environment = {**_ONE_HEAP, **os.environ, _WAITS: "1"}
    pause = _RESTART_PAUSE_SECONDS
    while not stop.is_set():
        started = time.monotonic()
        with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) as child:
            if checked:
                checked.wait()
            if child.stdin and not stop.is_set():
                log.info("Started the %s process (pid %d).", arguments[0], child.pid)
                with suppress(OSError):  # it has died already, which is dealt with below
                    os.write(child.stdin.fileno(), b"\n")
            while child.poll() is None and not stop.wait(0.1):
                pass
            try:
                child.communicate(timeout=_STOP_SECONDS)  # closes its standard input
            except subprocess.TimeoutExpired:
                log.error("The %s process did not stop, and is killed.", arguments[0])
                child.kill()
        # Ctrl-C and a service manager signal every process at once, and a child may be quicker.
        if stop.wait(0.05):
            return
        log.error("The %s process ended with status %s.", arguments[0], child.returncode)
        # One that fails by itself at once is given ever longer. One that was killed is not.
        failing = child.returncode > 0 and time.monotonic() - started < _STEADY_SECONDS
        pause = min(2 * pause, _LONGEST_PAUSE_SECONDS) if failing else _RESTART_PAUSE_SECONDS
        stop.wait(pause)
