"""The house's practice, the count room, the books' reports, and closing a day."""

from marshmallow import fields

from domain.application.books import audits, count_room, procedures, reports
from domain.application.edits import fingerprint
from domain.application.reports.days import day_named
from domain.files.book_exports import ROLLED
from domain.model.shift_figures import ShiftFigures
from domain.views.books.boxes import BoxStatus
from domain.views.books.journal import Posting
from domain.views.books.master import Span
from webadmin.api.replies import Money, Reply, Time, listing
from webadmin.api.reports import Unfinished
from webadmin.api.routes import Routes
from webadmin.api.slips import Stacks
from webadmin.schemas import books as schemas
from webadmin.schemas.fields import Choice, Values, about, many
from webadmin.site.approvers import second_person
from webadmin.site.context import casino, run

routes = Routes("books", "Revenue audit, from the count room to the general ledger.")


class Practice(Reply):
    fingerprint = fields.Function(
        lambda practice: fingerprint(practice), metadata={"type": "string"}
    )
    shifts = fields.Dict(fields.String(), fields.String())
    count_boxes = fields.Boolean()
    notes = fields.List(Money())
    box_variance_threshold = Money(allow_none=True)
    blind_counts = fields.Boolean()
    cage_signs = fields.Boolean()
    cash_log_threshold = Money(allow_none=True)
    programmes = fields.Dict(fields.String(), fields.String())
    accounts = fields.Dict(fields.String(), fields.String())


routes.get("/books/practice", procedures.practice, Practice).direct(
    "get_practice", "How the house keeps its books."
)


@routes.put("/books/practice", procedures.set_practice, Practice, schemas.PracticeEdit)
def set_practice(given: Values) -> object:
    """Replace all of it. What is left out goes back to its default."""
    run(procedures.set_practice, schemas.practice_in(given), given["seen"])
    return run(procedures.practice)


class BoxLabel(Reply):
    table = fields.String()
    box = fields.Integer(attribute="number")
    gaming_day = fields.Date()
    shift = fields.String()
    pulled_at = Time()
    counts = fields.Integer(metadata=about("How often it has been counted."))


class ListedBox(Reply):
    label = fields.Nested(BoxLabel)
    status = Choice(BoxStatus)
    total = Money(allow_none=True)
    variance = Money(allow_none=True, metadata=about("Negative: the box is short."))


class BoxCount(Reply):
    at = Time()
    by = fields.String()
    witness = fields.String()
    notes = Stacks()
    total = Money()
    variance = Money()
    reason = fields.String()


class Box(Reply):
    label = fields.Nested(BoxLabel)
    keyed = Money(metadata=about("The cash that the dealers keyed."))
    staff = fields.List(fields.String(), metadata=about("Who worked the table."))
    counts = many(BoxCount, metadata=about("The last one stands."))
    is_unexplained = fields.Boolean()
    explanation = fields.String(allow_none=True)
    explained_by = fields.String(allow_none=True)


class BoxesCounted(Reply):
    counted = fields.Integer(metadata=about("Without any that had this very count already."))


@routes.get("/count-room", count_room.labels, listing("boxes", BoxLabel), schemas.BoxQuery)
def list_box_labels(given: Values) -> object:
    """The boxes that wait to be counted, or with `status` those that have been. No amounts."""
    return run(count_room.labels, schemas.box_filter(given))


@routes.post("/count-room", count_room.count_boxes, BoxesCounted, schemas.BoxCounts)
def count_boxes(given: Values) -> object:
    """Enter counts, all or none. The `approver` is the second cashier."""
    return {
        "counted": run(
            count_room.count_boxes, given["boxes"], second_person(given), given["reason"]
        )
    }


@routes.get("/boxes", count_room.boxes, listing("boxes", ListedBox), schemas.BoxQuery)
def list_boxes(given: Values) -> object:
    """The latest days first, up to 5,000 boxes."""
    return run(count_room.boxes, schemas.box_filter(given))


routes.get("/tables/<name>/boxes/<int:number>", count_room.box, Box).direct(
    "get_box", "One box, with every count of it."
)
routes.post(
    "/tables/<name>/boxes/<int:number>/explanation",
    count_room.explain_variance,
    Box,
    schemas.Explaining,
).direct("explain_box", "Explain its variance, which closes the alert.", then=count_room.box)


