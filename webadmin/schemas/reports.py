"""Asking for a report, and signing its day off."""

from collections.abc import Mapping

from domain.files.round_exports import MEDIA_TYPES
from domain.views.reports import parameters
from webadmin.schemas.fields import Choice, Request, Text, Values, about

PARAMETERS = {name: Text(80, metadata=about(text)) for name, text in parameters.PARAMETERS.items()}
ReportParameters = Request.from_dict(dict(PARAMETERS))
ChanceQuery = Request.from_dict({name: PARAMETERS[name] for name in parameters.FILTERS})
_OF_DEALERS = {n: PARAMETERS[n] for n in ("day", "from_day", "to_day", "pit", "table", "dealer")}
DealerFilters = Request.from_dict(dict(_OF_DEALERS))
DealerQuery = Request.from_dict({**_OF_DEALERS, "sort": PARAMETERS["sort"]})
ReportFileQuery = Request.from_dict(
    {
        "format": Choice(MEDIA_TYPES, load_default="csv"),
        "of": Choice(parameters.PARTS, load_default="lines"),
        **PARAMETERS,
    }
)


class Signing(Request):
    fingerprint = Text(64, metadata=about("The report's. If its figures have changed, 409."))


class SigningForm(Signing):
    def read_form(self, form: Mapping[str, str]) -> Values:
        """As with the figures, a form that does not say what it showed asks for no check."""
        shown = form.get("unfinished")
        return {"accepted": shown if shown is None or form.get("accept") else ""}
