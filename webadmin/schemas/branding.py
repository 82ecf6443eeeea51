"""The casino's look on its displays."""

from domain.application.tables.branding import LONGEST_NAME
from webadmin.schemas.fields import Switch, Text
from webadmin.schemas.page_requests import Edit


class BrandEdit(Edit):
    name = Text(LONGEST_NAME, load_default="")
    colour = Text(7, required=True)
    accent = Text(7, required=True)
    remove_logo = Switch()