_Figures = Reply.from_dict(
    {
        **{n: Money(attribute=f"figures.{n}", allow_none=True) for n in ShiftFigures._fields},
        "hold": fields.String(allow_none=True, metadata=about("Win over counted drop, a decimal.")),
    }
)


class MasterLine(_Figures):  # type: ignore[valid-type, misc]
    day = fields.Date()
    shift = fields.String(metadata=about("Empty if the house names none."))
    table = fields.String()


class MasterTotal(_Figures):  # type: ignore[valid-type, misc]
    day = fields.Date()
    total = Choice(Span, attribute="span")
    uncounted = fields.Integer(metadata=about("The lines that have no win yet."))


class MasterReport(Reply):
    lines = many(MasterLine)
    totals = many(MasterTotal)


class OfPatron(Reply):
    day = fields.Date()
    patron = fields.String(attribute="who.id")
    member_number = fields.String(attribute="who.member_number", allow_none=True)
    name = fields.String(attribute="who.name")


class CashIn(Reply):
    at = Time()
    table = fields.String()
    dealer = fields.String()
    amount = Money()


class CashLine(OfPatron):
    cash = Money()
    reportable = fields.Boolean()
    buy_ins = many(CashIn)


_Rolled = OfPatron.from_dict({name: Money(attribute=f"play.{name}") for name in ROLLED})


class RollingLine(_Rolled):  # type: ignore[valid-type, misc]
    table = fields.String()
    programme = fields.String(attribute="programme.name")
    rate = fields.String(attribute="programme.rate", metadata=about("In percent."))
    break_even_rate = fields.String(attribute="play.break_even_rate", allow_none=True)
    gives_edge_away = fields.Boolean(attribute="play.gives_edge_away")


class JournalLine(Reply):
    day = fields.Date()
    entry = Choice(Posting)
    adjusts = fields.Date(allow_none=True)
    audited = fields.Boolean()
    account = fields.String()
    debit = Money()
    credit = Money()


@routes.get("/reports/master", reports.master, MasterReport, schemas.BookFilters)
def get_master_report(given: Values) -> object:
    """Each table and shift, with totals for the day, the month and the year."""
    return run(reports.master, given)._asdict()


@routes.get("/reports/cash", reports.cash, listing("lines", CashLine), schemas.BookFilters)
def get_cash_report(given: Values) -> object:
    """Each patron's cash by gaming day, from the logging threshold."""
    return run(reports.cash, given)


@routes.get("/reports/rolling", reports.rolling, listing("lines", RollingLine), schemas.BookFilters)
def get_rolling_report(given: Values) -> object:
    """Rolling volume and rebates, by day, table, patron and programme."""
    return run(reports.rolling, given)


@routes.get(
    "/reports/journal", reports.general_journal, listing("lines", JournalLine), schemas.BookFilters
)
def get_journal(given: Values) -> object:
    """Balanced entries for the general ledger."""
    return run(reports.general_journal, given)


class AuditAdjustment(Reply):
    made_on = fields.Date()
    at = Time()
    by = fields.String(allow_none=True)
    table = fields.String()
    shift = fields.String(allow_none=True, metadata=about("Null if it is to rolling play."))
    cause = fields.String()
    change = fields.Dict(fields.String(), Money(), metadata=about("By the figure's name."))


class AuditSignature(Reply):
    by = fields.String()
    at = Time()
    missing = fields.Integer(metadata=about("How many things it was signed without."))
    win = Money(metadata=about("As it was signed."))
    adjustments = many(AuditAdjustment)


class DayClosing(Reply):
    day = fields.Date()
    is_over = fields.Boolean()
    missing = many(Unfinished)
    fingerprint = fields.String()
    signed_off_by = fields.String(allow_none=True, metadata=about("The supervisor."))
    audit = fields.Nested(AuditSignature, allow_none=True)


@routes.get("/closing/<day>", audits.closing, DayClosing)
def get_closing(day: str) -> object:
    """What a gaming day still lacks, and who has signed it."""
    return run(audits.closing, day_named(casino(), day))


@routes.post("/closing/<day>/audit", audits.sign_audit, DayClosing, schemas.AuditSigning)
def sign_audit(given: Values, day: str) -> object:
    """Sign a day's audited figures. It can be done once."""
    run(audits.sign_audit, day_named(casino(), day), given["fingerprint"], given["accept_missing"])
    return get_closing(day)
