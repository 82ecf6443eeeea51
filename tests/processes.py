"""Runs the `sabot` command in a process of its own, forked from one that has it loaded already.

Loading takes a second, and the tests run it hundreds of times. The children of `serve`, and the
tests of `serve`, the demo and the installer's commands, still start a new interpreter.
"""

import multiprocessing
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

_STREAMS = ("stdin", "stdout", "stderr")
_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["tests.preloaded"])


class Done(NamedTuple):
    returncode: int
    stdout: str
    stderr: str


class Forked:
    """A command that goes on running, with as much of `Popen` as the tests use."""

    def __init__(self, arguments, log_path):
        log_path.write_bytes(b"")
        self._process = start(*arguments, streams={"stderr": log_path})
        self.pid, self.kill = self._process.pid, self._process.kill
        self.terminate = self._process.terminate

    def wait(self, timeout=None):
        self._process.join(timeout)
        assert self._process.exitcode is not None, "It did not end in time."
        return self._process.exitcode


def start(*arguments, streams=()):
    """`streams` gives a file for any of its standard input, output and error."""
    given = [str(each) for each in arguments], dict(os.environ), dict(streams)
    process = _forks.Process(target=_as_the_command, args=given, daemon=True)
    process.start()
    return process


def run(*arguments, stdin=""):
    with TemporaryDirectory() as folder:
        Path(folder, "stdin").write_text(stdin, encoding="utf-8")
        process = start(*arguments, streams={name: Path(folder, name) for name in _STREAMS})
        process.join(300)
        process.kill()
        said = (Path(folder, name).read_text(encoding="utf-8") for name in _STREAMS[1:])
        return Done(process.exitcode, *said)


def _as_the_command(arguments, environment, streams):
    from webadmin.cli import main

    os.environ.clear()
    os.environ.update(environment)
    for name, path in streams.items():
        number = _STREAMS.index(name)
        with path.open("w" if number else "r") as file:
            os.dup2(file.fileno(), number)
        setattr(sys, name, os.fdopen(number, "w" if number else "r", encoding="utf-8"))
    sys.argv = ["sabot", *arguments]
    main()
