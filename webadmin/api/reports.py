"""Reports, and signing a day off. A report as a file is in files.py."""

from typing import Any

from marshmallow import fields

from domain.application.reports import days, queries
from domain.application.reports.dealers import dealers
from domain.views.reports import parameters
from domain.views.reports import report as reports
from domain.views.reports.figures import COUNTS, NAMES, OPTIONAL, RATIOS, SUMS, UNKEYED
from webadmin.api.replies import Money, Reply, Time, listing
from webadmin.api.routes import Routes
from webadmin.schemas.fields import Values, about, many
from webadmin.schemas.reports import ChanceQuery, DealerQuery, ReportParameters, Signing
from webadmin.site.context import casino, run

routes = Routes("reports", "The figures of gaming days: the same as in `sabot report`.")


def _figure_fields(names: tuple[str, ...], within: str = "") -> dict[str, fields.Field[Any]]:
    def field(name: str) -> fields.Field[Any]:
        source = within + name
        if name in RATIOS:
            return fields.String(attribute=source, allow_none=True, metadata=about("A decimal."))
        if name in COUNTS:
            return fields.Integer(attribute=source, allow_none=name in UNKEYED)
        return Money(attribute=source, allow_none=True)

    return {name: field(name) for name in names + UNKEYED + OPTIONAL}


ReportTotal = Reply.from_dict(_figure_fields(NAMES), name="ReportTotal")
SignedLine = Reply.from_dict(
    {"by": fields.String(), "at": Time(), **_figure_fields(NAMES, "figures.")}, name="SignedLine"
)
DayAdjustment = Reply.from_dict(
    {
        **{name: fields.String() for name in ("day", "table", "cause")},
        **{name: fields.String(allow_none=True) for name in ("by", "round_id")},
        "at": Time(),
        **_figure_fields(SUMS, "change."),
    },
    name="DayAdjustment",
)
ReportLine = Reply.from_dict(
    {
        **{name: fields.String(allow_none=True) for name in parameters.DIMENSIONS},
        **{name: fields.String(allow_none=True) for name in ("member_number", "patron_name")},
        **_figure_fields(NAMES, "figures."),
        "signed": fields.Nested(
            SignedLine, allow_none=True, metadata=about("Only on a whole day of a table.")
        ),
        "adjustments": many(DayAdjustment, metadata=about("From `signed` to the line's figures.")),
    },
    name="ReportLine",
)


class GamingDay(Reply):
    day = fields.String()
    signed_by = fields.String(allow_none=True)
    signed_at = Time(allow_none=True)


class Unfinished(Reply):
    kind = fields.String(metadata=about("Such as `tray`, `round`, `proposal` or `slip`."))
    table = fields.String()
    text = fields.String()
    round_id = fields.String(allow_none=True)
    slip = fields.Integer(allow_none=True)
    box = fields.Integer(allow_none=True)
    marker = fields.Integer(allow_none=True)


class Report(Reply):
    currency = fields.String()
    by = fields.List(fields.String())
    lines = many(ReportLine)
    total = fields.Nested(ReportTotal)
    days = many(GamingDay)
    fingerprint = fields.String(allow_none=True, metadata=about("Only on one whole day's report."))


class ChancePoint(Reply):
    rounds = fields.Integer(metadata=about("Settled rounds with bets, so far."))
    at = Time()
    win = Money()
    theo = Money()
    margin = Money(metadata=about("Chance keeps `win` this near to `theo` about 95% of the time."))
    outside = fields.Boolean()


@routes.get("/reports", days.report, Report, ReportParameters)
def get_report(given: Values) -> dict[str, object]:
    """A line per table and gaming day, or as `by` says. A figure that does not apply is null."""
    report = run(days.report, given)
    return {
        "currency": casino().currency.code,
        "by": report.query.by,
        "lines": map(_line, report.lines),
        "total": report.total,
        "fingerprint": report.fingerprint,
        "days": [
            {"day": day, "signed_by": signed and signed.by, "signed_at": signed and signed.at}
            for day, signed in report.days.items()
        ],
    }


class DealerLine(Reply):
    dealer = fields.String(allow_none=True)
    rounds = fields.Integer()
    rounds_per_hour = fields.String(allow_none=True, metadata=about("A decimal."))
    holds = fields.Integer()
    corrections = fields.Integer()
    voids = fields.Integer()
    late_bets = fields.Integer()


@routes.get("/reports/dealers", dealers, listing("dealers", DealerLine), DealerQuery)
def get_dealers_report(given: Values) -> dict[str, object]:
    """Each dealer's pace, and how many of their rounds were held, corrected or had a late bet."""
    return {"dealers": [line._asdict() for line in run(dealers, given)]}


@routes.get("/reports/chance", queries.curve, listing("points", ChancePoint), ChanceQuery)
def get_win_against_theo(given: Values) -> dict[str, object]:
    """Cumulative win and theo with the band that chance explains, at up to 400 points."""
    return {"points": run(queries.curve, given)}


routes.get(
    "/reports/<day>/unfinished", queries.unfinished, listing("unfinished", Unfinished)
).direct(
    "list_unfinished",
    "What is still undecided in a gaming day. It does not keep the day from being signed.",
)


@routes.post("/reports/<day>/sign-off", days.sign_off, None, Signing)
def sign_day_off(given: Values, day: str) -> None:
    """Sign a gaming day that is over. It can be signed once."""
    run(days.sign_off, days.day_named(casino(), day), given.get("fingerprint"))


def _line(line: reports.ReportLine) -> dict[str, object]:
    signed = None
    if line.sign_off and line.signed:
        signed = {"by": line.sign_off.by, "at": line.sign_off.at, "figures": line.signed}
    return {
        **{name: line.key.get(name) for name in parameters.DIMENSIONS},
        **line.patron_details,
        "figures": line.figures,
        "signed": signed,
        "adjustments": line.adjustments,
    }
