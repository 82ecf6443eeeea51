"""Tables' settings, and rules profiles."""

from collections.abc import Mapping
from dataclasses import replace

from marshmallow import fields

from domain.errors import BadValue
from domain.language import _
from domain.model.base import clean_name
from domain.model.reader import Reader
from domain.model.table import DEFAULT_FLOOR, Settings
from domain.model.terminal import LONGEST_COUNTDOWN_SECONDS, MOST_TERMINALS
from domain.model.video import LONGEST_TEMPLATE
from shoe_driver.code_table import check_codes, parse_codes
from shoe_driver.ports import make_reader
from shoe_driver.protocols import DEFINED, PROTOCOLS, protocol_of
from shoe_driver.reader_file import MAX_DEFINITION_BYTES, parse_definition
from webadmin.schemas.fields import (
    Choice,
    Request,
    Stake,
    Switch,
    Text,
    Values,
    Whole,
    about,
    judged_by,
)
from webadmin.schemas.page_requests import Edit, whole_number

PROTOCOL_NAMES = (*PROTOCOLS, DEFINED)
_READER_FIELDS = ("port", "protocol", "line", "codes")
_OF_TERMINALS = ("terminals", "countdown")
_NO_SETTINGS = Settings(Reader("", "", ""), "standard")
_PORT = "A device such as /dev/ttyUSB0 or COM3, socket://HOST:PORT or rfc2217://HOST:PORT."


class TableChange(Request):
    port = Text(255, 1, metadata=about(_PORT))
    protocol = Choice(PROTOCOL_NAMES)
    definition = Text(
        MAX_DEFINITION_BYTES, metadata=about("With the protocol `defined`: the reader, in TOML.")
    )
    line = Text(40, metadata=about("Such as 9600,8N1. By default, the protocol's own."))
    codes = fields.Dict(
        Text(80),
        Text(10),
        validate=judged_by(check_codes),
        metadata=about("A deck's own codes, and their cards."),
    )
    rules = Text(
        40, 1, validate=judged_by(clean_name), metadata=about("The name of a rules profile.")
    )
    floor = Text(40, 1, validate=judged_by(clean_name))
    in_use = Switch()
    pit = Text(40, metadata=about("Any name. Tables that share it are one pit."))
    keyed = Switch(metadata=about("If not, win comes from the counts, and patrons are rated."))
    terminals = Whole(
        0, MOST_TERMINALS, metadata=about("How many it has, beyond the felt's seats.")
    )
    countdown = Whole(
        0, LONGEST_COUNTDOWN_SECONDS, metadata=about("Seconds of betting, or 0 for no limit.")
    )
    video = Text(LONGEST_TEMPLATE, metadata=about("An address with a blank such as `{unix}`."))

    def read_form(self, form: Mapping[str, str]) -> Values:
        """A form has the codes as the lines of a file. A blank field asks for the default."""
        codes = form.get("codes", "")
        return {
            "codes": parse_codes(codes) if codes.strip() else {},
            "definition": form.get("definition", ""),
            "keyed": "unkeyed" not in form,  # so that a form without the box keeps its bets
            "line": form.get("line", "").strip(),
            "floor": form.get("floor", "").strip() or DEFAULT_FLOOR,
            **{n: whole_number(form[n].strip() or "0", n) for n in _OF_TERMINALS if n in form},
        }


class TableEdit(TableChange, Edit):
    pass


class NewTable(TableChange):
    name = Text(40, required=True)
    port = Text(255, required=True, metadata=about(_PORT))
    protocol = Choice(PROTOCOL_NAMES, required=True)


class PayoutQuery(Request):
    stake = Stake(required=True)


class LimitsChange(Edit):
    preset = Text(
        40, required=True, allow_none=True, metadata=about("Null for the profile's own limits.")
    )
    keep_minimums = Switch(
        load_default=True, metadata=about("Whether seated patrons keep a lower minimum.")
    )


class LimitsForm(LimitsChange):
    preset = Text(40)

    def read_form(self, form: Mapping[str, str]) -> Values:
        return {"preset": form.get("preset") or None}


class PitQuery(Request):
    pit = Text(40, load_default=None, metadata=about("Only the tables of this pit."))


class DayQuery(Request):
    day = fields.Date(load_default=None, metadata=about("Without it, the present gaming day."))


class ProfileText(Request):
    rules = Text(64 * 1024, required=True, metadata=about("TOML. What it leaves out is standard."))


class NewProfile(ProfileText):
    name = Text(40, required=True)
    copy = Text(40, load_default=None)  # the profile to start from, if `rules` is blank


class ProfileEdit(ProfileText, Edit):
    pass


def settings_from(given: Values, present: Settings = _NO_SETTINGS) -> Settings:
    """What is not given stays. A new protocol brings its own `line` and nothing else."""
    reader, floor = present.reader, given.get("floor", present.floor)
    if given.get("protocol", reader.protocol) != reader.protocol:
        reader = replace(reader, line="", codes={}, definition={})
    reader = replace(reader, **{name: given[name] for name in _READER_FIELDS if name in given})
    if "definition" in given:
        reader = replace(reader, definition=parse_definition(given["definition"]))
    if (reader.protocol == DEFINED) != bool(reader.definition):
        problem = _("Give a definition with the protocol “defined”, and with no other.")
        raise BadValue(problem, "definition")
    if reader != present.reader:
        # Another floor's devices are on another host, and this table's may be unplugged.
        must_exist = floor == DEFAULT_FLOOR and reader.port != present.reader.port
        spoken = protocol_of(reader)
        reader = make_reader(reader.port, spoken, reader.line, reader.codes, must_exist)
    profile = given.get("rules", present.profile)
    plain = ("in_use", "video", "pit", "keyed", *_OF_TERMINALS)
    others = {name: given[name] for name in plain if name in given}
    return replace(present, reader=reader, profile=profile, floor=floor, **others)
