"""The casino's colours and logo. They are open to all, like the site's other styles and pictures.

One drawing serves every display of a table, so their addresses cannot hold a display's secret.
"""

from flask import Blueprint, Response

from domain.application.tables.branding import shown_brand, shown_logo
from domain.errors import NotFound
from domain.language import _
from webadmin.drawing.palette import stylesheet
from webadmin.site.context import casino

blueprint = Blueprint("brand", __name__, url_prefix="/brand")


@blueprint.get("/colours.css")
def colours() -> Response:
    return Response(stylesheet(shown_brand(casino())), mimetype="text/css")


@blueprint.get("/logo.png")
def logo() -> Response:
    if not (png := shown_logo(casino())):
        raise NotFound(_("The casino has no logo."))
    return Response(png, mimetype="image/png")
