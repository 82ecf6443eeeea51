"""Setting how the house keeps its books."""

from flask import render_template

from domain.application.books import procedures
from domain.application.edits import fingerprint
from domain.errors import SabotError
from domain.language import _
from domain.model.procedures import MOST_PROGRAMMES, MOST_SHIFTS, Account, Practice
from domain.views.books.practice import banknotes, box_threshold, logging_threshold
from webadmin.schemas.books import PracticeEdit, practice_in
from webadmin.schemas.fields import Values
from webadmin.site.context import casino, run
from webadmin.site.forms import Notice, Pages

blueprint = Pages("admin_books", __name__, url_prefix="/admin/books")
_SPARE_ROWS = 2


@blueprint.get("")
def practice(problem: SabotError | None = None) -> str:
    warnings, kept = run(procedures.rate_warnings), run(procedures.practice)
    unset = Practice(), casino().installation
    return render_template(
        "admin/books.html",
        practice=kept,
        seen=fingerprint(kept),
        warnings=warnings,
        shift_rows=min(MOST_SHIFTS, max(1, len(kept.shifts)) + _SPARE_ROWS),
        programme_rows=min(MOST_PROGRAMMES, len(kept.programmes) + _SPARE_ROWS),
        accounts=list(Account),
        usual={
            "notes": banknotes(*unset),
            "box": box_threshold(*unset),
            "log": logging_threshold(*unset),
        },
        problem=problem,
    )


@blueprint.form("", procedures.set_practice, PracticeEdit, practice)
def save(given: Values) -> Notice:
    run(procedures.set_practice, practice_in(given), given["seen"])
    return Notice(_("The settings are saved."))
