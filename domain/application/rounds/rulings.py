"""Rulings and corrections. Where money is at stake, two people agree on the very same ruling."""

from collections.abc import Mapping
from dataclasses import dataclass

from domain.application.access import Actor, Permission, require
from domain.application.alerts.raising import raise_alert
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.rounds.play import Play
from domain.application.use_cases import command, needs
from domain.errors import Forbidden, WrongMoment
from domain.game.cards import Card
from domain.game.drawing import Layout, Place
from domain.game.outcome import Outcome
from domain.game.paytable import Payout
from domain.language import _, joined
from domain.model.aftermath import marks_after
from domain.model.alert import AlertKind
from domain.model.base import Moment
from domain.model.book import Spot, Stakes, on_the_felt
from domain.model.doubts import Doubt, doubts_at_result
from domain.model.reader_wordings import Cause
from domain.model.round import Round
from domain.model.round_state import Status, nets_of
from domain.model.ruling import Action, Ruling
from domain.model.shoe import Shoe
from domain.model.staff import Role, Staff
from domain.model.verdict import Verdict, dealt_by_the_rules, verdict_on
from domain.model.wordings import Hold, Refusal
from domain.views.directory import get_by_id, get_by_name
from domain.views.rounds.round_view import Adjustment, adjustments


@dataclass(frozen=True, slots=True)
class Preview:
    revision: int
    status: Status
    layout: Layout
    outcome: Outcome | None
    stakes: Stakes
    payouts: Mapping[Spot, Payout]
    seats: list[Adjustment]
    released: list[Card | None]
    put_aside: list[Card | None]
    needs_two_people: bool
    warning: str | None
    terminals_due: int = 0  # what the terminals' wallets would gain, or (negative) lose


@needs(Permission.VIEW)
def preview(casino: Casino, actor: Actor, round_id: str, ruling: Ruling) -> Preview:
    """The hand and each seat's money as this ruling would leave them."""
    with casino.read(actor, Permission.VIEW) as cache:
        round_ = get_by_id(cache, Round, round_id)
        stock = cache.get(Shoe, Shoe.id_of(round_.table, round_.shoe)).stock_for(round_.number)
        verdict = verdict_on(round_, ruling, stock)
        paid = dict.fromkeys(round_.book.stakes, 0) | nets_of(round_.payouts)
        was_paid = round_.status is Status.SETTLED
        marks = {} if was_paid else marks_after(round_, verdict.payouts)
        hidden = round_.conceals_faces  # only a void fits such a round
        warnings = [*verdict.outside_limits, _against_the_shoe(round_, verdict)]
        return Preview(
            revision=round_.revision,
            status=verdict.status,
            layout=dict(round_.visible if hidden else verdict.layout),
            outcome=Outcome.of(verdict.layout) if verdict.status is Status.SETTLED else None,
            stakes=verdict.stakes,
            payouts=verdict.payouts,
            seats=adjustments(
                round_.rules, paid, nets_of(verdict.payouts), marks, round_.programmes
            ),
            released=[None if hidden else face for face in verdict.released],
            put_aside=[None if hidden else face for face in verdict.spoiled],
            needs_two_people=round_.needs_two_people(ruling),
            warning=joined(warnings) or None,
            terminals_due=_at_terminals(nets_of(verdict.payouts)) - _at_terminals(paid),
        )


def _at_terminals(nets: Mapping[Spot, int]) -> int:
    return sum(nets.values()) - sum(on_the_felt(nets).values())


def _against_the_shoe(round_: Round, verdict: Verdict) -> str | None:
    """People may overrule the shoe's own result, but not by a slip of the finger."""
    said = round_.deal.shoe_result
    settled_so_before = round_.status is Status.SETTLED and verdict.layout == round_.deal.layout
    if not (said and said.winner) or verdict.status is not Status.SETTLED or settled_so_before:
        return None
    if not any(doubts_at_result(verdict.layout, said)):
        return None
    return _("The shoe says {result}, but these cards differ. Check them.", result=said.text)


@needs(Permission.DEAL)
def submit(
    casino: Casino,
    actor: Actor,
    round_id: str,
    ruling: Ruling,
    revision: int,
    approver: Actor | None = None,
) -> bool:
    """Carry out the ruling if the people present suffice, or else leave it as a proposal.

    `approver` is a supervisor who gave their own credentials at the actor's screen. Returns
    whether it was carried out.
    """
    _doubt_unheard_bets(casino, actor, round_id)
    with casino.command(actor, Permission.DEAL) as context:
        play, round_ = _as_party(context, round_id)
        round_.check_revision(revision)
        if approver:
            require(context.tx, approver, Permission.SUPERVISE)
            _carry_out(play, round_, ruling, actor.name, approver.name)
            return True
        if _can_approve(context, round_, actor.name) and not round_.needs_two_people(ruling):
            _carry_out(play, round_, ruling, None, actor.name)
            return True
        round_.propose(ruling, play.stock_for(round_), context.moment)
        return False


