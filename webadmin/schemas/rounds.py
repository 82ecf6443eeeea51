"""Finding and exporting rounds, and adding a note to one."""

from domain.files.round_exports import COLUMNS, MEDIA_TYPES
from domain.game.bets import KINDS
from domain.game.outcome import Winner
from domain.model.round_state import Flag, Status
from domain.views.rounds.round_filter import PARAMETERS
from webadmin.schemas.fields import Choice, Request, Text, about, page_size

# For the document. It is `parse_filter` that judges them.
_FILTER_FORMS: dict[str, dict[str, object]] = {
    **{name: {"format": "date"} for name in ("day", "from_day", "to_day")},
    **{name: {"pattern": "^[0-9]{1,9}$"} for name in ("shoe", "number")},
    "winner": {"enum": [winner.value for winner in Winner]},
    "status": {"enum": [status.value for status in Status]},
    "flag": {"enum": [flag.value for flag in Flag]},
    "kind": {"examples": list(KINDS)},  # and a house may have its own
}
FILTERS = {
    name: Text(80, metadata={**about(meaning), **_FILTER_FORMS.get(name, {})})
    for name, meaning in PARAMETERS.items()
}
RoundQuery = Request.from_dict(
    {
        **FILTERS,
        "order": Choice(["newest", "oldest"], load_default="newest"),
        "after": Text(80, load_default=None, metadata=about("The `next` of the page before.")),
        "limit": page_size(),
    },
    name="RoundQuery",
)
ExportQuery = Request.from_dict(
    {
        "format": Choice(MEDIA_TYPES, load_default="jsonl"),
        "of": Choice(COLUMNS, load_default="rounds"),
        **FILTERS,
    }
)


class NewNote(Request):
    note = Text(1000, required=True, attribute="text")
