"""Finding a round, and its audit page."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from domain.application.access import Permission
from domain.application.audit import integrity
from domain.application.patrons.identities import names_for
from domain.application.rounds import review
from domain.audit.spot_check import round_id_in
from domain.errors import BadValue, SabotError
from domain.game.bets import KINDS
from domain.game.outcome import Winner
from domain.model.round import Round
from domain.model.round_state import Flag, Status
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.views.directory import get_by_id, names
from domain.views.rounds.round_filter import PARAMETERS, parse_filter
from domain.views.rounds.round_story import round_story
from domain.views.rounds.search import RoundPage, round_page
from webadmin.site.context import actor, casino
from webadmin.site.forms import Caution, query_number, submit, typed

blueprint = Blueprint("rounds", __name__, url_prefix="/rounds")


@blueprint.get("")
def search() -> ResponseReturnValue:
    given = {name: text for name in PARAMETERS if (text := request.args.get(name, "").strip())}
    page, problem = RoundPage([], None), None
    with casino().query(actor(), Permission.VIEW) as sql:
        choices = {"tables": names(sql, Table), "dealers": names(sql, Staff)}
        try:
            wanted = parse_filter(given, casino().currency, casino().installation.timezone)
            page = round_page(sql, wanted, request.args.get("after"))
        except BadValue as refusal:
            problem = refusal
    html = render_template(
        "rounds/search.html",
        page=page,
        given=given,
        problem=problem,
        **choices,
        winners=list(Winner),
        statuses=list(Status),
        flags=list(Flag),
        kinds=list(KINDS),
    )
    return html, 400 if problem else 200


@blueprint.get("/<round_id>")
def audit(round_id: str, problem: SabotError | None = None) -> str:
    fault = integrity.check_shown(casino(), actor(), round_id_in(round_id))
    if fault and "unverified" not in request.args:
        return render_template("proof/unverified.html", subject="round", fault=fault)
    with casino().query(actor(), Permission.VIEW) as sql:
        cache = AggregateCache(sql)
        story = round_story(cache, round_id, query_number("step"))
        here = story.now
        patrons = names_for(casino(), actor(), (bet.patron for bet in here.bets))
        neighbours = [
            cache.find(Round, Round.id_of(here.table, here.shoe, here.number + offset))
            for offset in (-1, 1)
        ]
    earlier, later = (round_ and str(round_.id) for round_ in neighbours)
    return render_template(
        "rounds/audit.html",
        story=story,
        patrons=patrons,
        earlier=earlier,
        later=later,
        fault=fault,
        problem=problem,
    )


@blueprint.post("/<round_id>/notes")
def add_note(round_id: str) -> ResponseReturnValue:
    def command() -> str | Caution:
        before, page = _version(round_id), url_for(".audit", round_id=round_id)
        review.add_note(casino(), actor(), round_id, typed("note"))
        if _version(round_id) == before:
            return Caution(page, "That note was there already.")
        return f"{page}#notes"

    return submit(
        command, "The note is added.", lambda problem: audit(round_id, problem), Permission.ANNOTATE
    )


@blueprint.post("/<round_id>/reviewed")
def mark_reviewed(round_id: str) -> ResponseReturnValue:
    def command() -> str | Caution:
        before, page = _version(round_id), url_for(".audit", round_id=round_id)
        review.mark_reviewed(casino(), actor(), round_id)
        if _version(round_id) == before:
            return Caution(page, "You had already marked it reviewed.")
        return page

    return submit(
        command, "The round is marked reviewed.", lambda p: audit(round_id, p), Permission.ANNOTATE
    )


def _version(round_id: str) -> int:
    with casino().read(actor(), Permission.VIEW) as cache:
        return get_by_id(cache, Round, round_id).version
