"""What a new definition of a reader may say, its defaults, and the sentence for each mistake."""

import re
from collections.abc import Callable, Collection
from typing import Any

from marshmallow import Schema, ValidationError, fields
from marshmallow.validate import Length, OneOf, Predicate, Range

from domain.errors import BadValue
from domain.language import _
from domain.saved_text import keyword
from shoe_driver.protocols.defined import FORMS
from shoe_driver.protocols.notation import bytes_of, written

Field = fields.Field[Any]
_LONGEST_RECORD, _MOST_FIELDS, _MOST_PATTERNS = 128, 16, 16
_BASES = {"decimal": 10, "hex": 16, "byte": 256}
_LAST_NUMBER = 2**24 - 1
_LONGEST_DELIMITER = 4
_MEANT_AS_A_BYTE = re.compile(r"(0x)?[0-9A-F]{2}|\\.+|<[0-9][0-9A-F]>|STX|ETX|CR|LF|CRLF|TAB", re.I)

# marshmallow would lose a message's translation, so each field names its sentence.
_SENTENCES: dict[str, Callable[..., str]] = {
    "whole": lambda **v: _("{key} must be a whole number from {least} to {most}, not {got}.", **v),
    "choice": lambda **v: _("{key} must be one of {choices}, not {got}.", **v),
    "label": lambda **v: _("{key} must be 1 to {most} printable characters, not {got}.", **v),
    "list": lambda **v: _("{key} must be a list of {least} to {most} entries.", **v),
    "table": lambda **v: _("{key} must be a table of settings.", **v),
    "bytes": lambda **v: _(
        "{key} must be {least} to {most} bytes in quotes, not {got}. Write a byte that is not "
        "ASCII text as <STX>, <CR> or <0xAA>.",
        **v,
    ),
}


def spelt_out(given: dict[str, Any]) -> dict[str, Any]:
    """Every setting, as it is stored. The first mistake is refused."""
    try:
        settings = dict(_FILE.deserialize(given))
    except ValidationError as error:
        raise BadValue(_refusal(_FILE, error.messages, "", given)) from error
    code, sequence = settings["code"], settings.get("sequence")
    spans = [code, sequence] if sequence else [code]
    settings["fields"] = settings["fields"] or max(span["field"] for span in spans)
    if sequence:
        _complete_sequence(settings, sequence)
    if not settings["separator"]:
        if settings["fields"] > 1:
            raise BadValue(_("fields need a separator."))
        reach = max(span["at"] - 1 + span["length"] for span in spans)
        # Without a length, the second of two records that ran together would go unseen.
        settings["length"] = settings["length"] or (reach if code["length"] else 0)
        if reach > _LONGEST_RECORD:
            raise BadValue(_("a record has at most {most} bytes.", most=_LONGEST_RECORD))
        if 0 < settings["length"] < reach:
            raise BadValue(_("length is too short for the code and the sequence number."))
    elif settings["fields"] < max(2, *(span["field"] for span in spans)):
        raise BadValue(_("with a separator, give fields: how many a card's record has in all."))
    _check_framing(settings)
    return settings


def _complete_sequence(settings: dict[str, Any], sequence: dict[str, Any]) -> None:
    code = settings["code"]
    if not settings["separator"]:
        sequence["length"] = sequence["length"] or 1
    elif sequence["format"] == "byte":
        raise BadValue(_("a sequence number in bytes cannot go with a separator."))
    if sequence["format"] == "byte" and not settings["start"]:
        raise BadValue(_("a sequence number in bytes needs a start."))
    if not sequence["length"] and not sequence["last"]:
        raise BadValue(_("give sequence.length or sequence.last, to say where the numbers wrap."))
    most = min(_BASES[sequence["format"]] ** (sequence["length"] or 8) - 1, _LAST_NUMBER)
    sequence["last"] = sequence["last"] or most
    if not sequence["first"] < sequence["last"] <= most:
        raise BadValue(_("sequence.last must be above first, and at most {most}.", most=most))
    earlier, later = sorted([code, sequence], key=lambda span: span["at"])
    reach = earlier["at"] + (earlier["length"] or _LONGEST_RECORD)
    if code["field"] == sequence["field"] and reach > later["at"]:
        raise BadValue(_("the code and the sequence number overlap: give each its at and length."))


def _check_framing(settings: dict[str, Any]) -> None:
    start, check = bytes_of(settings["start"]), settings.get("check")
    ends = set(map(bytes_of, settings["end"]))
    if any(end != other and end.startswith(other) for end in ends for other in ends):
        raise BadValue(_('no end may begin another. For any line end, give ["<CR>", "<LF>"].'))
    if start and any(start in end or end in start for end in ends):
        raise BadValue(_("start and end must differ. If they are the same, give only end."))
    if check and "record" not in check["covers"]:
        raise BadValue(_("check.covers must include record."))
    if check and "end" in check["covers"] and check["place"] != "after_end":
        raise BadValue(_("a check that covers the end must have the place after_end."))
    for pattern in settings["unread"] + settings["ignore"]:
        if not pattern.strip("*") or "*" in pattern.strip("*"):
            problem = _(
                "{got} cannot be matched: * may stand only before or after some text. "
                "Write a real asterisk as <0x2A>.",
                got=repr(pattern),
            )
            raise BadValue(problem)
    if "*" in "".join(settings["ignore"]) and not (start or check or "sequence" in settings):
        problem = _(
            "ignore can use * only with a start, a check or a sequence number. Otherwise a lost "
            "line end would hide the card after it."
        )
        raise BadValue(problem)


