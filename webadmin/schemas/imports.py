"""Importing a list of members or of staff."""

from marshmallow import fields

from webadmin.schemas.fields import Request, Switch, Text, about


class ImportQuery(Request):
    encoding = Text(40, load_default=None, metadata=about("If it is neither UTF-8 nor UTF-16."))
    dry_run = fields.Boolean(load_default=False, metadata=about("Only say what would change."))


class ImportForm(Request):
    encoding = Text(40, load_default="")
    dry_run = Switch()
