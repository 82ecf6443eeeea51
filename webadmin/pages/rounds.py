"""Finding a round, and its audit page."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from domain.application.audit import integrity
from domain.application.patrons.identities import names_for
from domain.application.rounds import queries, review
from domain.application.tables.queries import tables_and_staff
from domain.audit.spot_check import round_id_in
from domain.errors import BadValue, SabotError
from domain.game.outcome import Winner
from domain.language import _
from domain.model.round_state import Flag, Status
from domain.views.rounds.search import RoundPage
from webadmin.schemas.fields import Request, Values
from webadmin.schemas.page_requests import PageQuery, filters_in_address, from_address
from webadmin.schemas.rounds import NewNote, RoundQuery
from webadmin.site.context import permit, run
from webadmin.site.forms import Notice, Pages

blueprint = Pages("rounds", __name__, url_prefix="/rounds")


@blueprint.get("")
def search() -> ResponseReturnValue:
    given, problem = filters_in_address(RoundQuery), None
    tables, dealers = run(tables_and_staff)
    try:
        page = run(queries.search, given, request.args.get("after"))
    except BadValue as refusal:
        page, problem = RoundPage([], None), refusal
    html = render_template(
        "rounds/search.html",
        page=page,
        given=given,
        problem=problem,
        tables=tables,
        dealers=dealers,
        winners=list(Winner),
        statuses=list(Status),
        flags=list(Flag),
        bet_labels=run(queries.kinds_of_bet),
    )
    return html, 400 if problem else 200


@blueprint.get("/<round_id>")
def audit(round_id: str, problem: SabotError | None = None) -> str:
    permit(queries.story)
    fault = run(integrity.check_shown, round_id_in(round_id))
    if fault and "unverified" not in request.args:
        return render_template("proof/unverified.html", subject="round", fault=fault)
    story, earlier, later = run(queries.story, round_id, from_address(PageQuery)["step"])
    return render_template(
        "rounds/audit.html",
        story=story,
        patrons=run(names_for, (bet.patron for bet in story.now.bets)),
        recording=run(queries.recording_of, story.now.table),
        earlier=earlier,
        later=later,
        fault=fault,
        problem=problem,
    )


@blueprint.form("/<round_id>/notes", review.add_note, NewNote, audit)
def add_note(given: Values, round_id: str) -> Notice:
    run(review.add_note, round_id, given["text"])
    notes = url_for(".audit", round_id=round_id, _anchor="notes")
    return Notice(_("The note is added."), _("That note was there already."), notes)


@blueprint.form("/<round_id>/reviewed", review.mark_reviewed, Request, audit)
def mark_reviewed(given: Values, round_id: str) -> Notice:
    run(review.mark_reviewed, round_id)
    return Notice(_("The round is marked reviewed."), _("You had already marked it reviewed."))