def _refusal(field: Field, problems: Any, key: str, value: Any) -> str:
    if isinstance(field, fields.Nested) and isinstance(value, dict):
        known = field.schema.fields
        name = min(problems, key=lambda name: (name in known, name))
        path = f"{key}.{name}".lstrip(".")
        if name not in known:
            values = {"got": repr(path[:40]), "choices": ", ".join(known)}
            return _("{got} is not a setting. Choose from {choices}.", **values)
        if name not in value:
            return _("{key} is missing.", key=path)
        return _refusal(known[name], problems[name], path, value[name])
    if isinstance(field, fields.List) and isinstance(problems, dict):
        at = min(problems)
        return _refusal(field.inner, problems[at], key, _listed(value)[at])
    got = repr(value[:40]) if isinstance(value, str) else str(value)[:40]
    return _SENTENCES[field.metadata["refusal"]](key=key, got=got, **field.metadata)


def _whole(least: int, most: int, default: int) -> Field:
    about = {"refusal": "whole", "least": least, "most": most}
    within = Range(least, most)
    return fields.Integer(pre_load=str, validate=within, load_default=default, metadata=about)


def _choice(choices: Collection[str], **options: Any) -> Field:
    about = {"refusal": "choice", "choices": ", ".join(choices)}
    return fields.String(pre_load=keyword, validate=OneOf(choices), metadata=about, **options)


def _label(default: str) -> Field:
    return fields.String(
        pre_load=lambda value: " ".join(str(value).split()),
        validate=[Length(1, 40), Predicate("isprintable")],
        load_default=default,
        metadata={"refusal": "label", "most": 40},
    )


def _bytes(least: int, most: int, **options: Any) -> Field:
    def fits(text: str) -> None:
        if not text.isascii() or not least <= len(bytes_of(text)) <= most:
            raise ValidationError("bytes")
        if most <= _LONGEST_DELIMITER and _MEANT_AS_A_BYTE.fullmatch(text):
            raise ValidationError("bytes")

    return fields.String(
        validate=fits,
        post_load=lambda text: written(text.encode()),
        metadata={"refusal": "bytes", "least": least, "most": most},
        **options,
    )


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _list(entry: Field, least: int, most: int, **options: Any) -> Field:
    about = {"refusal": "list", "least": least, "most": most}
    within = Length(least, most)
    return fields.List(entry, pre_load=_listed, validate=within, metadata=about, **options)


def _table(known: dict[str, Field], **options: Any) -> Field:
    return fields.Nested(Schema.from_dict(known), metadata={"refusal": "table"}, **options)


def _span(longest: int) -> dict[str, Field]:
    return {
        "field": _whole(1, _MOST_FIELDS, 1),
        "at": _whole(1, _LONGEST_RECORD, 1),
        "length": _whole(0, longest, 0),
    }


_CODE = _span(64) | {"form": _choice(FORMS, load_default="barcode")}
_FILE = _table(
    {
        "name": _label("reader"),
        "line": _label("9600,8N1"),
        "start": _bytes(0, _LONGEST_DELIMITER, load_default=""),
        "end": _list(_bytes(1, _LONGEST_DELIMITER), 1, 4, required=True),
        "prefix": _bytes(0, 32, load_default=""),
        "separator": _bytes(0, 1, load_default=""),
        "fields": _whole(0, _MOST_FIELDS, 0),
        "length": _whole(0, _LONGEST_RECORD, 0),
        "unread": _list(_bytes(1, 64), 0, _MOST_PATTERNS, load_default=list),
        "ignore": _list(_bytes(1, 64), 0, _MOST_PATTERNS, load_default=list),
        "code": _table(_CODE, load_default=lambda: _table(_CODE).deserialize({})),
        "sequence": _table(
            _span(6)
            | {
                "format": _choice(_BASES, load_default="decimal"),
                "first": _whole(0, _LAST_NUMBER, 0),
                "last": _whole(0, _LAST_NUMBER, 0),
            }
        ),
        "check": _table(
            {
                "kind": _choice(["xor", "sum"], required=True),
                "format": _choice(["byte", "hex"], load_default="byte"),
                "place": _choice(["before_end", "after_end"], load_default="before_end"),
                "covers": _list(
                    _choice(["start", "record", "end"]), 1, 3, load_default=lambda: ["record"]
                ),
            }
        ),
    }
)
