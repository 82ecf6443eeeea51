"""The member list, statuses, and notes on patrons."""

from marshmallow import fields

from domain.application.patrons import members, queries, remarks
from domain.model.patron import MemberStatus
from webadmin.api.patrons import PatronId
from webadmin.api.replies import Reply, Time
from webadmin.api.routes import Routes
from webadmin.schemas.fields import Choice, Values, about, many
from webadmin.schemas.patrons import Description, MemberStatusChange, NewMember, PatronNote
from webadmin.site.context import run

routes = Routes("members", "Reasons, notes and descriptions are outside the log, and erasable.")


class Remark(Reply):
    text = fields.String()
    author = fields.String()
    at = Time()


class Standing(Reply):
    status = Choice(MemberStatus, metadata=about("Today's: `active` once the end date has passed."))
    until = fields.Date(allow_none=True)
    reason = fields.String()
    description = fields.String()
    notes = many(Remark, metadata=about("The latest first."))


@routes.post("/members", members.add_member, PatronId, NewMember, status=201)
def add_member(given: Values) -> dict[str, str]:
    """Enrol a member without seating them."""
    return {"id": run(members.add_member, **given)}


routes.get("/patrons/<patron_id>/standing", queries.standing_of, Standing).direct(
    "get_standing", "A patron's status, description and notes."
)
routes.put("/patrons/<patron_id>/status", members.set_status, Standing, MemberStatusChange).direct(
    "set_member_status",
    "Put a member on watch, exclude them, or lift either.",
    queries.visible_standing,
)
routes.post("/patrons/<patron_id>/notes", remarks.add_note, Standing, PatronNote).direct(
    "add_patron_note", "Add a note on a patron.", queries.standing_of
)
routes.put("/patrons/<patron_id>/description", remarks.describe, Standing, Description).direct(
    "describe_patron", "Say how to recognise a patron who gave no name.", queries.standing_of
)