@needs(Permission.DEAL)
def agree(casino: Casino, actor: Actor, round_id: str, revision: int) -> None:
    """Be the second person to a proposal. One of the two must be a supervisor who may approve."""
    _doubt_unheard_bets(casino, actor, round_id)
    with casino.command(actor, Permission.DEAL) as context:
        play, round_ = _as_party(context, round_id)
        round_.check_revision(revision)
        if round_.proposal is None:
            raise WrongMoment(_("No ruling is waiting."))
        proposer, ruling = round_.proposal["by"], Ruling.from_fields(round_.proposal["ruling"])
        if proposer == actor.name:
            raise Forbidden(Refusal.OWN_PROPOSAL())
        if _can_approve(context, round_, actor.name):
            _carry_out(play, round_, ruling, proposer, actor.name)
        elif _can_approve(context, round_, proposer):
            _carry_out(play, round_, ruling, actor.name, proposer)
        else:
            raise Forbidden(Refusal.NO_APPROVER())


@command(Permission.DEAL)
def decline(context: CommandContext, round_id: str, revision: int, reason: str) -> None:
    _play, round_ = _as_party(context, round_id)
    round_.check_revision(revision)
    round_.decline(reason, context.moment)


@command(Permission.SUPERVISE)
def set_manual_entry(context: CommandContext, table: str, allowed: bool, reason: str) -> None:
    """While it is on, the reader's cards are recorded but not counted. So it ends between hands."""
    play = Play.at(context, table)
    if allowed == bool(play.table.manual_entry.now):
        return
    if allowed and play.table.dealer.now == context.actor.name:
        raise Forbidden(Refusal.OWN_MANUAL_ENTRY())
    round_ = play.unfinished
    if not allowed and round_ and (round_.betting_closed or not round_.is_blank):
        raise WrongMoment(_("Finish this hand first, so that no card is counted twice."))
    play.check_no_backlog()
    if allowed and round_:
        play.doubt_unheard_bets(round_, context.moment)
    play.table.set_manual_entry(allowed, reason, context.moment)
    if round_ and round_.deal.awaits_shoe_result:
        play.leave_behind(round_, Cause.MANUAL_ENTRY(), context.moment)


def _doubt_unheard_bets(casino: Casino, actor: Actor, round_id: str) -> None:
    """In a commit of its own, since a new doubt refuses the ruling that did not know of it."""
    with casino.command(actor, Permission.DEAL) as context:
        play, round_ = _as_party(context, round_id)
        if round_.status is Status.HELD:
            play.doubt_unheard_bets(round_, context.moment)


def _as_party(context: CommandContext, round_id: str) -> tuple[Play, Round]:
    round_ = get_by_id(context.tx, Round, round_id)
    play = Play.at(context, round_.table)
    if context.actor.name not in (play.table.dealer.now, *round_.involved):
        require(context.tx, context.actor, Permission.SUPERVISE)
    return play, round_


def _can_approve(context: CommandContext, round_: Round, name: str) -> bool:
    staff = get_by_name(context.tx, Staff, name)
    return staff.enabled and staff.role is Role.SUPERVISOR and name not in round_.involved


def _carry_out(play: Play, round_: Round, ruling: Ruling, asker: str | None, approver: str) -> None:
    if round_ is play.in_play:
        play.check_no_backlog()
    moment, cards_before = play.context.moment.caused_by(approver), len(round_.deal.layout)
    verdict = round_.rule(ruling, asker, play.stock_for(round_), moment)
    if ruling.action.is_about_extras:
        _dispose_of_extras(play, round_, ruling.action, moment)
    if Place.P1 in verdict.keyed:
        play.resolve_earlier_extras(round_, verdict.layout[Place.P1], moment)
    if len(verdict.layout) > cards_before + len(verdict.extras_placed):
        _doubt_carried_card(play, round_, [verdict.layout[p] for p in verdict.keyed], moment)
    play.release(verdict.released, moment)


def _doubt_carried_card(
    play: Play, round_: Round, keyed: list[Card | None], moment: Moment
) -> None:
    """A card that was carried to the next round has proved to be this hand's own."""
    for extra in round_.deal.extras:
        if extra.carried_to and extra.face in keyed:
            later = get_by_id(play.context.tx, Round, extra.carried_to)
            text = Hold.EARLIER_CARD(round=later.number, earlier=round_.number)
            if later.is_closed:
                raise_alert(play.context, AlertKind.EXTRA_CARD, text, later.table, later.id)
            later.hold(Doubt.EXTRA_CARD_CONFLICT, text, moment)


def _dispose_of_extras(play: Play, round_: Round, action: Action, moment: Moment) -> None:
    """One carried card waits for betting to close. Several were a hand, and are dealt as one."""
    extras = round_.deal.extras
    ours = [index for index in round_.deal.waiting_extras if not extras[index].shoe_decides]
    if action is Action.BURN_EXTRA:
        for index in ours:
            round_.burn_extra(index, moment)
    elif action is Action.CARRY_EXTRA and len(ours) > 1:
        if play.in_play and play.in_play.book.stakes:
            raise WrongMoment(
                _("Bets were placed after these cards were drawn. Burn them instead.")
            )
        faces = [extras[index].face for index in ours]
        # Held, the cards queue for a ruling of their own, and no hand takes another's card.
        if play.has_gap_since(round_) or dealt_by_the_rules({}, faces)[1]:
            doubt = Hold.NOT_ONE_HAND()
            next_round = play.in_play or play.open_round(moment.caused_by(None))
            next_round.hold(Doubt.GAP, doubt, moment.caused_by(None))
        joined = play.release(faces, moment)
        for index, round_id in zip(ours, joined, strict=True):
            round_.carry_extra(index, round_id, moment)
