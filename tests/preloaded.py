"""What `processes.py` does once, rather than in every process."""

from importlib import import_module

from flask import Flask
from jinja2 import FileSystemBytecodeCache

from domain.game.odds import exact_odds
from domain.game.rules_file import load_rules
from webadmin import api

for name in "shoe_driver.floor", "shoe_driver.simulator.simulation", "webadmin.app":
    import_module(name)
api.document()
exact_odds(load_rules("standard"), 8)
Flask.jinja_options = {"bytecode_cache": FileSystemBytecodeCache()}
