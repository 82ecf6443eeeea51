"""Users, their passwords and their tokens."""

from collections.abc import Mapping

from marshmallow import fields, validate

from domain.application.staff import accounts as staff
from domain.model.staff import Role
from webadmin.schemas.fields import Choice, Request, Switch, Text, Values, about
from webadmin.schemas.page_requests import Edit


class Credentials(Request):
    name = Text(80, required=True)
    password = Text(1000, required=True, metadata={"format": "password"})


class Approvable(Request):
    approver = fields.Nested(
        Credentials,
        load_default=None,
        metadata=about(
            "A supervisor who gives their own credentials at the caller's screen. "
            "A badge and its PIN may take the place of the name and the password."
        ),
    )

    def read_form(self, form: Mapping[str, str]) -> Values:
        signature = {"name": form.get("signer"), "password": form.get("password", "")}
        return super().read_form(form) | {"approver": signature if signature["name"] else None}


class NewUser(Request):
    name = Text(40, required=True)
    role = Choice(Role, required=True)
    password = Text(
        staff.MAX_PASSWORD_LENGTH,
        staff.MIN_PASSWORD_LENGTH,
        load_default=None,
        metadata=about("Without one, the user can act only through a token."),
    )
    tables = fields.List(
        Text(40),
        load_default=list,
        validate=validate.Length(max=2000),
        metadata=about("Those of a device."),
    )


class UserChange(Request):
    role = Choice(Role)
    enabled = Switch()


class UserEdit(UserChange, Edit):
    role = Choice(Role, required=True)


class DeviceTables(Edit):
    tables = fields.List(Text(40), required=True, validate=validate.Length(max=2000))


class DeviceTablesForm(Edit):
    def read_form(self, form: Mapping[str, str]) -> Values:
        """Each table has a box of its own."""
        return {"tables": [table for name, table in form.items() if name.startswith("table-")]}


class NewPassword(Request):
    password = Text(staff.MAX_PASSWORD_LENGTH, staff.MIN_PASSWORD_LENGTH, required=True)


class OwnPassword(NewPassword):
    old_password = Text(staff.MAX_PASSWORD_LENGTH, required=True)


class OwnPasswordForm(NewPassword):
    old = Text(staff.MAX_PASSWORD_LENGTH, required=True)
    again = Text(staff.MAX_PASSWORD_LENGTH, required=True)


class NewBadge(Request):
    badge = Text(300, required=True, metadata=about("Its number, or what a reader types for it."))
    pin = Text(20, required=True, metadata=about("4 to 6 digits.") | {"format": "password"})


class OwnPin(Request):
    password = Text(staff.MAX_PASSWORD_LENGTH, required=True, metadata={"format": "password"})
    pin = Text(20, required=True, metadata=about("4 to 6 digits.") | {"format": "password"})


class Label(Request):
    label = Text(60, load_default="", metadata=about("What or where it is for."))
