"""Spares every test what a real installation pays seldom: slow hashes, and compiling its site.

They hold in pytest's processes and in those of `processes.py`, but not in a new interpreter.
"""

import gc
import os
import shutil

from flask import Flask
from jinja2 import FileSystemBytecodeCache
from werkzeug.routing import Rule
from werkzeug.security import generate_password_hash

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, before NumPy loads
REAL_HASHING = generate_password_hash.__defaults__
_MEMORY, _ROOM_NEEDED_BYTES = "/dev/shm", 4 * 2**30
_compile_builder, _builders = Rule._compile_builder, {}


def _shared_builder(rule, append_unknown=True):
    """Compiling what `url_for` runs is most of `create_app`, and gives the same for every app."""
    key = rule.rule, rule.subdomain, repr(rule.defaults), append_unknown
    if key not in _builders:
        _builders[key] = _compile_builder(rule, append_unknown)
    return _builders[key]


def keep_files_in_memory():
    """Waiting for the disk at each commit proves nothing, since no test cuts the power."""
    if os.access(_MEMORY, os.W_OK) and shutil.disk_usage(_MEMORY).free > _ROOM_NEEDED_BYTES:
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", _MEMORY)


def take():
    gc.set_threshold(20_000)  # as the command does
    generate_password_hash.__defaults__ = "pbkdf2:sha256:1", 16
    Rule._compile_builder = _shared_builder
    Flask.jinja_options = {"bytecode_cache": FileSystemBytecodeCache()}
