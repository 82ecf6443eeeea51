"""Runs the `sabot` command in a process of its own, forked from one that has it loaded already.

Loading takes a second, and the tests run it hundreds of times. The tests of the service, the demo
and the installer's commands start a new interpreter instead.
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


def start(*arguments, streams=None):
    """`streams` is a folder for the files of its standard input, output and error."""
    given = [str(each) for each in arguments], dict(os.environ), streams
    process = _forks.Process(target=_as_the_command, args=given, daemon=True)
    process.start()
    return process


def run(*arguments, stdin=""):
    with TemporaryDirectory() as folder:
        Path(folder, "stdin").write_text(stdin, encoding="utf-8")
        process = start(*arguments, streams=folder)
        process.join(300)
        process.kill()
        said = (Path(folder, name).read_text(encoding="utf-8") for name in _STREAMS[1:])
        return Done(process.exitcode, *said)


def _as_the_command(arguments, environment, streams):
    from webadmin.cli import main

    os.environ.clear()
    os.environ.update(environment)
    for number, name in enumerate(_STREAMS if streams else ()):
        with Path(streams, name).open("w" if number else "r") as file:
            os.dup2(file.fileno(), number)
        setattr(sys, name, os.fdopen(number, "w" if number else "r", encoding="utf-8"))
    sys.argv = ["sabot", *arguments]
    main()
