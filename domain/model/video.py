"""A table's video link: an address with blanks, which opens the recording at a given time."""

import re
from datetime import UTC, datetime, timedelta
from urllib.parse import quote
from zoneinfo import ZoneInfo

from domain.errors import BadValue
from domain.language import _

LONGEST_TEMPLATE = 500
_BLANKS = ("table", "utc", "local", "unix", "unix_ms")
_BLANK = re.compile(r"\{(\w*)\}")
# A browser would run a link of some other schemes, and the log would keep a password for good.
_ADDRESS = re.compile(r"(?i)(https?|rtsps?)://(?P<host>[^/?#\s]+)\S*")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def clean_template(text: str) -> str:
    """Blank for no video."""
    template, blanks = text.strip(), ", ".join(f"{{{name}}}" for name in _BLANKS)
    if not template:
        return ""
    address = _ADDRESS.fullmatch(template)
    if not address or not template.isprintable() or len(template) > LONGEST_TEMPLATE:
        problem = _(
            "A video link starts with http://, https:// or rtsp://, has no spaces, and is at most "
            "{most} characters long.",
            most=LONGEST_TEMPLATE,
        )
    elif "@" in address["host"]:
        problem = _("Leave the name and password out of the video link: the log would keep them.")
    elif not (named := set(_BLANK.findall(template))) <= set(_BLANKS) or named <= {"table"}:
        problem = _(
            "A video link needs a blank for the time. The blanks are {blanks}.", blanks=blanks
        )
    else:
        return template
    raise BadValue(problem, "video")


def video_link(template: str, table: str, at: datetime, zone: ZoneInfo) -> str:
    milliseconds = (at - _EPOCH) // timedelta(milliseconds=1)
    values = {
        "table": table,
        "utc": f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "local": f"{at.astimezone(zone):%Y-%m-%dT%H:%M:%S}",
        "unix": milliseconds // 1000,
        "unix_ms": milliseconds,
    }
    return _BLANK.sub(lambda blank: quote(str(values[blank[1]]), safe=":"), template)
