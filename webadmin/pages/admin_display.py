"""Setting the casino's name, logo and colours for its displays."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from domain.application.edits import fingerprint
from domain.application.tables import branding
from domain.errors import BadValue, Overtaken, SabotError
from domain.files import logos
from domain.language import _
from webadmin.drawing.palette import palette
from webadmin.live.streams import hub
from webadmin.schemas.branding import BrandEdit
from webadmin.schemas.page_requests import from_form
from webadmin.site.context import permit, run
from webadmin.site.error_pages import status_of
from webadmin.site.language import translated
from webadmin.site.security import accepts_upload

blueprint = Blueprint("admin_display", __name__, url_prefix="/admin/display")
_REQUEST_BYTES = 4 * logos.MOST_BYTES  # with room for saying in words that a logo is too large


@blueprint.get("")
def look(problem: SabotError | None = None) -> str:
    brand = run(branding.brand)
    return render_template(
        "admin/display.html",
        brand=brand,
        seen=fingerprint(brand),
        is_accent_readable=palette(brand)["on-plate"] == brand.accent,
        longest_name=branding.LONGEST_NAME,
        most_megabytes=logos.MOST_MEGABYTES,
        problem=problem,
    )


@blueprint.post("")
@accepts_upload(_REQUEST_BYTES)
def save() -> ResponseReturnValue:
    permit(branding.set_brand)
    file = request.files.get("logo")
    try:
        changed = run(
            branding.set_brand, new_logo=file.stream if file else None, **from_form(BrandEdit)
        )
    except (BadValue, Overtaken) as problem:
        return look(problem), status_of(problem)
    if changed:
        hub().drawings.outdate(None)  # no event tells the open displays
        flash(translated(_("The displays have their new look.")))
    else:
        flash(translated(_("Nothing was changed.")), "attention")
    return redirect(url_for(".look"), 303)
