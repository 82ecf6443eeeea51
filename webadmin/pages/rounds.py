"""Finding a round, and its audit page."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from operator import itemgetter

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
from domain.views.rounds.record import RoundRecord
from webadmin.schemas.fields import Request, Values
from webadmin.schemas.page_requests import PageQuery, filters_in_address, from_address
from webadmin.schemas.rounds import NewNote, RoundQuery
from webadmin.site.context import may, permit, run
from webadmin.site.forms import Notice, Pages
from webadmin.site.listing import Column, Listing, Shown, wants_file

blueprint = Pages("rounds", __name__, url_prefix="/rounds")


def _staked(record: RoundRecord) -> Decimal | None:
    return sum((Decimal(bet["stake"]) for bet in record["bets"]), Decimal()) or None


def _win(record: RoundRecord) -> Decimal | None:
    if not (record["bets"] and record["winner"]):
        return None
    return Decimal() - sum(Decimal(bet["net"] or 0) for bet in record["bets"])


_LIST: Listing[RoundRecord] = Listing(
    "rounds",
    "rounds.search",
    [
        Column("opened_at", _("Opened"), itemgetter("opened_at"), "time"),
        Column("table", _("Table"), itemgetter("table")),
        Column("shoe", _("Shoe"), itemgetter("shoe"), "number"),
        Column("number", _("Round"), itemgetter("number"), "number"),
        Column("player_total", _("Player"), itemgetter("player_total")),
        Column("banker_total", _("Banker"), itemgetter("banker_total")),
        Column("result", _("Result"), lambda record: record["winner"] or record["status"]),
        Column("dealer", _("Dealer"), itemgetter("dealer")),
        Column("bets", _("Bets"), lambda record: len(record["bets"]) or None, "number"),
        Column("stake", _("Staked"), _staked, "money"),
        Column("win", _("House win"), _win, "money"),
        Column("flags", _("Flags"), lambda record: " ".join(record["flags"])),
        Column("id", None, itemgetter("id")),
    ],
    indexed="opened_at",
    mark="after",
    most_sorted=5000,
)
_WITHOUT_WIN = replace(_LIST, columns=[each for each in _LIST.columns if each.name != "win"])


@blueprint.get("")
def search() -> ResponseReturnValue:
    given, problem = filters_in_address(RoundQuery), None
    tables, dealers = run(tables_and_staff)
    listed = _LIST if may("AUDIT") else _WITHOUT_WIN

    def fetch(mark: str | None, limit: int, oldest: bool) -> tuple[Sequence[RoundRecord], object]:
        page = run(queries.search, given, mark, limit, not oldest)
        return page.records, page.next

    if wants_file():
        return listed.file(fetch)
    try:
        shown = listed.show(fetch, given, request.args.get("after") or None)
    except BadValue as refusal:
        shown, problem = Shown(listed, [], given, None), refusal
    html = render_template(
        "rounds/search.html",
        shown=shown,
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
